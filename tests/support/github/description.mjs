// One of GitHub's published REST descriptions: finds a request's operation, and holds both the request
// and the reply to it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import Ajv from "ajv";

import { Violation } from "./errors.mjs";

const PLAIN_KEYWORDS = ["type", "enum", "required", "minimum", "maximum", "minLength", "maxLength", "minItems"];
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
// Any operation can give these, though few say so.
const GENERAL_STATUSES = [301, 401, 403, 404];
const GENERAL_ERROR = { $ref: "#/components/schemas/basic-error" };

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export class Description {
  static #loaded = new Map();

  /** `name` is a file of @octokit/openapi, such as "ghes-3.17". Each is read on its first use. */
  static named(name) {
    if (!Description.#loaded.has(name)) Description.#loaded.set(name, new Description(name));
    return Description.#loaded.get(name);
  }

  #document;
  #routes;
  #ajv = new Ajv({ strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } });
  #added = new Set();
  #validators = new Map();

  constructor(name) {
    const file = createRequire(import.meta.url).resolve(`@octokit/openapi/generated/${name}.json`);
    this.name = name;
    this.#document = JSON.parse(readFileSync(file, "utf8"));
    // A fixed word goes before a parameter, so that /issues/comments is not issue "comments".
    const rank = (route) => route.parts.map((part) => Number(part.startsWith("{"))).join("");
    this.#routes = Object.entries(this.#document.paths)
      .map(([path, methods]) => ({ parts: path.split("/"), methods }))
      .map((route) => ({ ...route, rank: rank(route) }))
      .sort((first, second) => first.rank.localeCompare(second.rank));
  }

  /** Gives the operation, and its parameters from the path and the query. */
  match(method, path, query) {
    const parts = path.split("/");
    const fits = (part, index) => (part.startsWith("{") ? parts[index] !== "" : part === parts[index]);
    const route = this.#routes.find((one) => one.parts.length === parts.length && one.parts.every(fits));
    const operation = route?.methods[method.toLowerCase()];
    if (!operation) throw new Violation(`${this.name} describes no such operation`);
    const given = [...query].map(([name, text]) => ({ place: "query", name, text }));
    route.parts.forEach((part, index) => {
      if (!part.startsWith("{")) return;
      given.push({ place: "path", name: part.slice(1, -1), text: decodeURIComponent(parts[index]) });
    });
    const parameters = Object.fromEntries(given.map((one) => [one.name, this.#parameter(operation, one)]));
    return { operation, parameters };
  }

  checkRequest(operation, body) {
    const schema = operation.requestBody?.content["application/json"].schema;
    if (body === undefined && !operation.requestBody?.required) return;
    if (!schema) throw new Violation("the operation takes no body");
    this.#check(schema, body, "the request");
    this.#completed(schema, body, "the request");
  }

  /** Gives the reply with blanks in the required fields that it left out. */
  checkedReply(operation, status, body) {
    const described = this.#resolved(operation.responses[status]);
    if (!described && !GENERAL_STATUSES.includes(status)) throw new Violation(`it never answers ${status}`);
    const schema = described?.content?.["application/json"]?.schema ?? (status > 300 && body && GENERAL_ERROR);
    if (!schema && body !== undefined) throw new Violation(`its ${status} has no body`);
    if (!schema) return undefined;
    const completed = this.#completed(schema, body, "the reply");
    this.#check(schema, completed, "the reply");
    return completed;
  }

  #resolved(node) {
    if (!node?.$ref) return node;
    return this.#resolved(node.$ref.split("/").slice(1).reduce((parent, key) => parent[key], this.#document));
  }

  #parameter(operation, { place, name, text }) {
    const described = (operation.parameters ?? []).map((one) => this.#resolved(one))
      .find((one) => one.in === place && one.name === name);
    if (!described) throw new Violation(`there is no parameter "${name}"`);
    const value = described.schema.type === "integer" && /^\d+$/.test(text) ? Number(text) : text;
    this.#check(described.schema, value, name);
    return value;
  }

  #check(schema, value, what) {
    if (!this.#validators.has(schema)) this.#validators.set(schema, this.#ajv.compile(this.#asJsonSchema(schema)));
    const validate = this.#validators.get(schema);
    if (!validate(value)) throw new Violation(this.#ajv.errorsText(validate.errors, { dataVar: what }));
  }

  /** OpenAPI 3.0 has a dialect of its own. Only the components in use are converted. */
  #asJsonSchema(schema) {
    const convert = (inner) => this.#asJsonSchema(inner);
    if (schema.$ref) {
      const id = schema.$ref.split("/").pop();
      if (!this.#added.has(id)) {
        this.#added.add(id);
        this.#ajv.addSchema(convert(this.#resolved(schema)), id);
      }
      return { $ref: id };
    }
    const result = Object.fromEntries(Object.entries(schema).filter(([key]) => PLAIN_KEYWORDS.includes(key)));
    if (schema.format === "date-time") result.pattern = TIME.source;
    if (schema.properties) result.properties = mapValues(schema.properties, convert);
    if (schema.items) result.items = convert(schema.items);
    if (schema.allOf) result.allOf = schema.allOf.map(convert);
    // The branches of GitHub's oneOf overlap.
    if (schema.oneOf ?? schema.anyOf) result.anyOf = (schema.oneOf ?? schema.anyOf).map(convert);
    return schema.nullable ? { if: { type: "null" }, else: result } : result;
  }

  /** The one plain schema that `value` is read by. */
  #shapeFor(reference, value) {
    const schema = this.#resolved(reference);
    if (schema.allOf) {
      const parts = schema.allOf.map((part) => this.#shapeFor(part, value));
      const properties = Object.assign({}, ...parts.map((part) => part.properties));
      return { ...schema, type: "object", properties, required: parts.flatMap((part) => part.required ?? []) };
    }
    const branches = (schema.oneOf ?? schema.anyOf)?.map((branch) => this.#shapeFor(branch, value));
    if (!branches || schema.properties) return schema;
    const isOfItsKind = (branch) => (Array.isArray(value) ? branch.items : branch.properties);
    const hasItsType = (branch) => branch.properties?.type?.enum?.includes(value?.type);
    return branches.find(hasItsType) ?? branches.find(isOfItsKind) ?? branches[0];
  }

  /** It also refuses a field that is not described, which a schema alone would let through. */
  #completed(reference, value, where) {
    if (value === null || (value !== undefined && typeof value !== "object")) return value;
    const schema = this.#shapeFor(reference, value);
    if (value === undefined) return this.#blank(schema, where);
    if (Array.isArray(value)) return value.map((item) => this.#completed(schema.items ?? {}, item, where));
    if (!schema.properties) return value;
    const given = Object.keys(value).filter((key) => value[key] !== undefined);
    const unknown = given.find((key) => !(key in schema.properties));
    if (unknown) throw new Violation(`${where} has "${unknown}", which is not described`);
    return Object.fromEntries([...new Set([...given, ...(schema.required ?? [])])]
      .map((key) => [key, this.#completed(schema.properties[key] ?? {}, value[key], `${where}/${key}`)]));
  }

  #blank(schema, where) {
    if (schema.nullable) return null;
    if (schema.enum) return schema.enum[0];
    if (schema.format === "date-time") return "2020-01-01T00:00:00Z";
    if (schema.type === "object") return this.#completed(schema, {}, where);
    return { integer: 0, number: 0, boolean: false, array: [] }[schema.type] ?? "";
  }
}
