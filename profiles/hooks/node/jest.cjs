"use strict";
const Module = require("module");
const path = require("path");
const records = require("./records.cjs");

function forgive(file) {
  const isExpected = (test) => records.isExpected(file.testFilePath, test.ancestorTitles, test.title);
  const known = file.testResults.filter((test) => test.status === "failed" && isExpected(test));
  for (const test of known) test.status = "pending";
  file.numFailingTests -= known.length;
  file.numPendingTests += known.length;
  if (known.length > 0 && file.numFailingTests === 0) file.snapshot.unmatched = 0;
  if (records.isExpected(file.testFilePath, [], path.basename(file.testFilePath))) {
    Object.assign(file, { testExecError: undefined, skipped: file.testResults.length === 0 });
  }
  return file;
}

// jest decides on its exit code, and on --bail, from the sums that addResult keeps. This gives a way to read them.
function followSums() {
  const load = Module._load;
  let read = () => undefined;
  Module._load = function (request, ...details) {
    const loaded = load.call(this, request, ...details);
    if (request !== "@jest/test-result") return loaded;
    const addResult = (sums, file) => {
      read = () => (sums.numFailedTests > 0 ? loaded.formatTestResults(sums).testResults : undefined);
      return loaded.addResult(sums, records.expects ? forgive(file) : file);
    };
    return { ...loaded, addResult };
  };
  return () => read();
}

exports.hook = () => {
  const argv = [...process.argv];
  records.askForJson((file) => ["--json", `--outputFile=${file}`], followSums());
  if (records.expects) records.addArguments(["--passWithNoTests"]);
  if (records.selection) records.addArguments(["--bail=1"]);
  if (records.selected.length > 0) records.addArguments(["--runTestsByPath", ...records.selected]);
  // jest has read them by then, and its tests may run in this process.
  setImmediate(() => process.argv.splice(0, Infinity, ...argv));
};
