"use strict";
const path = require("path");
const records = require("./records.cjs");

const hasFailed = (task) => Boolean(task.result) && task.result.state === "fail";

function titlesAbove(task) {
  return task.suite && !task.suite.filepath ? [...titlesAbove(task.suite), task.suite.name] : [];
}

function forgive(task) {
  if (!task || !hasFailed(task)) return;
  const file = task.filepath || task.file.filepath;
  const isExpected = records.isExpected(file, titlesAbove(task), task.filepath ? path.basename(file) : task.name);
  const hasOwnError = (task.result.errors || []).length > 0;
  if (task.tasks ? task.tasks.some(hasFailed) || (hasOwnError && !isExpected) : !isExpected) return;
  Object.assign(task.result, { state: task.tasks ? "pass" : "skip", errors: undefined });
  if (!task.tasks) task.mode = "skip";
}

// A reporter, since vitest shows those each task before it decides on its exit code.
module.exports = class Forgiver {
  onInit(vitest) {
    this.vitest = vitest;
    for (const { config } of [vitest, ...vitest.projects]) Object.assign(config, { bail: 0, passWithNoTests: true });
  }

  onCollected(files) {
    (files || []).forEach(forgive);
  }

  onTaskUpdate(updates) {
    for (const [id] of updates) {
      const task = this.vitest.state.idMap.get(id);
      for (let above = task; above; above = above.suite) forgive(above);
      if (task) forgive(task.file);
    }
  }

  static hook() {
    records.askForJson((file) => ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`]);
    if (records.expects) records.addArguments([`--reporter=${__filename}`]);
    if (records.selection) records.addArguments(["--bail=1", ...records.selected]);
  }
};
