/** A request or a reply that GitHub's description does not allow. It fails the test. */
export class Violation extends Error {}

/** An error that GitHub itself would give. */
export class Refusal extends Error {
  constructor(status, message, errors) {
    super(message);
    this.status = status;
    this.body = { message, errors };
  }
}

/** `error` is a sentence, or GitHub's {field, code}. */
export function invalid(error) {
  const detail = typeof error === "string" ? { code: "custom", message: error } : error;
  return new Refusal(422, "Validation Failed", [detail]);
}

export function found(thing) {
  if (!thing) throw new Refusal(404, "Not Found");
  return thing;
}
