// For `node --test`, and for the process in which it runs each file.
"use strict";
const path = require("path");
const records = require("./records.cjs");

function listen() {
  const above = [];
  const filesWithTests = new Set();
  let hasBegun = false;
  records.claim();
  // Each file runs in a process of its own, which decides whether it is selected.
  if (records.selection) process.env.BOTTEGA_SELECTED = records.selection;
  records.listen((name) => name === "TestsStream", (event, test) => {
    hasBegun = true;
    if (event === "test:start") above[test.nesting] = test.name;
    if (event !== "test:pass" && event !== "test:fail") return;
    if (event === "test:pass" && test.details && test.details.type === "suite") return;
    const isSkipped = Boolean(test.skip || test.todo) || test.skip === "" || test.todo === "";
    if (path.resolve(test.name) !== test.file) filesWithTests.add(test.file);
    const failure = filesWithTests.has(test.file) ? "failed" : "unloaded";
    const outcome = event === "test:pass" ? "passed" : failure;
    records.note(isSkipped ? "skipped" : outcome, test.file, above.slice(0, test.nesting), test.name);
  });
  process.on("exit", () => hasBegun && records.end());
}

function isExpected(test) {
  const above = [];
  for (let parent = test.parent; parent && parent.parent; parent = parent.parent) above.unshift(parent.name);
  return Boolean(test.parent) && records.isExpected(test.loc && test.loc.file, above, test.name);
}

// Node does not export its class of tests, but each test is an asynchronous resource.
function expectFailures() {
  const watcher = require("async_hooks").createHook({
    init(id, type, trigger, resource) {
      if (type !== "Test" || typeof resource.fail !== "function") return;
      watcher.disable();
      const tests = Object.getPrototypeOf(resource);
      const fail = tests.fail;
      tests.fail = function (error) {
        if (!isExpected(this)) return fail.call(this, error);
        this.skip("known failure");
        return this.pass();
      };
    },
  });
  watcher.enable();
}

exports.hook = (script) => {
  if (process.env.NODE_TEST_CONTEXT) {
    if (!records.isSelected(script)) process.exit(0);
    delete process.env.BOTTEGA_SELECTED;
  }
  if (records.isAsked && process.execArgv.includes("--test")) listen();
  if (records.expects) expectFailures();
};
