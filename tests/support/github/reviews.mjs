// The REST operations on reviews and their threads. Nothing here shows whether a thread is resolved.
import { Refusal, found } from "./errors.mjs";
import { pullOf } from "./pulls.mjs";
import { userView, writtenView } from "./views.mjs";
import { newId, requirePush, written } from "./world.mjs";

const STATES = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" };

function reviewView({ id, user, body, state, commit, createdAt }) {
  const submitted_at = state === "PENDING" ? undefined : createdAt;
  const author_association = user.association;
  return { id, user: userView(user), author_association, body, state, commit_id: commit, submitted_at };
}

function remarkView(pull, thread, remark) {
  return {
    ...writtenView(remark),
    body: remark.body,
    path: thread.path,
    line: thread.line,
    commit_id: pull.headCommit,
    in_reply_to_id: remark === thread.remarks[0] ? undefined : thread.remarks[0].id,
  };
}

function addReview(pull, user, state, body) {
  pull.reviews.push({ ...written(user, body), state, commit: pull.headCommit });
  return pull.reviews.at(-1);
}

export const operations = {
  // GitHub shows a pending review only to its author, who may be the person whose token bottega has.
  "pulls/list-reviews": (call) => ({ rows: pullOf(call).pull.reviews, view: reviewView }),

  "pulls/create-review": (call) => {
    const { user, body: { event, body = "", comments = [] } } = call;
    const issue = pullOf(call);
    if (issue.user === user && event && event !== "COMMENT") {
      throw new Refusal(422, "Unprocessable Entity", ["Can not approve your own pull request"]);
    }
    for (const { path, line, body: text } of comments) {
      issue.pull.threads.push({ id: newId(), path, line, isResolved: false, remarks: [written(user, text)] });
    }
    return { body: reviewView(addReview(issue.pull, user, STATES[event] ?? "PENDING", body)) };
  },

  "pulls/dismiss-review": (call) => {
    requirePush(call.user);
    const review = found(pullOf(call).pull.reviews.find(({ id }) => id === call.parameters.review_id));
    review.state = "DISMISSED";
    return { body: reviewView(review) };
  },

  "pulls/list-review-comments": (call) => {
    const { pull } = pullOf(call);
    const rows = pull.threads.flatMap((thread) => thread.remarks.map((remark) => remarkView(pull, thread, remark)));
    return { rows: rows.sort((first, second) => first.id - second.id) };
  },

  "pulls/create-reply-for-review-comment": (call) => {
    const { pull } = pullOf(call);
    const thread = found(pull.threads.find(({ remarks }) => remarks[0].id === call.parameters.comment_id));
    thread.remarks.push(written(call.user, call.body.body));
    addReview(pull, call.user, "COMMENTED", "");
    return { status: 201, body: remarkView(pull, thread, thread.remarks.at(-1)) };
  },
};
