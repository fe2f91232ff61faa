// The REST operations on check runs, commit statuses, and the runs, jobs and logs of Actions.
import { found } from "./errors.mjs";
import { newId } from "./world.mjs";

const ACTIONS = "github-actions";
const RUN_ID_OFFSET = 1e6; // A workflow run's id is not its suite's.
const UNFINISHED = ["queued", "in_progress", "waiting", "requested", "pending"];

const latestOfEach = (rows, keyOf) => [...new Map(rows.map((row) => [keyOf(row), row])).values()];
const runWithId = (repository, id) => found(repository.checkRuns.find((run) => run.id === id));

/** Each `start` of a `workflow` is a check suite. Without a `result` of its own, it goes by its jobs. */
export function addWorkflowRun(repository, { commit, app = ACTIONS, workflow = 1, start = 1, result }) {
  const key = JSON.stringify([commit, app, workflow, start]);
  if (!repository.workflowRuns.some((suite) => suite.key === key)) {
    repository.workflowRuns.push({ id: newId(), key, commit, app, workflow });
  }
  return Object.assign(repository.workflowRuns.find((one) => one.key === key), result && { result });
}

/** `result` is a conclusion, or the status of a run that has none yet. */
export function addCheckRun(repository, { name, result, log, annotation, ...origin }) {
  const suite = addWorkflowRun(repository, origin);
  repository.checkRuns.push({ id: newId(), commit: origin.commit, name, result, log, annotation, suite });
}

const latestRuns = (repository, isWanted) =>
  latestOfEach(repository.checkRuns.filter(isWanted), (run) => `${run.suite.id} ${run.name}`);

export const hasUnpassedCheck = (repository, commit) => latestRuns(repository, (run) => run.commit === commit)
  .some(({ result }) => !["success", "neutral", "skipped"].includes(result));

const resultView = (result) =>
  (UNFINISHED.includes(result) ? { status: result, conclusion: null } : { status: "completed", conclusion: result });

function suiteView(repository, suite) {
  const results = latestRuns(repository, (run) => run.suite === suite).map((run) => run.result);
  const worst = [...UNFINISHED, "failure", "cancelled", "success"].find((result) => results.includes(result));
  return { id: suite.id, app: { slug: suite.app }, ...resultView(suite.result ?? worst ?? "skipped") };
}

function jobView({ site, repository }, { id, commit, name, result }) {
  return { id, name, head_sha: commit, html_url: `${site.web}/${repository.name}/runs/${id}`, ...resultView(result) };
}

function runView(call, run) {
  const { name, result, log, suite } = run;
  return {
    ...jobView(call, run),
    check_suite: { id: suite.id },
    app: { slug: suite.app },
    output: suite.app === ACTIONS ? {} : { title: `${name}: ${result}`, summary: "In short.", text: log.toString() },
  };
}

function combinedState(statuses) {
  if (statuses.some(({ state }) => ["error", "failure"].includes(state))) return "failure";
  return statuses.length > 0 && statuses.every(({ state }) => state === "success") ? "success" : "pending";
}

/** What the address that a job's log redirects to serves. */
export function storedLog(world, path) {
  const runs = world.repositories.flatMap((repository) => repository.checkRuns);
  return runs.find((run) => path === `/logs/${run.id}`)?.log;
}

export const operations = {
  "checks/list-for-ref": (call) => {
    const rows = latestRuns(call.repository, (run) => run.commit === call.parameters.ref)
      .sort((one, other) => other.id - one.id);
    const wrap = (page) => ({ total_count: rows.length, check_runs: page });
    return { rows, view: (run) => runView(call, run), wrap };
  },

  "checks/get": (call) => ({ body: runView(call, runWithId(call.repository, call.parameters.check_run_id)) }),

  "checks/list-annotations": ({ repository, parameters }) => {
    const { annotation } = runWithId(repository, parameters.check_run_id);
    return { rows: annotation ? [{ message: annotation }] : [] };
  },

  "checks/list-suites-for-ref": ({ repository, parameters }) => {
    const rows = repository.workflowRuns.filter((suite) => suite.commit === parameters.ref);
    const wrap = (page) => ({ total_count: rows.length, check_suites: page });
    return { rows, view: (suite) => suiteView(repository, suite), wrap };
  },

  "actions/list-workflow-runs-for-repo": ({ repository, parameters }) => {
    const rows = repository.workflowRuns.filter((run) => run.app === ACTIONS && run.commit === parameters.head_sha);
    rows.reverse(); // GitHub lists the newest first.
    const view = (suite) => {
      const { status, conclusion } = suiteView(repository, suite);
      const workflow = { workflow_id: suite.workflow, name: `Workflow ${suite.workflow}`, event: "push" };
      return { id: suite.id + RUN_ID_OFFSET, check_suite_id: suite.id, ...workflow, status, conclusion };
    };
    return { rows, view, wrap: (page) => ({ total_count: rows.length, workflow_runs: page }) };
  },

  "actions/list-jobs-for-workflow-run": (call) => {
    const rows = latestRuns(call.repository, (run) => run.suite.id + RUN_ID_OFFSET === call.parameters.run_id);
    return { rows, view: (run) => jobView(call, run), wrap: (page) => ({ total_count: rows.length, jobs: page }) };
  },

  "actions/download-job-logs-for-workflow-run": ({ site, repository, parameters }) => {
    const run = runWithId(repository, parameters.job_id);
    found(run.suite.app === ACTIONS && run.log.length);
    return { status: 302, headers: { location: `${site.storage}/logs/${run.id}?signature=1` } };
  },

  "repos/create-commit-status": ({ repository, parameters, body }) => {
    const status = { id: newId(), ...body };
    repository.statuses.push({ commit: parameters.sha, status });
    return { status: 201, body: status };
  },

  "repos/get-combined-status-for-ref": ({ repository, parameters }) => {
    const statuses = repository.statuses.filter(({ commit }) => commit === parameters.ref).map(({ status }) => status);
    const rows = latestOfEach(statuses, (status) => status.context);
    const whole = { sha: parameters.ref, state: combinedState(rows), total_count: rows.length };
    return { rows, wrap: (page) => ({ ...whole, statuses: page }) };
  },
};
