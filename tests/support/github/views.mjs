// Things as the REST API shows them. Required fields that are left out here get blanks.

export const nodeId = (kind, thing) => `${kind}_${thing.id}`;

export const userView = (user) => ({ id: user.id, login: user.login, type: user.isBot ? "Bot" : "User" });

export const labelView = (label) => ({ id: label.id, name: label.name, color: label.color });

export const milestoneView = ({ id, number, title }) => ({ id, number, title, state: "open" });

/** It is part of every pull request, so a push anywhere changes their ETags. */
export function repositoryView(repository) {
  return {
    id: repository.id,
    name: repository.name.split("/")[1],
    full_name: repository.name,
    owner: { login: repository.owner, type: "Organization" },
    default_branch: repository.trunk,
    ...repository.settings,
    size: repository.pushes,
    open_issues_count: repository.issues.filter((issue) => issue.state === "open").length,
  };
}

export function writtenView(thing) {
  return {
    id: thing.id,
    user: userView(thing.user),
    author_association: thing.user.association,
    created_at: thing.createdAt,
    updated_at: thing.updatedAt,
  };
}

export const issueUrl = ({ site, repository }, issue) => `${site.api}/repos/${repository.name}/issues/${issue.number}`;

/** What an issue and a pull request have in common. */
export function numberedView({ site, repository }, issue) {
  return {
    ...writtenView(issue),
    node_id: nodeId(issue.pull ? "PR" : "I", issue),
    number: issue.number,
    html_url: `${site.web}/${repository.name}/${issue.pull ? "pull" : "issues"}/${issue.number}`,
    title: issue.title,
    body: issue.body || null,
    state: issue.state,
    labels: issue.labels.map(labelView),
    milestone: issue.milestone ? milestoneView(issue.milestone) : null,
  };
}
