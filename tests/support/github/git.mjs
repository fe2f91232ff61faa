// The bare repository behind a repository of the stand-in. Tests push to it by its path.
import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const identity = (role, name, email) => ({ [`GIT_${role}_NAME`]: name, [`GIT_${role}_EMAIL`]: email });
const ENVIRONMENT = {
  PATH: "/usr/bin:/bin",
  GIT_CONFIG_NOSYSTEM: "1",
  ...identity("AUTHOR", "GitHub", "github@example.invalid"),
  ...identity("COMMITTER", "GitHub", "github@example.invalid"),
};

export class Git {
  constructor(path) {
    this.path = path;
  }

  /** Gives its output, or null for exit code 1, which is git's "no". */
  run(args, { input, env } = {}) {
    const options = { input, env: { ...ENVIRONMENT, ...env }, encoding: "utf8" };
    const done = spawnSync("git", ["--git-dir", this.path, ...args], options);
    if (done.status !== 0 && done.status !== 1) throw new Error(`git ${args.join(" ")}: ${done.stderr}`);
    return done.status === 0 ? done.stdout.trim() : null;
  }

  /** The branch's commit, or null. Each request asks this of each pull request, so it avoids a process. */
  tip(branch) {
    const file = join(this.path, "refs/heads", branch);
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) return readFileSync(file, "utf8").trim();
    return this.run(["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`]);
  }

  has(commit) {
    return this.run(["rev-parse", "--quiet", "--verify", `${commit}^{commit}`]) !== null;
  }

  isAncestor(commit, descendant) {
    return this.run(["merge-base", "--is-ancestor", commit, descendant]) !== null;
  }

  copyFrom(other, commit, ref) {
    if (other === this) this.run(["update-ref", ref, commit]);
    else this.run(["fetch", "--quiet", other.path, `+${commit}:${ref}`]);
  }

  /** Null for a conflict. */
  mergedTree(base, head) {
    return this.run(["merge-tree", "--write-tree", base, head]);
  }

  commit(tree, parents, message, env) {
    return this.run(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], { input: message, env });
  }

  /** Gives the base's new commit, or null for a conflict. */
  land({ branch, head, method, message }) {
    const base = this.tip(branch);
    const tree = this.mergedTree(base, head);
    if (!tree) return null;
    const parents = method === "merge" ? [base, head] : [base];
    const landed = method === "rebase" ? this.#rebased(base, head) : this.commit(tree, parents, message);
    if (landed) this.run(["update-ref", `refs/heads/${branch}`, landed, base]);
    return landed;
  }

  #rebased(base, head) {
    let tip = base;
    for (const commit of this.run(["rev-list", "--reverse", "--no-merges", `${base}..${head}`]).split("\n")) {
      // With the commit's own parent, the tip's tree merges with it as a cherry-pick would.
      const tree = this.mergedTree(this.commit(`${tip}^{tree}`, [`${commit}^`], "Tip"), commit);
      if (!tree) return null;
      const [name, email, ...message] = this.run(["log", "-1", "--format=%an%n%ae%n%B", commit]).split("\n");
      tip = this.commit(tree, [tip], message.join("\n"), identity("AUTHOR", name, email));
    }
    return tip;
  }
}
