// The REST operations on pull requests. Their commits, conflicts and merges are git's own.
import { hasUnpassedCheck } from "./checks.mjs";
import { Refusal, invalid } from "./errors.mjs";
import { edit } from "./issues.mjs";
import { numberedView, repositoryView } from "./views.mjs";
import { now, requirePush, sameName } from "./world.mjs";

const METHOD_SETTINGS = { squash: "allow_squash_merge", merge: "allow_merge_commit", rebase: "allow_rebase_merge" };
const CLOSING_WORDS = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)/gi;

export const pullOf = ({ repository, parameters }) => repository.pull(parameters.pull_number);

function markMerged(repository, issue, commit) {
  Object.assign(issue.pull, { mergedAt: now(), mergeCommit: commit });
  edit(issue, { state: "closed" });
  if (issue.pull.base !== repository.trunk) return;
  for (const [, number] of (issue.body ?? "").matchAll(CLOSING_WORDS)) {
    const named = repository.issues[number - 1];
    if (named && !named.pull) edit(named, { state: "closed" });
  }
}

/** Takes in what was pushed since the last request. */
export function followPushes(world, repository) {
  for (const issue of repository.pulls.filter(({ state }) => state === "open")) {
    const { pull } = issue;
    const [headCommit, baseCommit] = [pull.source.git.tip(pull.head), repository.git.tip(pull.base)];
    if (headCommit === pull.headCommit && baseCommit === pull.baseCommit) continue;
    repository.pushes += 1;
    if (!headCommit || !baseCommit) {
      edit(issue, { state: "closed" });
      continue;
    }
    if (headCommit !== pull.headCommit) {
      repository.git.copyFrom(pull.source.git, headCommit, `refs/pull/${issue.number}/head`);
    }
    Object.assign(pull, { headCommit, baseCommit, unknownReads: world.settings.unknown_reads, merges: undefined });
    if (repository.git.isAncestor(headCommit, baseCommit)) markMerged(repository, issue, baseCommit);
  }
}

function lacksApprovals(repository, pull) {
  const verdicts = pull.reviews.filter(({ user, state }) => user.canPush && !["COMMENTED", "PENDING"].includes(state));
  const latest = new Map(verdicts.map(({ user, state }) => [user, state]));
  const approvals = [...latest.values()].filter((state) => state === "APPROVED").length;
  return approvals < (repository.protections.get(pull.base)?.approvals ?? 0);
}

function isOutdated(repository, pull) {
  const hasRule = repository.protections.get(pull.base)?.up_to_date;
  return hasRule && !repository.git.isAncestor(pull.baseCommit, pull.headCommit);
}

function mergeability(repository, { state, pull }) {
  if (state !== "open" || pull.unknownReads-- > 0) return { mergeable: null, mergeable_state: "unknown" };
  pull.merges ??= repository.git.mergedTree(pull.baseCommit, pull.headCommit) !== null;
  if (!pull.merges) return { mergeable: false, mergeable_state: "dirty" };
  if (pull.draft) return { mergeable: true, mergeable_state: "draft" };
  if (isOutdated(repository, pull)) return { mergeable: true, mergeable_state: "behind" };
  if (lacksApprovals(repository, pull)) return { mergeable: true, mergeable_state: "blocked" };
  return { mergeable: true, mergeable_state: hasUnpassedCheck(repository, pull.headCommit) ? "unstable" : "clean" };
}

function rowView(call, issue) {
  const { pull } = issue;
  const end = (repository, ref, sha) =>
    ({ label: `${repository.owner}:${ref}`, ref, sha, repo: repositoryView(repository) });
  return {
    ...numberedView(call, issue),
    draft: pull.draft,
    head: end(pull.source, pull.head, pull.headCommit),
    base: end(call.repository, pull.base, pull.baseCommit),
    merged_at: pull.mergedAt ?? null,
    // Until it is merged, this is a trial merge that is on no branch.
    merge_commit_sha: pull.mergeCommit ?? "7e57".repeat(10),
  };
}

function fullView(call, issue) {
  return { ...rowView(call, issue), merged: Boolean(issue.pull.mergedAt), ...mergeability(call.repository, issue) };
}

/** The repository and the branch that a new pull request's `head` names. */
function sourceOf({ world, repository, body }) {
  const [head, owner = repository.owner] = body.head.split(":").reverse();
  const isSource = (other) => sameName(other.owner, owner) &&
    (body.head_repo ? sameName(other.name, body.head_repo) : other === repository || other.parent === repository);
  const source = [repository, ...world.repositories].find(isSource);
  if (!source?.git.tip(head)) throw invalid({ field: "head", code: "invalid" });
  return { source, head };
}

function checkBase(repository, { source, head }, base, own) {
  if (!repository.git.tip(base)) throw invalid({ field: "base", code: "invalid" });
  const isRival = ({ state, pull }) =>
    state === "open" && pull !== own && pull.source === source && pull.head === head && pull.base === base;
  if (repository.pulls.some(isRival)) throw invalid(`A pull request already exists for ${source.owner}:${head}.`);
  const commit = source.git.tip(head);
  if (repository.git.has(commit) && repository.git.isAncestor(commit, repository.git.tip(base))) {
    throw invalid(`No commits between ${base} and ${head}`);
  }
}

function checkMerge({ repository, user, body }, { state, pull }) {
  requirePush(user);
  if (state !== "open") throw new Refusal(405, "Pull Request is not mergeable");
  if (pull.draft) throw new Refusal(405, "Pull Request is still a draft");
  if (!repository.settings[METHOD_SETTINGS[body.merge_method ?? "merge"]]) {
    throw new Refusal(405, "That method of merging is not allowed on this repository.");
  }
  const { merge_methods, linear_history } = repository.protections.get(pull.base) ?? {};
  const method = body.merge_method ?? "merge";
  if ((merge_methods && !merge_methods.includes(method)) || (linear_history && method === "merge")) {
    throw new Refusal(405, "Repository rule violations found");
  }
  if (body.sha && body.sha !== pull.headCommit) {
    throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
  }
  if (repository.protections.get(pull.base)?.merge_queue) {
    throw new Refusal(405, "Changes must be made through the merge queue");
  }
  if (isOutdated(repository, pull)) throw new Refusal(405, "Head branch is not up to date with the base branch");
  // An administrator's merge passes over the rule without being asked to.
  if (lacksApprovals(repository, pull) && user.association !== "MEMBER") {
    throw new Refusal(405, "At least 1 approving review is required by reviewers with write access.");
  }
}

export const operations = {
  "pulls/list": (call) => {
    const { state = "open", head, base } = call.parameters;
    const rows = call.repository.pulls
      .filter((issue) => [issue.state, "all"].includes(state) && (!base || issue.pull.base === base))
      .filter(({ pull }) => !head?.includes(":") || head === `${pull.source.owner}:${pull.head}`);
    return { rows: rows.reverse(), view: (issue) => rowView(call, issue) };
  },

  "pulls/get": (call) => ({ body: fullView(call, pullOf(call)) }),

  "pulls/create": (call) => {
    const { world, repository, user, body } = call;
    const origin = sourceOf(call);
    checkBase(repository, origin, body.base);
    const issue = repository.addIssue(user, body);
    issue.pull = { ...origin, base: body.base, draft: Boolean(body.draft), reviews: [], threads: [] };
    followPushes(world, repository);
    return { status: 201, body: fullView(call, issue) };
  },

  "pulls/update": (call) => {
    const issue = pullOf(call);
    const { pull } = issue;
    const { base, state = issue.state } = call.body;
    if (issue.user !== call.user) requirePush(call.user);
    if (base && state !== "open") throw invalid("Cannot change the base branch of a closed pull request.");
    if (state !== issue.state && (pull.mergedAt || !pull.source.git.tip(pull.head))) {
      throw invalid("state cannot be changed.");
    }
    if (state === "open") checkBase(call.repository, pull, base ?? pull.base, pull);
    edit(issue, call.body);
    pull.base = base ?? pull.base;
    followPushes(call.world, call.repository);
    return { body: fullView(call, issue) };
  },

  "pulls/merge": (call) => {
    const issue = pullOf(call);
    checkMerge(call, issue);
    const { commit_title = `${issue.title} (#${issue.number})`, commit_message = "", merge_method } = call.body;
    const sha = call.repository.git.land({
      branch: issue.pull.base,
      head: issue.pull.headCommit,
      method: merge_method ?? "merge",
      message: `${commit_title}\n\n${commit_message}`,
    });
    if (!sha) throw new Refusal(405, "Pull Request is not mergeable");
    markMerged(call.repository, issue, sha);
    return { body: { sha, merged: true, message: "Pull Request successfully merged" } };
  },
};
