// Answers one request as GitHub would: its address, sign-in, operation, paging and ETag.
import { createHash } from "node:crypto";
import { URL } from "node:url";

import * as checks from "./checks.mjs";
import { Description } from "./description.mjs";
import { Refusal, Violation } from "./errors.mjs";
import { answerQuery } from "./graphql.mjs";
import * as issues from "./issues.mjs";
import * as pulls from "./pulls.mjs";
import * as repositories from "./repositories.mjs";
import * as reviews from "./reviews.mjs";

const OPERATIONS = Object.assign({}, ...[checks, issues, pulls, repositories, reviews].map((one) => one.operations));
const API_VERSION = "2022-11-28";
const FULL_PAGE = 100;

/** Which kind of GitHub an address stands for. A bare loopback address is github.com's API. */
function siteOf(url) {
  const site = (description, prefix, graphql, web) =>
    ({ description, prefix, graphql, api: url.origin + prefix, web: `https://${web}` });
  if (/^api\..*\.ghe\.com$/.test(url.host)) return site("ghec", "", "/graphql", url.host.slice("api.".length));
  const isCloud = url.host === "api.github.com" || (url.hostname === "127.0.0.1" && !url.pathname.startsWith("/api/"));
  if (isCloud) return site("api.github.com", "", "/graphql", "github.com");
  return site("ghes-3.17", "/api/v3", "/api/graphql", url.host);
}

/** Checks a request against the description. `request` has a method, a URL, headers and a parsed body. */
export function readCall(request, storage) {
  const { method, url, headers, body } = request;
  const site = { ...siteOf(url), storage };
  if (!headers["user-agent"]) throw new Violation("GitHub refuses a request without a User-Agent");
  if (method === "POST" && url.pathname === site.graphql) return { ...request, site, name: "graphql" };
  if (headers["x-github-api-version"] !== API_VERSION) throw new Violation(`it must ask for version ${API_VERSION}`);
  if (!url.pathname.startsWith(`${site.prefix}/`)) throw new Violation(`this host's API is below ${site.prefix}`);
  const description = Description.named(site.description);
  const { operation, parameters } = description.match(method, url.pathname.slice(site.prefix.length), url.searchParams);
  description.checkRequest(operation, body);
  if (!OPERATIONS[operation.operationId]) throw new Violation(`the stand-in lacks ${operation.operationId}`);
  return { ...request, site, name: operation.operationId, description, operation, parameters };
}

export function linkTo(url, pages) {
  const link = ([relation, page]) => {
    const target = new URL(url);
    target.searchParams.set("page", page);
    return `<${target}>; rel="${relation}"`;
  };
  return Object.entries(pages).map(link).join(", ");
}

function paged({ world, url, parameters }, { rows, view = (row) => row, wrap = (page) => page }) {
  const { page = 1, per_page = 30 } = parameters;
  const size = Math.min(per_page, world.settings.page_size);
  const last = Math.ceil(rows.length / size);
  const link = linkTo(url, { ...(page > 1 && { prev: page - 1 }), ...(page < last && { next: page + 1, last }) });
  return { body: wrap(rows.slice((page - 1) * size, page * size).map(view)), headers: link ? { link } : {} };
}

function perform(call) {
  const { world, user, parameters } = call;
  if (!user) throw new Refusal(401, "Bad credentials");
  if (call.name === "graphql") return answerQuery(world, user, call.body);
  if (world.settings.token_lacks.some((start) => call.name.startsWith(start))) {
    throw new Refusal(403, "Resource not accessible by personal access token");
  }
  const name = parameters.repo && `${parameters.owner}/${parameters.repo}`;
  const repository = name && world.repository(name);
  if (repository?.formerNames.includes(name)) {
    const location = call.url.href.replace(name, repository.name);
    return { status: 301, headers: { location }, body: { message: "Moved Permanently", url: location } };
  }
  if (call.name === "issues/create" && !repository.settings.has_issues) {
    throw new Refusal(410, "Issues has been disabled in this repository.");
  }
  if (repository) pulls.followPushes(world, repository);
  const result = OPERATIONS[call.name]({ ...call, repository });
  return result.rows ? paged(call, result) : result;
}

function withEtag({ world, headers }, reply) {
  // GitHub's covers the body alone. Its pages are never smaller than was asked for, so no client can be
  // expected to notice that such a page is full.
  const link = world.settings.page_size < FULL_PAGE ? reply.headers?.link : "";
  const etag = `W/"${createHash("sha1").update(JSON.stringify([reply.body, link])).digest("hex")}"`;
  if (headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
  return { ...reply, headers: { ...reply.headers, etag } };
}

/** Gives {status, headers, body}. `call` is from readCall, with the `world` and the signed-in `user`. */
export function answer(call) {
  let reply;
  try {
    reply = { status: 200, ...perform(call) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = { status: error.status, body: error.body };
  }
  if (call.name === "graphql") return reply;
  reply.body = call.description.checkedReply(call.operation, reply.status, reply.body);
  return call.method === "GET" && reply.status === 200 ? withEtag(call, reply) : reply;
}
