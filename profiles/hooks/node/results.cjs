// Node loads this at its start, by NODE_OPTIONS. In the process of a test runner it writes what became of each test.
"use strict";
const crypto = require("crypto");
const { EventEmitter } = require("events");
const fs = require("fs");
const path = require("path");

const folder = process.env.BOTTEGA_RESULTS;
const tree = process.env.BOTTEGA_TREE || process.cwd();
const stem = folder && path.join(folder, crypto.randomBytes(8).toString("hex"));
const lines = [];

// From here on, the runners that tests start write no results.
function claim() {
  delete process.env.BOTTEGA_RESULTS;
  const option = `--junitxml="${folder}/pytest/$PWD/$PYTHONPATH/report.xml"`;
  if (process.env.PYTEST_ADDOPTS) process.env.PYTEST_ADDOPTS = process.env.PYTEST_ADDOPTS.replace(option, "");
}

function begin() {
  fs.appendFileSync(`${stem}.records`, "bottega-results 1\n");
}

function note(outcome, file, group, name) {
  const parts = [file ? path.relative(tree, file.replace(/^file:\/\//, "")) : "", group.join(" "), name];
  lines.push([outcome, ...parts.map((part) => String(part).replace(/\s+/g, " "))].join("\t"));
}

function end() {
  fs.appendFileSync(`${stem}.records`, [...lines.splice(0), "end\n"].join("\n"));
}

// jest and vitest write the same JSON.
function takeJson() {
  if (!fs.existsSync(`${stem}.json`)) return;
  begin();
  for (const file of JSON.parse(fs.readFileSync(`${stem}.json`, "utf8")).testResults) {
    for (const test of file.assertionResults) {
      const outcome = ["passed", "failed"].includes(test.status) ? test.status : "skipped";
      const wasRetried = outcome === "passed" && (test.invocations > 1 || (test.failureMessages || []).length > 0);
      note(wasRetried ? "retried" : outcome, file.name, test.ancestorTitles, test.title);
    }
    const isExplained = file.assertionResults.some((test) => test.status === "failed");
    if (file.status === "failed" && !isExplained) note("failed", file.name, [], path.basename(file.name));
  }
  end();
}

function askForJson(options) {
  const given = process.argv.slice(2);
  if (given.some((word) => /^--(json|output-?file)(=|$)/i.test(word))) return;
  claim();
  process.argv.splice(given.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, ...options);
  process.on("exit", takeJson);
}

// Listening changes no reporter. It follows the first emitter of a class that `isRunner` knows.
function listen(isRunner, take) {
  const emit = EventEmitter.prototype.emit;
  let runner;
  EventEmitter.prototype.emit = function (event, ...details) {
    if (!runner && this && this.constructor && isRunner(this.constructor.name, event)) {
      runner = this;
      claim();
      begin();
    }
    if (runner && this === runner) take(event, details[0]);
    return emit.call(this, event, ...details);
  };
}

function listenToMocha() {
  const outcomes = new Map([["pass", "passed"], ["fail", "failed"], ["pending", "skipped"]]);
  let hasEnded = false;
  listen((name, event) => name.endsWith("Runner") && event === "start", (event, test) => {
    hasEnded = hasEnded || event === "end";
    if (!outcomes.has(event)) return;
    const group = test.fullTitle().slice(0, -test.title.length || undefined).trim();
    const wasRetried = event === "pass" && test.currentRetry() > 0;
    note(wasRetried ? "retried" : outcomes.get(event), test.file, [group], test.title);
  });
  process.on("exit", () => hasEnded && end());
}

function listenToNode() {
  const above = [];
  let hasBegun = false;
  claim();
  listen((name) => name === "TestsStream", (event, test) => {
    hasBegun = true;
    if (event === "test:start") above[test.nesting] = test.name;
    if (event !== "test:pass" && event !== "test:fail") return;
    const isSkipped = Boolean(test.skip || test.todo) || test.skip === "" || test.todo === "";
    if (event === "test:pass" && test.details && test.details.type === "suite") return;
    const outcome = event === "test:pass" ? "passed" : "failed";
    note(isSkipped ? "skipped" : outcome, test.file, above.slice(0, test.nesting), test.name.replace(`${tree}/`, ""));
  });
  process.on("exit", () => hasBegun && end());
}

function hookRunner() {
  if (process.execArgv.includes("--test")) return listenToNode();
  const script = process.argv[1] && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : "";
  if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(script)) {
    const argv = [...process.argv];
    askForJson(["--json", `--outputFile=${stem}.json`]);
    // jest has read them by then, and its tests may run in this process.
    setImmediate(() => process.argv.splice(0, Infinity, ...argv));
  } else if (/\/vitest\/vitest\.mjs$/.test(script)) {
    askForJson(["--reporter=default", "--reporter=json", `--outputFile.json=${stem}.json`]);
  } else if (/\/mocha\/(bin|lib)\//.test(script)) {
    listenToMocha();
  }
}

if (folder && require("worker_threads").isMainThread) hookRunner();
