// A stand-in for GitHub, which github_stand_in.py starts and steers.
//
// usage: node main.mjs SOCKET
//
// It prints its addresses as one line of JSON. Then each line of stdin, {command, ...arguments}, gets one
// line of stdout, {result} or {error}. It ends when stdin does.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import process from "node:process";
import { createInterface } from "node:readline";

import { addCheckRun, addWorkflowRun } from "./checks.mjs";
import { Service } from "./service.mjs";
import { Repository, written } from "./world.mjs";

let service;

function onRequest(request, response) {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => service.serve(request, Buffer.concat(chunks).toString(), response));
}

/** Gives the port. */
async function listen(server, ...address) {
  await once(server.listen(...address), "listening");
  return server.address().port;
}

const api = `http://127.0.0.1:${await listen(http.createServer(onRequest), 0, "127.0.0.1")}`;
const storage = `http://127.0.0.2:${await listen(http.createServer(onRequest), 0, "127.0.0.2")}`;
await listen(http.createServer(onRequest), process.argv[2]);

const repositoryNamed = (name) => service.world.repository(name);

const commands = {
  reset: () => void (service = new Service(storage)),
  listen_with_tls: ({ key, cert }) => listen(https.createServer({ key, cert }, onRequest), 0, "127.0.0.1"),
  configure: (settings) => Object.assign(service.world.settings, settings),
  inject: (fault) => service.faults.push(fault),
  take_requests: () => service.requests.splice(0),
  take_problems: () => [
    ...service.violations.splice(0),
    ...service.faults.splice(0).filter(({ times }) => times > 0).map((fault) => `never met: ${JSON.stringify(fault)}`),
  ],
  act: (request) => service.act(request),

  add_repository: ({ name, path, trunk, parent }) => {
    const repository = new Repository(name, path, trunk);
    repository.parent = parent && repositoryNamed(parent);
    service.world.repositories.push(repository);
  },
  rename: ({ repository, name }) => {
    const renamed = repositoryNamed(repository);
    renamed.formerNames.push(renamed.name);
    renamed.name = name;
  },
  protect: ({ repository, branch, ...rules }) => void repositoryNamed(repository).protections.set(branch, rules),
  change_settings: ({ repository, ...settings }) => void Object.assign(repositoryNamed(repository).settings, settings),
  transfer: ({ repository, number, to }) => {
    const [moved, home] = [repositoryNamed(repository).issue(number), repositoryNamed(to)];
    moved.movedTo = { repository: home, issue: home.addIssue(moved.user, moved) };
  },
  add_workflow_run: ({ repository, ...run }) => void addWorkflowRun(repositoryNamed(repository), run),
  add_bystanders: ({ repository, issues, comments }) => {
    const [hosted, user] = [repositoryNamed(repository), service.world.users[0]];
    const longAgo = { createdAt: "2020-01-01T00:00:00Z", updatedAt: "2020-01-01T00:00:00Z" };
    for (let left = issues; left > 0; left -= 1) Object.assign(hosted.addIssue(user, { title: "Old" }), longAgo);
    const issue = hosted.issues[0];
    for (let left = comments; left > 0; left -= 1) hosted.comments.push({ ...written(user, "Any news?"), issue });
  },
  add_check_run: ({ repository, log, ...run }) =>
    addCheckRun(repositoryNamed(repository), { ...run, log: Buffer.from(log, "base64") }),
  threads: ({ repository, number }) => repositoryNamed(repository).pull(number).pull.threads.map((thread) => ({
    id: thread.remarks[0].id,
    resolved: thread.isResolved,
    bodies: thread.remarks.map((remark) => remark.body),
  })),
  set_resolved: ({ repository, number, thread, resolved }) => {
    repositoryNamed(repository).pull(number).pull.threads.find(({ remarks }) => remarks[0].id === thread)
      .isResolved = resolved;
  },
};

const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

commands.reset();
print({ api, storage });
for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...request } = JSON.parse(line);
  try {
    print({ result: (await commands[command](request)) ?? null });
  } catch (error) {
    print({ error: error.stack });
  }
}
process.exit(0);
