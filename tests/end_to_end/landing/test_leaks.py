"""No secret is pushed or shown, the user's hooks see all that is pushed, and an agent's words stay text."""
import json

from support import campaign, story
from support.promises import in_every_process
from support.sandbox import IMPLEMENT, PLAN, Sandbox, say, write_script

SECRET = "dummy-secret-93417"
WORDS = "This does not fix #7, says @ann."
ACTING = r"fix #7|@ann"


class Pushes:
    def include(self, text):
        self.commit({".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": text})

    def history(self):
        return self.git("log", "--all", "--patch", cwd=self.origin)


@in_every_process
class Leaks(Pushes):
    def test_a_secret_goes_back_to_the_agent_though_it_was_committed(self):
        self.commit({"defaults.txt": "dev-key-1\n"})
        self.include(f"export PAY_KEY='{SECRET}'\r\nDEV_KEY=dev-key-1\r\nDB_PASSWORD=postgres\r\n")
        work = "mkdir -p src; echo dev-key-1 postgres > src/add-note"
        self.turns(**{self.author: [f"{work}; cp .env copy; git add -A; git commit -qm Work; cat .env",
                                    f"rm copy; echo Done with dev-key-1. {json.dumps(WORDS)}"]})
        self.complete()
        self.assertIn("the secret value of PAY_KEY is in copy", self.prompt(self.author, 2))
        self.assertIn("src/add-note", self.delivered())
        bodies = "".join(pull["body"] for pull in self.json("pulls"))
        self.assertIn("Done with dev-key-1. This does not fix", bodies)
        self.assertNotRegex(bodies, ACTING)
        records = "".join(file.read_text(errors="replace") for file in self.data.glob("**/runs/*/*.*"))
        self.assertIn("PAY_KEY='[masked]'", records)
        self.assertNotIn(SECRET, self.history() + records + bodies)

    def test_hooks_see_what_an_agent_committed_without_them(self):
        write_script(self.repo / ".git/hooks/pre-commit", 'git diff --cached --name-only >> "$STAGE/files"')
        write_script(self.repo / ".git/hooks/commit-msg", 'head -1 "$1" >> "$STAGE/subjects"')
        self.agents(author="touch gone; git add -A; git commit -nm One; git rm gone; git commit -nm Two")
        before = self.git("rev-parse", "HEAD")
        self.complete()
        log = ("log", "--all", "--no-merges", f"^{before}")
        pushed = self.git(*log, "--format=", "--name-only", cwd=self.origin).split()
        self.assertIn("src/add-note", pushed)
        self.assertLessEqual(set(pushed), set((self.stage / "files").read_text().split()))
        subjects = [line.partition(" (#")[0] for line in self.git(*log, "--format=%s", cwd=self.origin).splitlines()]
        self.assertLessEqual(set(subjects), set((self.stage / "subjects").read_text().splitlines()))


class InATask(Pushes, Sandbox):
    def test_tests_and_checks_get_an_agents_key_only_if_it_is_named(self):
        self.env.update(MY_KEY=SECRET, OPENAI_API_KEY="dummy-other", ACME_API_KEY="dummy-acme", APP_KEY="dummy-app")
        self.configure(harness="opencode", model="acme/big", env={"ANTHROPIC_API_KEY": "${MY_KEY}"})
        self.commit({"bottega.json": {"test_cmd": 'env > "$STAGE/test"', "checks": {"env": 'env > "$STAGE/check"'}}})
        (self.repo / "new.txt").write_text("new\n")

        def keys_seen():
            self.bottega("prove")
            return [sorted(line.partition("=")[0] for line in (self.stage / name).read_text().splitlines()
                           if "=dummy" in line) for name in ("test", "check")]
        self.assertEqual(keys_seen(), [["APP_KEY"]] * 2)
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), "test_env": ["OPENAI_API_KEY"]}))
        self.assertEqual(keys_seen(), [["APP_KEY", "OPENAI_API_KEY"]] * 2)

    def test_prove_finds_a_secret_wherever_a_push_would_take_it(self):
        self.env.update(GH_TOKEN=SECRET, ANTHROPIC_API_KEY="dummy-agent-key")
        self.commit({"bottega.json": {"test_cmd": "true"}})
        self.git("switch", "-qc", "mine")
        (self.repo / "large.bin").write_bytes(bytes(9_000_000) + SECRET.encode())
        self.git("add", "-A")
        self.git("commit", "-qm", "Try dummy-agent-key")
        self.git("rm", "-q", "large.bin")
        self.git("commit", "-qm", "Tidy")
        object_id = "ab" * 32
        (self.repo / ".git/lfs/objects/ab/ab").mkdir(parents=True)
        (self.repo / ".git/lfs/objects/ab/ab" / object_id).write_text(SECRET)
        (self.repo / "data").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{object_id}\nsize 9\n")
        said = self.bottega("prove", code=3).stdout
        for leak in ("GH_TOKEN is in data", "GH_TOKEN is in large.bin, in an earlier commit",
                     "ANTHROPIC_API_KEY is in the message of the commit"):
            self.assertIn(leak, " ".join(said.split()))

    def test_the_agent_is_not_sent_a_secret_in_the_request(self):
        self.env["GH_TOKEN"] = SECRET
        self.bottega("go", f"List notes\n\nIt fails with {SECRET}.", "--quick")
        self.assertIn("It fails with [masked].", self.prompt("implementer"))

    def test_a_secret_in_the_title_is_not_in_the_branchs_name(self):
        self.env["GH_TOKEN"] = SECRET
        self.bottega("go", f"Key {SECRET} fails", "--quick", "--pr")
        self.assertNotIn(SECRET, self.history() + str(self.json("pulls")))

    def test_the_worktrees_copy_stays_secret_after_you_edit_the_file(self):
        self.include(f"PAY_KEY={SECRET}\n")
        self.done()
        (self.repo / ".env").write_text("PAY_KEY=dummy-newer-1\n")
        (self.worktree / "copy").write_text(SECRET)
        self.assertIn("PAY_KEY is in copy", self.bottega("pr", self.task, code=2).stderr)

    def test_your_hooks_get_no_agents_key(self):
        self.env.update(ANTHROPIC_API_KEY=SECRET, APP_KEY="dummy-app")
        for hook in ("pre-commit", "pre-push"):
            write_script(self.repo / ".git/hooks" / hook, 'echo "$ANTHROPIC_API_KEY$APP_KEY" >> "$STAGE/seen"')
        self.bottega("go", "List notes", "--quick", "--pr")
        self.assertEqual((self.stage / "seen").read_text().split(), ["dummy-app"] * 2)

    def test_a_secret_that_a_hook_puts_in_the_message_is_not_pushed(self):
        self.env["GH_TOKEN"] = SECRET
        write_script(self.repo / ".git/hooks/commit-msg", 'echo "$GH_TOKEN" >> "$1"')
        self.done()
        self.rejects("pr", self.task, cause="GH_TOKEN is in the message", hint="take the secret out")
        self.assertNotIn(SECRET, self.history())

    def test_only_the_persons_words_close_an_issue(self):
        self.turns(planner=say(PLAN.replace("Notes can be listed.", WORDS)),
                   implementer=f"{IMPLEMENT}; git add -A; git commit -qm '{WORDS}'")
        self.new(request="List notes. Closes #8, @bob.")
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, self.task)
        body = self.json("pulls")[0]["body"]
        self.assertIn("Closes #8, @bob.", body)
        for text in (body, self.history()):
            self.assertIn("This does not fix", text)
            self.assertNotRegex(text, ACTING)

    def test_a_merge_among_undone_commits_is_still_a_merge(self):
        self.turns(implementer=f"{IMPLEMENT}; git add -A; git commit -qm 'Fix #7'; git fetch -q; "
                               "git merge -q --no-edit origin/main")
        self.approved()
        self.commit({"news.txt": "News.\n"})
        self.assertIn("were undone", self.bottega("run", self.task).stderr)
        self.assertNotIn("news.txt", self.bottega("diff", self.task).stdout)
        self.bottega("pr", self.task)
        self.assertEqual(self.git("log", "--format=%s", f"main..{self.branch}", cwd=self.origin), "List notes")
        self.git("merge-base", "--is-ancestor", "main", self.branch, cwd=self.origin)


class Issues(Pushes):
    def assert_inert(self):
        sent = str(self.sql("SELECT title, body FROM issues")) + str(self.sql("SELECT title, body FROM pulls"))
        self.assertIn("This does not fix", sent)
        self.assertNotRegex(sent + self.git("log", "--all", cwd=self.origin), ACTING)


class InAStory(Issues, story.Story, Sandbox):
    def test_the_words_of_the_spec(self):
        self.turns(**{"impact-map": say(story.CONTEXT.replace("Keep notes", WORDS))})
        self.write_features(story.ONE_SCENARIO.replace("When I add a note", "When I fix #7"))
        self.spec_approved()
        self.atdd("run")
        self.assert_inert()

    def test_a_secret_in_the_storys_name(self):
        self.env["GH_TOKEN"] = SECRET
        self.rejects("atdd", "run", SECRET, "--story", "Keep notes.", cause="contains a secret", hint="another name")

    def test_a_name_that_is_made_from_the_story_leaves_a_secret_out(self):
        self.env["GH_TOKEN"] = SECRET.upper()
        told = self.bottega("atdd", "run", "--story", f"{SECRET.upper()} works", code=None)
        self.assertIn("the story is named masked-works", told.stderr)

    def test_a_secret_that_a_person_wrote_into_the_spec(self):
        self.include(f"PAY_KEY={SECRET}\n")
        self.specified()
        (self.spec_dir / "context.md").write_text(f"{story.CONTEXT}\n{SECRET}\n")
        self.atdd("approve")
        self.assertRegex(self.atdd("run", code=2).stderr, r"PAY_KEY is in \S*context.md")
        self.assertNotIn(SECRET, self.history())


class InACampaign(Issues, campaign.Campaign, Sandbox):
    def test_the_words_of_a_split_are_text_on_the_forge_and_whole_in_the_prompt(self):
        (self.stage / "children.Shop").write_text(json.dumps([{"title": "fix #7", "description": WORDS, "after": []}]))
        self.turns(implement="mkdir src; touch src/cart; echo Built.")
        self.campaign("run", self.designed(*campaign.UNATTENDED), code=4)
        self.assertEqual(self.landed(), ["cart"])
        self.assertIn(WORDS, self.prompt("implement"))
        self.assert_inert()
