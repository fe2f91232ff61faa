"use strict";
const path = require("path");
const { pathToFileURL } = require("url");
const records = require("./records.cjs");

const OUTCOMES = new Map([["test-passed", "passed"], ["test-failed", "failed"], ["hook-failed", "failed"]]);

function follow(RunStatus) {
  const emit = RunStatus.prototype.emitStateChange;
  const filesWithTests = new Set();
  let hasRun = false;
  RunStatus.prototype.emitStateChange = function (event) {
    const { type, testFile, title } = event;
    hasRun = true;
    if (type === "declared-test") filesWithTests.add(testFile);
    if (type === "selected-test" && (event.skip || event.todo)) records.note("skipped", testFile, [], title);
    if (type === "uncaught-exception" && !filesWithTests.has(testFile)) {
      records.note("unloaded", testFile, [], path.basename(testFile));
    }
    if (OUTCOMES.has(type)) records.note(event.knownFailing ? "skipped" : OUTCOMES.get(type), testFile, [], title);
    const isForgiven = type === "test-failed" && records.isExpected(testFile, [], title);
    return emit.call(this, isForgiven ? { ...event, type: "test-passed", knownFailing: true } : event);
  };
  process.on("exit", () => {
    if (!hasRun) return;
    records.begin();
    records.end();
  });
}

exports.hook = (script) => {
  if (!records.isAsked) return;
  records.claim();
  // A version of ava that lacks this file gives no results.
  const status = pathToFileURL(path.join(script, "../../lib/run-status.js"));
  import(status).then((loaded) => follow(loaded.default), () => {});
};
