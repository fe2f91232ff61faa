// Node loads this at its start, by NODE_OPTIONS. In the process of a test runner it loads that runner's hook, which
// writes what became of each test, and keeps the expected failures from failing the run.
"use strict";
const fs = require("fs");

const HOOKS = [
  [/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/, "./jest.cjs"],
  [/\/vitest\/vitest\.mjs$/, "./vitest.cjs"],
  [/\/mocha\/(bin|lib)\//, "./mocha.cjs"],
  [/\/ava\/entrypoints\/cli\.m?js$/, "./ava.cjs"],
];

// turbo gives its tasks only the variables that it knows, among which are NODE_OPTIONS and any TURBO_*.
function passThroughTurbo(script) {
  if (process.env.TURBO_BOTTEGA) Object.assign(process.env, JSON.parse(process.env.TURBO_BOTTEGA));
  delete process.env.TURBO_BOTTEGA;
  if (!script.endsWith("/turbo/bin/turbo")) return;
  const own = Object.entries(process.env).filter(([name]) => name.startsWith("BOTTEGA_"));
  process.env.TURBO_BOTTEGA = JSON.stringify(Object.fromEntries(own));
}

function hookRunner() {
  const script = process.argv[1] && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : "";
  passThroughTurbo(script);
  if (!process.env.BOTTEGA_RESULTS && !process.env.BOTTEGA_EXPECTED && !process.env.BOTTEGA_SELECTED) return;
  if (process.execArgv.includes("--test") || process.env.NODE_TEST_CONTEXT) require("./node-test.cjs").hook(script);
  for (const [pattern, file] of HOOKS) {
    if (pattern.test(script)) require(file).hook(script);
  }
}

if (require("worker_threads").isMainThread) hookRunner();
