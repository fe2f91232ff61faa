// One test's GitHub as seen over HTTP: the record of requests, and the faults that the test asked for.
import { URL } from "node:url";

import { answer, linkTo, readCall } from "./api.mjs";
import { storedLog } from "./checks.mjs";
import { Violation } from "./errors.mjs";
import { World } from "./world.mjs";

const JSON_TYPE = { "content-type": "application/json; charset=utf-8" };

/** A reply that is not one of the API's own. See `inject` in github_stand_in.py. */
function faultyReply(fault, call) {
  const { status = 200, headers, message = "A fault that the test asked for", body = { message }, text } = fault;
  if (fault.empty_page) {
    return { status, headers: { link: linkTo(call.url, { next: call.parameters.page ?? 1 }) }, body: [] };
  }
  return { status, headers, body, text, drop: fault.drop, stall: fault.stall };
}

function send(response, { status, headers, body, text, drop, stall }) {
  if (stall) return;
  if (drop) return void response.socket.destroy();
  const isJson = text === undefined && body !== undefined;
  response.writeHead(status, { ...(isJson ? JSON_TYPE : { "content-type": "text/plain" }), ...headers });
  response.end(isJson ? JSON.stringify(body) : text);
}

export class Service {
  world = new World();
  requests = [];
  faults = [];
  violations = [];

  /** `storage` is the origin of another host, which serves job logs. */
  constructor(storage) {
    this.storage = storage;
  }

  serve(request, text, response) {
    const url = new URL(`${request.socket.encrypted ? "https" : "http"}://${request.headers.host}${request.url}`);
    const token = request.headers.authorization?.replace(/^(bearer|token) /i, "") ?? null;
    const record = { method: request.method, host: url.host, path: request.url, token, operation: "storage" };
    this.requests.push(record);
    let reply;
    try {
      reply = url.origin === this.storage ? this.#stored(url) : this.#answer(request, url, text, record);
    } catch (error) {
      this.violations.push(`${request.method} ${url}: ${error instanceof Violation ? error.message : error.stack}`);
      reply = { status: 400, body: { message: `stand-in: ${error.message}` } };
    }
    record.status = reply.drop || reply.stall ? null : reply.status;
    record.counted = record.operation !== "storage" && reply.status !== 304;
    send(response, reply);
  }

  /** What someone else does. It is checked like any request, but meets no fault and is not recorded. */
  act({ who, method, path, body }) {
    const headers = { "user-agent": "test", "x-github-api-version": "2022-11-28" };
    const call = readCall({ method, url: new URL(`http://api.github.com${path}`), headers, body }, this.storage);
    const reply = answer({ ...call, world: this.world, user: this.world.user(who) });
    if (reply.status >= 300 || reply.body?.errors) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
    return { body: reply.body, has_more: Boolean(reply.headers?.link?.includes('rel="next"')) };
  }

  #stored(url) {
    const log = storedLog(this.world, url.pathname);
    return log?.length ? { status: 200, text: log } : { status: 404, text: "No such blob" };
  }

  #answer({ method, headers }, url, text, record) {
    const call = readCall({ method, url, headers, body: text ? JSON.parse(text) : undefined }, this.storage);
    record.operation = call.name;
    const user = this.world.users.find(({ login }) => record.token === `token-${login}`);
    const perform = () => answer({ ...call, world: this.world, user });
    const fault = this.faults.find(({ operation, times }) => operation === call.name && times > 0);
    if (!fault || fault.skip-- > 0) return perform();
    fault.times -= 1;
    if (fault.after) perform();
    if (fault.late) globalThis.setTimeout(perform, fault.late * 1000);
    return faultyReply(fault, call);
  }
}
