"""Text as people, editors and models really write it."""
import json
import re

from support.sandbox import IMPLEMENT, PLAN, Sandbox, say

BOM = "\ufeff"


def as_on_windows(text):
    return (BOM + text.replace("\n", "\r\n")).encode()


class Titles(Sandbox):
    def test_any_title_gets_an_id_and_a_branch_of_its_own(self):
        slugs = {"メモを一覧にする": "task", "Список заметок": "task", "قائمة الملاحظات": "task", "🎉🚀": "task",
                 "Créer l’été à Straße": "creer-l-ete-a-strasse", "../a..b @{u} ~^:?*.lock": "a-b-u-lock",
                 "`id` $(id) {{id}}": "id-id-id", "word " * 150 + "end": "-".join(["word"] * 9)}
        branches = set()
        for title, slug in slugs.items():
            self.new(title=title)
            self.assertRegex(self.task, rf"^\d{{8}}-\d{{4}}-{slug}(-\d)?$")
            self.assertEqual(self.show()["title"], title)
            branches.add(self.git("branch", "--show-current", cwd=self.worktree))
        self.assertEqual(len(branches), len(slugs))
        self.assertTrue(any(branch.endswith("-task-2") for branch in branches), branches)

    def test_one_title_twice_gives_two_pull_requests(self):
        title = "#1 修正 👩‍💻"
        branches = []
        for _ in range(2):
            self.new(title=title)
            branches.append(self.branch)
            for verb in ("plan", "approve", "run", "pr"):
                self.bottega(verb, self.task)
            self.assertEqual(self.git("log", "-1", "--format=%s", self.branch, cwd=self.origin), title)
        self.assertEqual([(pull["head"], pull["title"]) for pull in self.json("pulls")],
                         [(branch, title) for branch in branches])
        self.assertNotEqual(*branches)


class SavedFiles(Sandbox):
    def test_a_document_keeps_its_line_ends_and_its_mark(self):
        self.approved()
        self.document.write_bytes(as_on_windows(self.document.read_text()))
        self.bottega("run", self.task)
        self.bottega("pr", self.task)
        saved = self.document.read_bytes()
        self.assertIn(b"- [x] [T1] Add the list\r\n", saved)
        self.assertEqual(saved, as_on_windows(self.document.read_text(encoding="utf-8-sig")))
        self.assertNotRegex(self.json("pulls")[0]["body"], f"[\r{BOM}]")

    def test_settings_secrets_and_a_request_from_windows(self):
        self.configure(env={"TOKEN": "${MY_KEY}"})
        self.config.write_bytes(as_on_windows(json.dumps(json.loads(self.config.read_text()), indent="\t")))
        secrets = self.config.with_name("secrets.env")
        secrets.write_bytes(as_on_windows("MY_KEY=dummy-value-1\nOTHER='x'\n"))
        secrets.chmod(0o600)
        (self.repo / "bottega.json").write_bytes(as_on_windows('{\n  "test_cmd": "test -f list.txt"\n}\n'))
        (self.root / "request.md").write_bytes(as_on_windows("List notes\n\nAll of them.\n"))
        self.turns(implementer=f'printf %s "$TOKEN" > "$STAGE/token"; {IMPLEMENT}')
        self.bottega("go", "--request-file", self.root / "request.md", "--yes", "--pr")
        self.assertEqual((self.stage / "token").read_bytes(), b"dummy-value-1")
        [pull] = self.json("pulls")
        self.assertEqual(pull["title"], "List notes")
        self.assertIn("test -f list.txt", pull["body"])

    def test_another_encoding_is_refused_by_name_and_left_alone(self):
        self.planned()
        text = self.document.read_text() + "Café.\n"
        for encoding in ("utf-16", "cp1252"):
            self.document.write_bytes(text.encode(encoding))
            self.rejects("approve", self.task, cause="task.md is not UTF-8 text", hint="UTF-8 encoding")

    def test_an_item_with_a_no_break_space_is_not_passed_over(self):
        self.planned()
        text = self.document.read_text()
        for item in ("-\u00a0[ ] Try", "- [ ]\u00a0Try"):
            self.document.write_text(text.replace("- [ ] Try", item))
            self.rejects("approve", self.task, cause="no-break space", hint="task.md")

    def test_an_empty_settings_file_is_called_empty(self):
        (self.repo / "bottega.json").write_bytes(as_on_windows("\n"))
        self.rejects("go", "List notes", cause="bottega.json is empty", hint="delete it")

    def test_other_bullets_and_headings_are_understood(self):
        self.planned()
        self.edit_document("- [ ] Add the list\n- [ ] Try it",
                           "* [ ] Star\n\t+ [ ] Nested\n\n1. [ ] Number\n2) [X] Done\n\n```\n- [ ] Text\n```")
        self.edit_document("## To-Do List", "## TODO list:")
        self.edit_document("## Overview", "OVERVIEW\n--------")
        self.edit_document("### Manual QA", "### manual qa ###")
        for verb in ("approve", "run", "pr"):
            self.bottega(verb, self.task)
        self.assertIn("* [x] [T1] Star\n\t+ [x] [T2] Nested\n\n1. [x] [T3] Number\n2) [X] [T4] Done\n\n```\n- [ ] Text",
                      self.document.read_text())
        self.assertIn("Notes can be listed.", self.json("pulls")[0]["body"])


class Words(Sandbox):
    def test_markdown_in_the_request_stays_the_request(self):
        request = "# Bug\n\n## To-Do List\n\n- [ ] Mine\n\n## Verdict\n\n{{title}} <!-- open\n\n```sh\nnever closed"
        self.new(request=request)
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, self.task)
        self.assertIn(request, self.document.read_text())
        self.assertIn(request, self.prompt("implementer"))
        self.assertEqual(re.findall(r"\[T\d\] (.*)", self.document.read_text()), ["Add the list", "Try it"])
        self.assertIn("## Verdict\n\nMerge.", self.json("pulls")[0]["body"])

    def test_an_agents_bad_bytes_and_escapes_reach_no_terminal_or_document(self):
        noise = r"$(printf 'caf\351 \033[31mred\033[0m \033]0;title\007 end')"
        self.turns(planner=f'{say(PLAN)}; echo "{noise}"',
                   reviewer=[f'signal blocked "{noise}"; echo "{noise}"', f'signal ready "{noise}"; echo "{noise}"'])
        self.approved()
        commands = [self.stops("blocked"), self.bottega("show", self.task), self.bottega("resume", self.task),
                    self.bottega("pr", self.task)]
        body = self.json("pulls")[0]["body"]
        for text in (self.document.read_text(), body, *(done.stdout + done.stderr for done in commands)):
            self.assertNotRegex(text, "[\x1b\x07]")
        self.assertIn("caf\ufffd red", body)
        self.assertIn("caf\ufffd red", commands[1].stdout)

    def test_a_review_that_talks_about_rate_limits_is_a_review(self):
        review = "API Error: 429 rate_limit_error. You've hit your usage limit, resets 3pm: the client handles this."
        self.turns(reviewer=f"signal ready 'rate limit reached is handled'; {say(review)}; {say(review)} >&2")
        self.done()
        self.assertEqual(self.show()["phase"], "done")
        self.assertIn(review, self.document.read_text())
