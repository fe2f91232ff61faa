"""A value that a profile refers to is masked wherever bottega keeps or shows what was printed."""
from support.sandbox import IMPLEMENT, PLAN, Sandbox, say

HEAD, TAIL = "dummy-head", "dummy-tail"


class Masking(Sandbox):
    def setUp(self):
        super().setUp()
        self.configure(env={"KEY": "${MY_KEY}"})
        self.env["MY_KEY"] = f"{HEAD}-{TAIL}"

    def assert_masked(self, *names, shown=""):
        """Each named file holds a mask, and nothing holds either half of the secret."""
        kept = {str(file): file.read_text(errors="replace") for file in self.task_dir.rglob("*") if file.is_file()}
        for name in names:
            self.assertIn("[masked]", kept[str(self.task_dir / name)], name)
        kept["the terminal"] = shown
        self.assertEqual([name for name, text in kept.items() if HEAD in text or TAIL in text], [])

    def everything_prints_it(self):
        self.commit({"bottega.json": {"test_cmd": 'printf "%s\\n" "$MY_KEY"'}})
        print_it = 'printf "%s\\n" "$KEY"'
        self.turns(planner=f"{say(PLAN)}; {print_it}",
                   implementer=f'{print_it} | tee "$BOTTEGA_RUN_DIR/scratch/note" >&2; {IMPLEMENT}',
                   reviewer=f'signal ready "$KEY"; {print_it}', judge=f'signal needs-work "$KEY"; {print_it}')
        self.approved()
        stopped = self.stops("judge-needs-work")
        self.bottega("pr", self.task)
        body = self.json("pulls")[0]["body"]
        self.assertIn("[masked]", body)
        reviewers = [f"runs/003-reviewer/{name}"
                     for name in ("prompt.md", "output.md", "events.jsonl", "signal.json", "signal.log", "run.json")]
        implementers = [f"runs/002-implementer/{name}" for name in ("stderr.log", "tests.log", "scratch/note")]
        self.assert_masked("task.md", "journal.jsonl", "pr-body.md", *reviewers, *implementers,
                           shown=stopped.stdout + stopped.stderr + body + self.prompt("judge"))

    def test_in_every_record(self):
        self.everything_prints_it()

    def test_when_json_has_to_escape_it(self):
        self.env["MY_KEY"] = f'{HEAD}"\\/{TAIL}'
        self.everything_prints_it()

    def test_when_it_arrives_in_two_writes(self):
        halves = f"printf {HEAD}; sleep 0.2; echo -{TAIL}"
        (self.stage / "halves").write_text(halves)
        self.commit({"bottega.json": {"test_cmd": 'sh "$STAGE/halves"'}})
        self.turns(implementer=f"({halves}) >&2; ({halves}) >&3; {IMPLEMENT}")
        self.done()
        self.assert_masked(*(f"runs/002-implementer/{name}" for name in ("stderr.log", "events.jsonl", "tests.log")))

    def test_in_a_failure_and_in_the_debug_log(self):
        event = '{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}\\n'
        self.turns(implementer=f"""printf '{event}' "$KEY" >&3; echo "bad key $KEY" >&2; exit 1""")
        self.approved()
        stderr = self.stops("dispatch-failed").stderr
        self.assertIn("bad key [masked]", stderr)
        self.assert_masked("debug.log", "state.json", "runs/002-implementer/error.json", shown=stderr)

    def test_in_scratch_files_that_the_agent_locked(self):
        self.turns(implementer=f"""(cd "$BOTTEGA_RUN_DIR/scratch"; mkdir cache; echo "$KEY" | tee cache/key > shut
chmod 0 shut; chmod 500 cache); {IMPLEMENT}""")
        self.done()
        self.assert_masked("runs/002-implementer/scratch/shut", "runs/002-implementer/scratch/cache/key")
