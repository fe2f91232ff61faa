// What the stand-in knows: people, repositories and what is in them.
import { Refusal, found, invalid } from "./errors.mjs";
import { Git } from "./git.mjs";

// Each one's token is "token-" and the login. A private member has the rights of one, but does not show as one.
const USERS = [
  { login: "developer", association: "MEMBER", canPush: true },
  { login: "collaborator", association: "COLLABORATOR", canPush: true },
  { login: "private-member", association: "CONTRIBUTOR", canPush: true },
  { login: "stranger", association: "NONE" },
  { login: "reviewer[bot]", association: "NONE", isBot: true },
  { login: "github-actions[bot]", association: "NONE", isBot: true, canPush: true },
];

let lastId = 2 ** 32; // GitHub's have outgrown 32 bits.
export const newId = () => ++lastId;
export const now = () => new Date().toISOString().replace(/\.\d+Z$/, "Z");
export const sameName = (first, second) => first.toLowerCase() === second.toLowerCase();

export function checkedText(field, text, limit) {
  if ([...(text ?? "")].length > limit) throw invalid(`${field} is too long (maximum is ${limit} characters)`);
  return text;
}

export const checkedBody = (body) => checkedText("body", body, 65536);

export function checkedTitle(title) {
  if (!title?.trim()) throw invalid({ field: "title", code: "missing_field" });
  return checkedText("title", title, 256);
}

/** The start of anything that someone writes. */
export function written(user, body) {
  return { id: newId(), user, body: checkedBody(body), createdAt: now(), updatedAt: now() };
}

export function requirePush(user) {
  if (!user.canPush) throw new Refusal(403, "Must have push access to the repository");
}

export class Repository {
  id = newId();
  formerNames = [];
  settings = { has_issues: true, allow_squash_merge: true, allow_merge_commit: true, allow_rebase_merge: true };
  pushes = 0;
  issues = []; // Pull requests too: those have `pull`.
  comments = [];
  labels = [];
  milestones = [];
  checkRuns = [];
  workflowRuns = [];
  statuses = [];
  protections = new Map(); // Branch to {approvals, merge_queue, up_to_date}.

  constructor(name, path, trunk) {
    this.name = name;
    this.git = new Git(path);
    this.trunk = trunk;
  }

  get owner() {
    return this.name.split("/")[0];
  }

  get pulls() {
    return this.issues.filter((issue) => issue.pull);
  }

  issue(number) {
    return found(this.issues[number - 1]);
  }

  pull(number) {
    return found(this.issue(number).pull && this.issue(number));
  }

  addIssue(user, { title, body }) {
    const issue = { ...written(user, body), title: checkedTitle(title), state: "open", labels: [], blockers: [] };
    issue.number = this.issues.push(issue);
    return issue;
  }
}

export class World {
  users = USERS.map((user, index) => ({ ...user, id: index + 1 }));
  repositories = [];
  /** See `configure` in github_stand_in.py. */
  settings = { page_size: 100, unknown_reads: 1, token_lacks: [] };

  user(login) {
    return this.users.find((user) => user.login === login);
  }

  repository(name) {
    const isIt = (repository) => [repository.name, ...repository.formerNames].some((own) => sameName(own, name));
    return found(this.repositories.find(isIt));
  }
}
