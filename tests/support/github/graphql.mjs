// The GraphQL API. Queries run on GitHub's published schema, which checks them and their replies.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, URL } from "node:url";

import { Refusal, Violation, found } from "./errors.mjs";
import { nodeId } from "./views.mjs";
import { requirePush } from "./world.mjs";

const SCHEMA = new URL("../../node_modules/@octokit/graphql-schema/schema.graphql", import.meta.url);
const ERROR_TYPES = { 403: "FORBIDDEN", 404: "NOT_FOUND", 422: "UNPROCESSABLE" };

let loaded;

/** Reading the schema takes longer than starting does, and many tests never need it. */
function load() {
  if (loaded) return loaded;
  const library = createRequire(import.meta.url)("graphql");
  const text = readFileSync(fileURLToPath(SCHEMA), "utf8");
  loaded = { library, schema: library.buildSchema(text, { assumeValid: true, noLocation: true }) };
  return loaded;
}

function connection(world, rows) {
  return ({ first, after }) => {
    if (!(first >= 1 && first <= 100)) throw new Violation("a connection needs `first`, from 1 to 100");
    const start = Number(after ?? 0);
    const end = start + Math.min(first, world.settings.page_size);
    return { nodes: rows.slice(start, end), pageInfo: { hasNextPage: end < rows.length, endCursor: String(end) } };
  };
}

function threadNode(world, thread) {
  const comments = thread.remarks.map((remark) => ({ fullDatabaseId: String(remark.id) }));
  return { id: nodeId("PRRT", thread), isResolved: thread.isResolved, comments: connection(world, comments) };
}

function pullNode(world, { pull }) {
  const threads = pull.threads.map((thread) => threadNode(world, thread));
  return { isDraft: pull.draft, reviewThreads: connection(world, threads) };
}

function rootFor(world, user) {
  const pulls = world.repositories.flatMap((repository) => repository.pulls);
  const setDraft = (draft) => ({ input }) => {
    const issue = found(pulls.find((one) => nodeId("PR", one) === input.pullRequestId));
    if (issue.user !== user) requirePush(user);
    if (issue.state !== "open") throw new Refusal(422, "Pull request is closed");
    issue.pull.draft = draft;
    return { pullRequest: pullNode(world, issue) };
  };
  return {
    viewer: { login: user.login },
    repository: ({ owner, name }) => {
      const repository = world.repository(`${owner}/${name}`);
      return { pullRequest: ({ number }) => pullNode(world, repository.pull(number)) };
    },
    markPullRequestReadyForReview: setDraft(false),
    convertPullRequestToDraft: setDraft(true),
    resolveReviewThread: ({ input }) => {
      const isIt = (thread) => nodeId("PRRT", thread) === input.threadId;
      const issue = found(pulls.find(({ pull }) => pull.threads.some(isIt)));
      if (issue.user !== user) requirePush(user);
      const thread = Object.assign(issue.pull.threads.find(isIt), { isResolved: true });
      return { thread: threadNode(world, thread) };
    },
  };
}

/** As on GitHub, a refusal comes with status 200. */
export function answerQuery(world, user, { query, variables }) {
  const { library, schema } = load();
  const rootValue = rootFor(world, user);
  const result = library.graphqlSync({ schema, source: query, variableValues: variables, rootValue });
  const errors = result.errors?.map(({ originalError, message, path }) => {
    if (!(originalError instanceof Refusal)) throw new Violation(message);
    return { type: ERROR_TYPES[originalError.status], message, path };
  });
  return { status: 200, body: { data: result.data, errors } };
}
