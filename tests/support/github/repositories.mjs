// The REST operations on accounts and repositories, by their ids in the description.
import { Refusal } from "./errors.mjs";
import { repositoryView, userView } from "./views.mjs";
import { requirePush } from "./world.mjs";

const QUEUE = { merge_method: "SQUASH", check_response_timeout_minutes: 60 };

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

  "repos/get-branch-rules": ({ repository, parameters }) => {
    // A queue that classic branch protection sets up is no rule, and shows only when a merge is refused.
    const hasQueue = repository.protections.get(parameters.branch)?.merge_queue === "ruleset";
    return { rows: hasQueue ? [{ type: "merge_queue", parameters: QUEUE }] : [] };
  },
};
