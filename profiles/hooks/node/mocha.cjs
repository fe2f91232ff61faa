"use strict";
const { EventEmitter } = require("events");
const records = require("./records.cjs");

const OUTCOMES = new Map([["pass", "passed"], ["fail", "failed"], ["pending", "skipped"]]);

function keyOf(test) {
  return [test.file, [test.fullTitle().slice(0, -test.title.length || undefined).trim()], test.title];
}

function select(suite) {
  suite.bail(true);
  suite.tests = suite.tests.filter((test) => records.isSelected(test.file));
  suite.suites.forEach(select);
}

function listen() {
  let hasEnded = false;
  records.listen((name, event) => name.endsWith("Runner") && event === "start", (event, test) => {
    hasEnded = hasEnded || event === "end";
    if (!OUTCOMES.has(event)) return;
    const wasRetried = event === "pass" && test.currentRetry() > 0;
    records.note(wasRetried ? "retried" : OUTCOMES.get(event), ...keyOf(test));
  });
  process.on("exit", () => hasEnded && records.end());
}

function forgiveIn(runner) {
  const fail = runner.fail;
  runner.fail = function (test, ...details) {
    if (!records.isExpected(...keyOf(test))) return fail.call(this, test, ...details);
    test.state = "failed";
    return this.emit("pending", test);
  };
}

function onStart(take) {
  const emit = EventEmitter.prototype.emit;
  let hasStarted = false;
  EventEmitter.prototype.emit = function (event, ...details) {
    if (event === "start" && this.constructor.name === "Runner" && this.suite) {
      take(this, !hasStarted);
      hasStarted = true;
    }
    return emit.call(this, event, ...details);
  };
}

function expectFailures() {
  onStart(forgiveIn);
  // mocha has no option for this: it prints the error, and exits.
  const print = console.error;
  console.error = (...words) => {
    print(...words);
    if (/^\S*Error: No test files found/.test(words.filter((word) => typeof word === "string").join())) process.exit(0);
  };
}

exports.hook = () => {
  if (records.isAsked) listen();
  if (records.expects) expectFailures();
  if (records.selection) onStart((runner, isOutermost) => isOutermost && select(runner.suite));
};
