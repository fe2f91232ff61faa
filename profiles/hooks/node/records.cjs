// What the hooks of all runners share: the file of results, and the list of failures to expect.
"use strict";
const crypto = require("crypto");
const { EventEmitter } = require("events");
const fs = require("fs");
const path = require("path");

const folder = process.env.BOTTEGA_RESULTS;
const tree = process.env.BOTTEGA_TREE || process.cwd();
const stem = folder && path.join(folder, crypto.randomBytes(8).toString("hex"));
const list = process.env.BOTTEGA_EXPECTED;
const expected = list ? fs.readFileSync(list, "utf8").split("\n").map((line) => line.split("\t")) : [];
const selection = process.env.BOTTEGA_SELECTED;
// The test files to run, of which none means all. With a selection, the first failure ends the run.
const selected = selection ? fs.readFileSync(selection, "utf8").split("\n").filter(Boolean) : [];
const lines = [];

// From here on, the runners that tests start write no results, and run all their tests.
function claim() {
  if (!process.env.BOTTEGA_RESULTS) return;
  delete process.env.BOTTEGA_RESULTS;
  delete process.env.BOTTEGA_SELECTED;
  const option = `--junitxml="${folder}/pytest/$PWD/$PYTHONPATH/report.xml"`;
  if (process.env.PYTEST_ADDOPTS) process.env.PYTEST_ADDOPTS = process.env.PYTEST_ADDOPTS.replace(option, "");
}

function keyOf(file, group, name) {
  const parts = [file ? path.relative(tree, file.replace(/^file:\/\//, "")) : "", group.join(" "), name];
  return parts.map((part) => String(part).split(`${tree}/`).join("").replace(/\s+/g, " ").trim());
}

function isSelected(file) {
  return selected.length === 0 || !file || selected.includes(path.relative(tree, file));
}

function begin() {
  fs.appendFileSync(`${stem}.records`, "bottega-results 1\n");
}

function note(outcome, file, group, name) {
  lines.push([outcome, ...keyOf(file, group, name)].join("\t"));
}

function end() {
  fs.appendFileSync(`${stem}.records`, [...lines.splice(0), "end\n"].join("\n"));
}

function isExpected(...test) {
  const [file, group, name] = keyOf(...test);
  return expected.some(([, ownFile, ownGroup, , ...parts]) => {
    if (ownFile !== file || ownGroup !== group) return false;
    const quoted = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    return new RegExp(`^${quoted.join(".*")}$`).test(name);
  });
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

// jest and vitest write the same JSON.
function takeFiles(files) {
  if (!files) return;
  begin();
  for (const file of files) {
    for (const test of file.assertionResults) {
      const outcome = ["passed", "failed"].includes(test.status) ? test.status : "skipped";
      const wasRetried = outcome === "passed" && (test.invocations > 1 || (test.failureMessages || []).length > 0);
      note(wasRetried ? "retried" : outcome, file.name, test.ancestorTitles, test.title);
    }
    if (file.status !== "failed" || file.assertionResults.some((test) => test.status === "failed")) continue;
    note(file.assertionResults.length > 0 ? "failed" : "unloaded", file.name, [], path.basename(file.name));
  }
  end();
}

function addArguments(words) {
  const at = process.argv.indexOf("--");
  process.argv.splice(at < 0 ? process.argv.length : at, 0, ...words);
}

// `optionsFor` gives the arguments with which the runner writes its JSON to a file. If the runner fails
// before that, `filesSoFar` may give its list of files.
function askForJson(optionsFor, filesSoFar = () => undefined) {
  if (!folder || process.argv.some((word) => /^--(json|output-?file)(=|$)/i.test(word))) return;
  claim();
  addArguments(optionsFor(`${stem}.json`));
  process.on("exit", (code) => {
    if (fs.existsSync(`${stem}.json`)) takeFiles(JSON.parse(fs.readFileSync(`${stem}.json`, "utf8")).testResults);
    else if (code !== 0) takeFiles(filesSoFar());
  });
}

module.exports = {
  isAsked: Boolean(folder), expects: Boolean(list), selection, selected: selected.map((file) => path.join(tree, file)),
  addArguments, askForJson, begin, claim, end, isExpected, isSelected, listen, note,
};
