"""`new --issue`, `pr` and `resume --from-pr`, on a real Gitea."""
import shutil

from support.real_gitea import BOT, COLLEAGUE, OWNER, STRANGER, GiteaSandbox
from support.sandbox import IMPLEMENT, READY

STRANGERS_WORDS = "Rename everything to blue."
NOTHING_NEW = "no new commit, comment or failed check"


class Tasks(GiteaSandbox):
    def proposed(self):
        self.done()
        self.bottega("pr", self.task)
        self.number = self.show()["pull_request"]["number"]

    def from_pr(self, *flags, **options):
        return self.bottega("resume", self.task, "--from-pr", *flags, **options)

    def start_from(self, issue):
        task = self.json("new", "--issue", issue)
        self.adopt(task)
        for verb in ("plan", "approve", "run"):
            self.bottega(verb, self.task)
        return task

    def rounds(self):
        return self.roles().count("implementer")

    def assert_nowhere(self, text, *folders):
        files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
        self.assertGreater(len(files), 10)
        self.assertEqual([file for file in files if text.encode() in file.read_bytes()], [])


class FromAnIssue(Tasks):
    def record_git_arguments(self):
        shim = self.bin / "git"
        shim.write_text(f'#!/bin/sh\necho "$@" >> {self.stage}/git-arguments\nexec {shutil.which("git")} "$@"\n')
        shim.chmod(0o755)

    def test_to_a_pull_request_and_through_its_review_to_the_merge(self):
        self.record_git_arguments()
        self.turns(implementer=[f"env; {IMPLEMENT}", "echo bread >> list.txt; echo Added."],
                   reviewer=[READY, "signal ready 'it works'; echo 'Bread is there now.'"])
        issue = self.forge.issue("List notes", "Let me list my notes.\r\n\r\n## To-Do List\r\n\r\nOne a line.")
        self.forge.comment(issue, "Newest first.")
        self.forge.comment(issue, STRANGERS_WORDS, STRANGER)
        self.assertEqual(self.start_from(f"#{issue}")["title"], "List notes")
        for words in ("Let me list my notes.\n", "One a line.", "colleague commented:\n\nNewest first."):
            self.assertIn(words, self.prompt("planner"))

        url = self.bottega("pr", self.task).stdout.strip()
        [pull] = self.json("pulls")
        number = pull["number"]
        self.assertEqual((url, pull["state"]), (self.forge.pull(number)["html_url"], "open"))
        self.assertIn(f"Closes #{issue}", pull["body"])

        self.forge.call("PATCH", f"pulls/{number}", {"body": pull["body"] + "\n\nShip on Monday."}, COLLEAGUE)
        theirs = self.forge.push(self.branch, {"theirs.txt": "Theirs.\n"})
        self.forge.status(theirs, "lint", "failure", "list.txt is too short")
        self.forge.status(theirs, "spelling", "success", "Every word is known")
        self.forge.review(number, "REQUEST_CHANGES", "Nearly.", [("list.txt", 1, "Add bread.")])
        self.forge.comment(number, "Coverage fell.", BOT)
        self.forge.comment(number, STRANGERS_WORDS, STRANGER)
        self.forge.review(number, "REQUEST_CHANGES", STRANGERS_WORDS, [("list.txt", 1, STRANGERS_WORDS)], STRANGER)
        self.rejects("pr", self.task, code=1, cause="has commits that the worktree lacks",
                     hint="bottega resume list-notes --from-pr")

        resumed = self.from_pr("-v")
        self.assertIn("3 remarks by people who are not collaborators", resumed.stderr)
        self.assertEqual(self.roles()[4:], ["implementer", "reviewer", "judge"])
        for role in ("implementer", "reviewer"):
            for words in ("list.txt:1", "Add bread.", "Nearly.", "list.txt is too short", "Coverage fell."):
                self.assertIn(words, self.prompt(role, 2))
            self.assertNotIn("Every word is known", self.prompt(role, 2))

        pushed = self.bottega("-v", "pr", self.task)
        self.assertEqual(pushed.stdout, f"pr exists: {url}\n")
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "theirs.txt"])
        self.assertEqual(self.git("show", f"{self.branch}:list.txt", cwd=self.origin), "milk\nbread")
        self.git("merge-base", "--is-ancestor", theirs, self.branch, cwd=self.origin)
        body = self.forge.pull(number)["body"]
        self.assertIn("Bread is there now.", body)
        self.assertNotIn("I ran it and it works.", body)
        self.assertTrue(body.endswith("Ship on Monday."), body)

        self.assert_nowhere(STRANGERS_WORDS, self.stage, self.data)
        self.assertIn("push", (self.stage / "git-arguments").read_text())
        self.assertIn("BOTTEGA_ROLE=implementer", (self.task_dir / "runs/002-implementer/output.md").read_text())
        self.assert_nowhere(self.token, self.stage, self.data, self.repo)
        self.assert_nowhere("FORGE_TOKEN", self.data)
        self.assertIn("GET repos/", resumed.stderr)
        self.assertNotIn(self.token, resumed.stderr + pushed.stderr + body)

        self.forge.merge(number)
        self.assertEqual(self.json("pulls")[0]["state"], "merged")
        self.assertEqual(self.forge.call("GET", f"issues/{issue}")["state"], "closed")
        self.rejects("resume", self.task, "--from-pr", cause="is merged already", hint="new task")

    def test_what_cannot_be_a_request_is_refused_and_a_strangers_issue_is_warned_of(self):
        self.rejects("new", "--issue", 7, cause="cannot find issue 7", hint="number")
        self.rejects("new", "--issue", "seven", cause="is not a number", hint="number")
        issue = self.forge.issue("Sort notes", by=STRANGER)
        self.forge.call("PATCH", f"issues/{issue}", {"state": "closed"})
        done = self.bottega("new", "--issue", issue, "--title", "Sort", "--request", "Only by name.")
        self.assertIn("is closed", done.stderr)
        self.assertIn("by stranger, who is not a collaborator", done.stderr)
        [document] = self.data.glob("tasks/*/*-sort/task.md")
        self.assertIn("Sort notes\n\nOnly by name.", document.read_text())

        del self.env["FORGE_TOKEN"]
        self.rejects("new", "--issue", issue, cause="needs ${FORGE_TOKEN}", hint="secrets.env")
        self.configure_hosts({})
        self.rejects("new", "--issue", issue, cause="cannot tell which forge", hint='"hosts"')
        # A repository may name its forge, but that sends it no token.
        (self.repo / "bottega.json").write_text('{"forge": "gitea"}')
        self.env["GITEA_TOKEN"] = self.token
        self.rejects("new", "--issue", issue, cause=f"no token is tied to {self.server.host}", hint='"hosts"')


class Feedback(Tasks):
    def test_each_point_costs_one_round_and_none_is_lost(self):
        self.done()
        self.rejects("resume", self.task, "--from-pr", cause="no open pull request", hint="bottega pr")
        self.bottega("pr", self.task)
        number = self.json("pulls")[0]["number"]
        self.assertIn(NOTHING_NEW, self.from_pr().stdout)

        self.forge.resolve(number, self.forge.review(number, lines=[("list.txt", 1, "Settled.")]))
        self.forge.review(number, lines=[("list.txt", 1, "Why milk?")])
        self.forge.comment(number, "Is it sorted?")
        self.stops("budget-reached", "resume", "--from-pr", "--budget", "0.01")
        self.bottega("pr", self.task)
        self.bottega("resume", self.task)
        self.assertIn("Why milk?", self.prompt("implementer", 2))
        self.assertIn("Is it sorted?", self.prompt("implementer", 2))
        self.assertNotIn("Settled.", self.prompt("implementer", 2))

        # That round changed nothing, and the thread is still open.
        for _ in range(2):
            self.assertIn("all taken in before", self.from_pr().stderr)
            self.bottega("pr", self.task)
        self.assertEqual(self.rounds(), 2)
        self.from_pr("--note", "Say why in the file.")
        self.assertIn("Why milk?", self.prompt("implementer", 3))
        self.assertNotIn("Is it sorted?", self.prompt("implementer", 3))

    def test_pushed_commits_are_reviewed_and_their_conflicts_go_to_the_implementer(self):
        self.proposed()
        self.forge.push("main", {"base.txt": "Base.\n"})
        self.forge.call("POST", f"pulls/{self.number}/update", by=COLLEAGUE)
        self.forge.push(self.branch, {"theirs.txt": "Theirs.\n"})
        self.from_pr()
        self.assertEqual(self.roles()[4:], ["reviewer", "judge"])
        changed = self.bottega("diff", self.task).stdout
        self.assertIn("theirs.txt", changed)
        self.assertNotIn("base.txt", changed)

        self.forge.push(self.branch, {"list.txt": "tea\n"})
        (self.worktree / "list.txt").write_text("coffee\n")
        self.turns(implementer="printf 'tea\\ncoffee\\n' > list.txt; echo Both.")
        self.from_pr()
        self.assertRegex(self.prompt("implementer", 2), r"(?s)with conflicts.*list\.txt")
        self.bottega("pr", self.task)
        self.assertEqual(self.git("show", f"{self.branch}:list.txt", cwd=self.origin), "tea\ncoffee")
        # The base has not moved since run 5, but going back there would drop their tea.
        self.rejects("rewind", self.task, 5, cause="commits were merged in after run 5", hint="restore")

        self.forge.push(self.branch, {"logo.bin": "theirs\0"})
        (self.worktree / "logo.bin").write_text("ours\0")
        self.stops("budget-reached", "resume", "--from-pr", "--budget", "0.01")
        self.rejects("pr", self.task, cause="nobody has resolved the conflicts in logo.bin", hint="bottega resume")


class Forks(Tasks):
    account = STRANGER

    def test_someone_without_access_works_from_a_fork(self):
        fork = self.forge.fork(STRANGER)
        self.origin = fork.directory
        self.git("remote", "rename", "origin", "upstream")
        self.git("remote", "add", "mine", fork.url)
        self.git("config", "bottega.baseRemote", "upstream")
        self.git("config", "bottega.pushRemote", "mine")
        self.forge.push("main", {"newer.txt": "Only upstream.\n"})
        self.turns(implementer=[IMPLEMENT, "echo bread >> list.txt; echo Added."])
        self.start_from(self.forge.issue("List notes"))
        self.bottega("pr", self.task, "--draft")

        [pull] = self.json("pulls")
        self.assertEqual((pull["title"], pull["draft"]), ("List notes", True))
        seen = self.forge.pull(pull["number"])
        self.assertEqual((seen["head"]["repo"]["full_name"], seen["base"]["repo"]["full_name"]),
                         (fork.name, self.forge.name))
        self.assertEqual(self.git("branch", "--list", self.branch, cwd=self.forge.directory), "")

        self.forge.status(fork.push(self.branch, {"web.txt": "By hand.\n"}, by=STRANGER), "lint", "error", "Too short")
        self.forge.review(pull["number"], body="Add bread.", by=OWNER)
        self.from_pr()
        self.assertIn("Add bread.", self.prompt("implementer", 2))
        self.assertIn("Too short", self.prompt("implementer", 2))
        self.assertEqual(self.bottega("pr", self.task).stdout, f"pr exists: {pull['url']}\n")
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt", "newer.txt", "web.txt"])
        self.assertEqual(self.forge.pull(pull["number"])["head"]["sha"], self.git("rev-parse", self.branch))


class Daily(Tasks):
    def test_a_task_for_each_open_issue_with_the_label_that_has_none(self):
        label = self.forge.call("POST", "labels", {"name": "good first", "color": "#00aabb"})["id"]
        issues = [self.forge.issue(title) for title in ("List notes", "Sort notes", "Drop notes", "Sell notes")]
        for issue in issues[:3]:
            self.forge.call("POST", f"issues/{issue}/labels", {"labels": [label]})
        self.forge.call("PATCH", f"issues/{issues[2]}", {"state": "closed"})
        self.bottega("new", "--issue", issues[1])
        queue = ("go", "--later", "--label", "good first", "--quick", "--pr")
        self.assertEqual([task["title"] for task in self.json(*queue)], ["List notes"])
        self.assertEqual(self.json(*queue), [])
        self.bottega("run", "--all", code=4)
        self.assertIn(f"Closes #{issues[0]}", self.json("pulls")[0]["body"])

    def test_review_of_a_pull_request_from_a_fork(self):
        fork = self.forge.fork(COLLEAGUE)
        tip = fork.push("theirs", {"theirs.txt": "by hand\n"}, start=self.trunk)
        pull = {"head": f"{COLLEAGUE}:theirs", "base": self.trunk, "title": "Add theirs", "body": "It was missing."}
        number = self.forge.call("POST", "pulls", pull, COLLEAGUE)["number"]
        self.assertIn("theirs is ready", self.bottega("review", "--pr", number).stdout)
        self.assertRegex(self.prompt("reviewer"), "(?s)theirs.txt.*It was missing")
        self.assertEqual(self.forge.pull(number)["head"]["sha"], tip)

    def test_a_merge_closes_the_issue_in_the_request_and_not_the_one_in_the_agents_words(self):
        yours, other = (self.forge.issue(title, "Please.") for title in ("Yours", "Other"))
        self.turns(implementer=f"{IMPLEMENT}; echo 'This does not fix #{other}.'")
        self.bottega("go", f"List notes\n\nFixes #{yours}.", "--quick", "--pr")
        [pull] = self.json("pulls")
        self.forge.merge(pull["number"])
        self.wait_until(lambda: self.forge.call("GET", f"issues/{yours}")["state"] == "closed", "the issue to close")
        self.assertEqual(self.forge.call("GET", f"issues/{other}")["state"], "open")

    def test_review_of_a_strangers_pull_request_needs_trust(self):
        self.forge.fork(STRANGER).push("theirs", {"theirs.txt": "by hand\n"}, start=self.trunk, by=STRANGER)
        pull = {"head": f"{STRANGER}:theirs", "base": self.trunk, "title": "Add theirs"}
        number = self.forge.call("POST", "pulls", pull, STRANGER)["number"]
        self.rejects("review", "--pr", number, cause="not a collaborator", hint="--trust")
