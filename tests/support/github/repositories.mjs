// The REST operations on accounts and repositories, by their ids in the description.
import { Refusal } from "./errors.mjs";
import { repositoryView, userView } from "./views.mjs";
import { requirePush } from "./world.mjs";

const QUEUE = { merge_method: "SQUASH", check_response_timeout_minutes: 60 };
const PULLS = {
  dismiss_stale_reviews_on_push: false,
  require_code_owner_review: false,
  require_last_push_approval: false,
  required_approving_review_count: 0,
  required_review_thread_resolution: false,
};
const STRICT = { strict_required_status_checks_policy: true, required_status_checks: [] };

export const operations = {
  "users/get-authenticated": ({ user }) => {
    if (user.isBot) throw new Refusal(403, "Resource not accessible by integration");
    return { body: userView(user) };
  },

  "repos/get": ({ repository }) => ({ body: repositoryView(repository) }),

  "repos/list-collaborators": ({ world, user }) => {
    requirePush(user);
    return { rows: world.users.filter((one) => one.canPush && !one.isBot), view: userView };
  },

  "repos/get-collaborator-permission-level": ({ world, user, parameters }) => {
    requirePush(user);
    const permission = world.user(parameters.username)?.canPush ? "write" : "read";
    return { body: { permission, role_name: permission, user: null } };
  },

  "repos/get-branch-rules": ({ repository, parameters }) => {
    // A queue that classic branch protection sets up is no rule, and shows only when a merge is refused.
    const { merge_queue, up_to_date, merge_methods, linear_history } =
      repository.protections.get(parameters.branch) ?? {};
    const rows = merge_queue === "ruleset" ? [{ type: "merge_queue", parameters: QUEUE }] : [];
    if (up_to_date === "ruleset") rows.push({ type: "required_status_checks", parameters: STRICT });
    if (merge_methods) {
      rows.push({ type: "pull_request", parameters: { ...PULLS, allowed_merge_methods: merge_methods } });
    }
    if (linear_history) rows.push({ type: "required_linear_history" });
    return { rows };
  },

  // Only an administrator may read it.
  "repos/get-status-checks-protection": ({ repository, parameters }) => {
    const rule = repository.protections.get(parameters.branch)?.up_to_date;
    if (rule !== "classic") throw new Refusal(404, "Not Found");
    return { body: { strict: true } };
  },
};
