"""The run that decides is a clean one, made for this work."""
from support.promises import in_every_process
from support.proving import Proving
from support.sandbox import READY, Sandbox, until
from support.story import SUITE

GENERATES = {".gitignore": "made\n", "rate": "10\n"}


@in_every_process
class Reuse:
    def setUp(self):
        super().setUp()
        self.commit(GENERATES)

    def test_what_setup_made_for_the_base_lets_nothing_through(self):
        self.change_settings(setup_cmd="cp rate made", test_cmd=f"grep -qx 10 made && {SUITE}")
        self.agents(author="echo 15 > rate")
        self.turns(**{"apply-pr-feedback": "echo No idea."})
        self.begin()
        self.assertIn("failed (exit 1)", self.try_to_deliver())
        self.assertEqual([pull for pull in self.json("pulls") if not pull["draft"]], [])

    def test_a_loosened_test_does_not_pass_on_what_setup_made_for_the_base(self):
        self.commit({"tests/rate.sh": "grep -q -x 10 made\n"})
        self.change_settings(setup_cmd="cp rate made", test_cmd=SUITE)
        self.agents(author="echo 15 > rate; echo 'grep -q -x 1. made' > tests/rate.sh")
        self.turns(**{"apply-pr-feedback": "echo No idea."})
        self.begin()
        self.assertIn("finding tests/rate.sh", self.try_to_deliver())
        self.assertEqual([pull for pull in self.json("pulls") if not pull["draft"]], [])

    def test_the_clean_run_goes_beside_the_reviewer(self):
        self.change_settings(setup_cmd='[ ! -e src/add-note ] || { touch "$STAGE/clean"; %s; }' % until("reviewing"))
        self.agents(reviewer=f'touch "$STAGE/reviewing"; {until("clean")}')
        self.assertIn("testing in a clean checkout", self.complete())


class Tasks(Sandbox):
    def test_stale_state_costs_no_round(self):
        self.commit({**GENERATES, "bottega.json": {"setup_cmd": "cp rate made", "test_cmd": "cmp rate made"}})
        self.turns(implementer="echo 15 > rate; echo Done.")
        self.assertNotIn("flaky", self.done().stderr)
        self.assertEqual(self.show()["round"], 1)

    def test_a_pass_of_other_work_does_not_decide(self):
        self.commit({"bottega.json": {"test_cmd": 'test ! -e list.txt -o ! -e "$STAGE/broken"'}})
        self.done()
        (self.stage / "broken").touch()
        self.approved("--rounds", "1")
        self.stops("cap-reached")

    def test_setup_gets_no_token_for_work_under_review(self):
        self.env["GITHUB_TOKEN"] = "dummy-token"
        notes = '[ ! -e theirs ] || echo "${GITHUB_TOKEN:-none}" >> "$STAGE/tokens"'
        self.commit({"bottega.json": {"setup_cmd": notes, "test_cmd": "true"}})
        self.git("switch", "-qc", "theirs")
        self.commit({"theirs": ""})
        self.git("switch", "-q", "main")
        self.turns(reviewer=READY)
        self.bottega("review", "theirs")
        self.assertEqual(set((self.stage / "tokens").read_text().split()), {"none"})


class Checkouts(Proving):
    def suite(self, command, **settings):
        self.commit({"bottega.json": {"test_cmd": command, **settings}})
        self.edit("touch more")

    def test_it_has_the_repositorys_name_and_its_neighbours(self):
        (self.root / "notes-worktrees/library").mkdir(parents=True)
        self.suite('test "${PWD##*/}" = notes -a -d ../library')
        self.prove(code=0)

    def test_nothing_that_a_run_did_to_its_files_is_left(self):
        self.suite('test "$(stat -c %a README.md)" != 400 -a ! -e empty && chmod 400 README.md && mkdir empty',
                   setup_cmd="true")
        self.prove(code=0)

    def test_what_setup_writes_into_a_tracked_file_is_tested(self):
        self.commit({"rate": "10\n", "generated": "10\n"})
        self.suite("grep -qx 10 generated", setup_cmd="cp rate generated")
        self.edit("echo 15 > rate")
        self.assertIn("failed (exit 1)", self.refusal())

    def test_a_sparse_clone_is_tested_whole(self):
        self.commit({"far/test.sh": "test ! -e more\n"})
        self.suite("[ ! -e far ] || sh far/test.sh")
        self.git("sparse-checkout", "set", "near")
        self.assertIn("failed (exit 1)", self.refusal())

    def test_the_base_and_the_work_run_side_by_side(self):
        self.suite(f'touch "$STAGE/$(ls more || echo base)"; {until("more")}; {until("base")}', test_timeout=20)
        self.assertEqual(self.prove(code=0)["floors"][0]["label"], "passed")

    def test_suites_that_have_collided_take_turns_in_later_commands(self):
        self.suite("""mkdir "$STAGE/port" || { touch "$STAGE/clashed"; exit 1; }
            for i in $(seq 10); do [ -e "$STAGE/clashed" ] || sleep 0.1; done; rmdir "$STAGE/port" """)
        self.prove(code=0)
        (self.stage / "clashed").unlink()
        self.env["ANOTHER"] = "terminal"
        self.prove(code=0)
        self.assertFalse((self.stage / "clashed").exists())

    def test_a_service_that_setup_started_is_said_to_have_ended(self):
        self.suite("false", setup_cmd="sleep 60 &")
        self.assertRegex(self.refusal(), 'that process was ended.*"test_cmd"')
