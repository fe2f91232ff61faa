// The REST operations on issues, their comments, labels and milestones.
import { found, invalid } from "./errors.mjs";
import { issueUrl, labelView, milestoneView, numberedView, writtenView } from "./views.mjs";
import { checkedBody, checkedText, checkedTitle, newId, now, requirePush, sameName, written } from "./world.mjs";

const MOST_CHILDREN = 100;

function issueView(call, issue) {
  return {
    ...numberedView(call, issue),
    url: issueUrl(call, issue),
    repository_url: `${call.site.api}/repos/${call.repository.name}`,
    pull_request: issue.pull && {},
    parent_issue_url: issue.parent && issueUrl(call, issue.parent),
    comments: call.repository.comments.filter((comment) => comment.issue === issue).length,
  };
}

function commentView(call, comment) {
  return { ...writtenView(comment), body: comment.body, issue_url: issueUrl(call, comment.issue) };
}

const issueOf = ({ repository, parameters }) => repository.issue(parameters.issue_number);
const commentOf = ({ repository, parameters }) =>
  found(repository.comments.find((comment) => comment.id === parameters.comment_id));
const issueWithId = (repository, id) => found(repository.issues.find((issue) => issue.id === id));
const labelNamed = (repository, name) => repository.labels.find((label) => sameName(label.name, name));
const isSince = ({ since }) => (thing) => !since || thing.updatedAt >= since;

/** GitHub does not document that it makes a missing label, so here it does not. */
function labelsNamed(repository, names) {
  return names.map((name) => labelNamed(repository, name)).filter(Boolean);
}

function milestoneNumbered(repository, number) {
  if (number === undefined || number === null) return null;
  if (!repository.milestones[number - 1]) throw invalid({ field: "milestone", code: "invalid" });
  return repository.milestones[number - 1];
}

/** Makes the changes that an issue and a pull request share, or none of them. */
export function edit(issue, { title = issue.title, body = issue.body, state = issue.state }) {
  Object.assign(issue, { title: checkedTitle(title), body: checkedBody(body), state, updatedAt: now() });
}

const onIssues = {
  "issues/list-for-repo": (call) => {
    const { state = "open", labels, direction = "desc" } = call.parameters;
    const has = (issue) => (name) => issue.labels.some((label) => sameName(label.name, name));
    const listed = call.world.settings.lagging ? [] : call.repository.issues;
    const rows = listed.filter(isSince(call.parameters))
      .filter((issue) => [issue.state, "all"].includes(state) && (labels?.split(",") ?? []).every(has(issue)));
    return { rows: direction === "desc" ? rows.reverse() : rows, view: (issue) => issueView(call, issue) };
  },

  "issues/get": (call) => {
    const { movedTo } = issueOf(call);
    if (!movedTo) return { body: issueView(call, issueOf(call)) };
    const location = issueUrl({ ...call, repository: movedTo.repository }, movedTo.issue);
    return { status: 301, headers: { location }, body: { message: "Moved Permanently", url: location } };
  },

  "issues/create": (call) => {
    const { repository, user, body } = call;
    const milestone = milestoneNumbered(repository, body.milestone);
    const issue = repository.addIssue(user, body);
    if (user.canPush) Object.assign(issue, { milestone, labels: labelsNamed(repository, body.labels ?? []) });
    return { status: 201, body: issueView(call, issue) };
  },

  "issues/update": (call) => {
    const issue = issueOf(call);
    if (issue.user !== call.user) requirePush(call.user);
    const milestone = milestoneNumbered(call.repository, call.body.milestone);
    edit(issue, call.body);
    if ("milestone" in call.body) issue.milestone = milestone;
    return { body: issueView(call, issue) };
  },

  "issues/add-sub-issue": (call) => {
    const [parent, child] = [issueOf(call), issueWithId(call.repository, call.body.sub_issue_id)];
    if (child.parent === parent || (child.parent && !call.body.replace_parent)) {
      throw invalid("Issue may not contain duplicate sub-issues and Sub issue may only have one parent");
    }
    if (call.repository.issues.filter((issue) => issue.parent === parent).length === MOST_CHILDREN) {
      throw invalid(`Parent cannot have more than ${MOST_CHILDREN} sub-issues`);
    }
    child.parent = parent;
    return { status: 201, body: issueView(call, parent) };
  },

  "issues/list-sub-issues": (call) => {
    const rows = call.repository.issues.filter((issue) => issue.parent === issueOf(call));
    return { rows, view: (issue) => issueView(call, issue) };
  },

  "issues/remove-sub-issue": (call) => {
    const child = issueWithId(call.repository, call.body.sub_issue_id);
    found(child.parent === issueOf(call));
    delete child.parent;
    return { body: issueView(call, issueOf(call)) };
  },

  "issues/add-blocked-by-dependency": (call) => {
    const [issue, blocker] = [issueOf(call), issueWithId(call.repository, call.body.issue_id)];
    if (issue.blockers.includes(blocker)) throw invalid("Target issue has already been taken");
    issue.blockers.push(blocker);
    return { status: 201, body: issueView(call, issue) };
  },

  "issues/list-dependencies-blocked-by": (call) =>
    ({ rows: issueOf(call).blockers, view: (issue) => issueView(call, issue) }),
};

const onComments = {
  "issues/list-comments": (call) => {
    const issue = issueOf(call);
    const rows = call.repository.comments.filter((comment) => comment.issue === issue);
    return { rows: rows.filter(isSince(call.parameters)), view: (comment) => commentView(call, comment) };
  },

  "issues/list-comments-for-repo": (call) => {
    const rows = call.repository.comments.filter(isSince(call.parameters));
    return { rows, view: (comment) => commentView(call, comment) };
  },

  "issues/create-comment": (call) => {
    if (!call.body.body.trim()) throw invalid("Body cannot be blank");
    const comment = { ...written(call.user, call.body.body), issue: issueOf(call) };
    call.repository.comments.push(comment);
    comment.issue.updatedAt = now();
    return { status: 201, body: commentView(call, comment) };
  },

  "issues/update-comment": (call) => {
    const comment = commentOf(call);
    if (comment.user !== call.user) requirePush(call.user);
    Object.assign(comment, { body: checkedBody(call.body.body), updatedAt: now() });
    return { body: commentView(call, comment) };
  },

  "issues/delete-comment": (call) => {
    const comment = commentOf(call);
    if (comment.user !== call.user) requirePush(call.user);
    call.repository.comments = call.repository.comments.filter((other) => other !== comment);
    return { status: 204 };
  },
};

const onLabelsAndMilestones = {
  "issues/list-labels-for-repo": ({ repository }) => ({ rows: repository.labels, view: labelView }),

  "issues/create-label": ({ repository, user, body }) => {
    requirePush(user);
    if (labelNamed(repository, body.name)) throw invalid({ field: "name", code: "already_exists" });
    repository.labels.push({ id: newId(), name: checkedText("name", body.name, 50), color: body.color });
    return { status: 201, body: labelView(repository.labels.at(-1)) };
  },

  "issues/add-labels": (call) => {
    requirePush(call.user);
    const issue = issueOf(call);
    issue.labels = [...new Set([...issue.labels, ...labelsNamed(call.repository, call.body.labels)])];
    return { body: issue.labels.map(labelView) };
  },

  "issues/remove-label": (call) => {
    requirePush(call.user);
    const issue = issueOf(call);
    const label = found(issue.labels.find((one) => sameName(one.name, call.parameters.name)));
    issue.labels = issue.labels.filter((other) => other !== label);
    return { body: issue.labels.map(labelView) };
  },

  "issues/list-milestones": ({ repository }) => ({ rows: repository.milestones, view: milestoneView }),

  "issues/create-milestone": ({ repository, user, body }) => {
    requirePush(user);
    const { milestones } = repository;
    if (milestones.some(({ title }) => title === body.title)) throw invalid({ field: "title", code: "already_exists" });
    milestones.push({ id: newId(), number: milestones.length + 1, title: body.title });
    return { status: 201, body: milestoneView(milestones.at(-1)) };
  },
};

export const operations = { ...onIssues, ...onComments, ...onLabelsAndMilestones };
