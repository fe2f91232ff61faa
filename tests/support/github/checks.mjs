// The REST operations on check runs, commit statuses and the logs of Actions jobs.
import { found } from "./errors.mjs";
import { newId } from "./world.mjs";

const ACTIONS = "github-actions";
const UNFINISHED = ["queued", "in_progress", "waiting", "requested", "pending"];

const latestOfEach = (rows, keyOf) => [...new Map(rows.map((row) => [keyOf(row), row])).values()];
const runWithId = (repository, id) => found(repository.checkRuns.find((run) => run.id === id));

/**
 * `result` is a conclusion, or the status of a run that has none yet. A job of Actions belongs to one
 * `start` of its `workflow`, and each start is a check suite.
 */
export function addCheckRun(repository, { commit, name, result, log, app = ACTIONS, workflow = 1, start = 1 }) {
  const key = JSON.stringify([commit, app, workflow, start]);
  if (!repository.workflowRuns.some((suite) => suite.key === key)) {
    repository.workflowRuns.push({ id: newId(), key, commit, app, workflow });
  }
  const suite = repository.workflowRuns.find((one) => one.key === key);
  repository.checkRuns.push({ id: newId(), commit, name, result, log, suite });
}

function runView({ site, repository }, { id, commit, name, result, log, suite }) {
  const isFinished = !UNFINISHED.includes(result);
  return {
    id,
    name,
    head_sha: commit,
    html_url: `${site.web}/${repository.name}/runs/${id}`,
    status: isFinished ? "completed" : result,
    conclusion: isFinished ? result : null,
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
    const runs = call.repository.checkRuns.filter((run) => run.commit === call.parameters.ref);
    const rows = latestOfEach(runs, (run) => `${run.suite.id} ${run.name}`).sort((one, other) => other.id - one.id);
    const wrap = (page) => ({ total_count: rows.length, check_runs: page });
    return { rows, view: (run) => runView(call, run), wrap };
  },

  "checks/get": (call) => ({ body: runView(call, runWithId(call.repository, call.parameters.check_run_id)) }),

  "actions/list-workflow-runs-for-repo": ({ repository, parameters }) => {
    const rows = repository.workflowRuns.filter((run) => run.app === ACTIONS && run.commit === parameters.head_sha);
    const view = ({ id, workflow }) => ({ id: id + 1e6, check_suite_id: id, workflow_id: workflow, event: "push" });
    return { rows, view, wrap: (page) => ({ total_count: rows.length, workflow_runs: page }) };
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
