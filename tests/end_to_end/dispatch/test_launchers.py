"""Launchers that users write, and what a failed one means to each process."""
from support.sandbox import Sandbox, write_script
from support.story import ONE_SCENARIO, RED, Story


class OwnLauncher(Sandbox):
    def launcher(self, script):
        self.file = self.config.parent / "launchers/own"
        write_script(self.file, f'[ -z "$BOTTEGA_LAUNCHER_CHECK" ] || exit 0\n{script}')


class Tasks(OwnLauncher):
    def test_any_command_in_front_will_do_whatever_it_prints(self):
        self.launcher('printf "Welcome.\\nNo line feed"; echo waiting >&2; export SEEN=through; "$@"; echo Bye.')
        self.configure(launcher="own")
        self.turns(planner='echo "## Questions for you"; echo "1. $SEEN?"')
        self.new()
        self.assertIn("waiting", self.bottega("plan", self.task, code=None).stderr)
        self.assertIn("through?", self.document.read_text())
        self.assertNotIn("Welcome", (self.task_dir / "runs/001-planner/events.jsonl").read_text())

    def test_one_that_is_unknown_or_cannot_be_run_is_refused(self):
        self.new()
        for name in ("sandbx", "../launchers/sandbox"):
            self.configure(launcher=name)
            self.rejects("plan", self.task, cause=f'no launcher "{name}"', hint="sandbox, slurm")
        self.launcher('exec "$@"')
        self.file.chmod(0o644)
        self.configure(launcher="own")
        self.rejects("plan", self.task, cause="not executable", hint="chmod +x")
        self.file.chmod(0o755)
        for script in (b'#!/bin/sh\r\nexec "$@"\r\n', b'\xef\xbb\xbf#!/bin/sh\nexec "$@"\n'):
            self.file.write_bytes(script)
            self.rejects("plan", self.task, cause="Windows line ends or a byte-order mark", hint="save it without")

    def test_one_that_exits_0_and_runs_nothing_proves_nothing(self):
        self.launcher("exit 0")
        self.commit({"bottega.json": {"test_cmd": "false", "test_launcher": "own"}})
        self.approved()
        self.assertIn("did not start the job", self.stops("launcher-failed").stderr)

    def test_a_job_that_cannot_start_at_the_far_end_is_the_launchers_failure(self):
        self.launcher('here=$PWD; cd /; mv "$here" "$here.away"; "$@"; mv "$here.away" "$here"')
        self.commit({"bottega.json": {"test_cmd": "true", "test_launcher": "own"}})
        self.approved()
        self.assertRegex(self.stops("launcher-failed").stderr, "did not start the job on .*No such file")

    def test_one_that_falls_silent_has_lost_the_job(self):
        self.launcher('"$@" | { head -n 2; cat > /dev/null; }')
        self.configure(launcher="own", idle_timeout=1)
        self.turns(planner="sleep 60")
        self.new()
        self.assertIn("job-lost", self.bottega("plan", self.task, code=3).stderr)


class Stories(Story, OwnLauncher):
    def setUp(self):
        super().setUp()
        self.write_features(ONE_SCENARIO)
        self.launcher('[ ! -e "$STAGE/down" ] && "$@" && [ ! -e "$STAGE/lost" ]')
        self.commit({"bottega.json": {**self.settings(), "test_launcher": "own"}})

    def test_a_test_run_that_never_began_is_no_red_and_the_next_run_goes_on(self):
        self.turns(red=f'touch "$STAGE/down"; {RED}')
        self.spec_approved()
        self.assertIn("stopped: launcher-failed", self.atdd("run", code=3).stderr)
        self.assertEqual(self.roles()[-1], "red")
        (self.stage / "down").unlink()
        self.atdd("run")
        self.assertEqual(self.roles().count("red"), 1)

    def test_a_lost_test_run_is_no_red_but_an_escalation(self):
        self.turns(red=f'touch "$STAGE/lost"; {RED}')
        self.spec_approved()
        self.assertRegex(self.atdd("run", code=3).stderr, "escalated at red.*job-lost")
        self.assertEqual(self.roles()[-1], "red")
        self.assertEqual(self.roles().count("red"), 1)
