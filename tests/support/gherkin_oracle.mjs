// Reads a JSON list of feature texts on stdin, and prints what Cucumber's parser makes of each.
import { readFileSync } from "node:fs";
import process from "node:process";
import { AstBuilder, GherkinClassicTokenMatcher, Parser } from "@cucumber/gherkin";

function outline(kind, node) {
  const tags = (node.tags ?? []).map((tag) => tag.name).join(" ");
  const steps = (node.steps ?? []).map((step) => `- ${step.keyword}${step.text}`.replace(/[ \t]/g, ""));
  const children = (node.children ?? []).map((child) => outline(...Object.entries(child)[0]));
  const examples = (node.examples ?? []).map((child) => outline("examples", child));
  return [`${kind} ${node.location.line} [${tags}] ${node.name}`, ...steps, ...children, ...examples, "end"].join("\n");
}

function verdict(text) {
  try {
    const { feature } = new Parser(new AstBuilder(() => ""), new GherkinClassicTokenMatcher()).parse(text);
    return feature ? outline("feature", feature) : "empty";
  } catch (error) {
    const [first] = (error.errors ?? [error]).sort((one, other) => one.location.line - other.location.line);
    return first.message.includes("unexpected end of file") ? "unfinished" : `refused at ${first.location.line}`;
  }
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(verdict)));
