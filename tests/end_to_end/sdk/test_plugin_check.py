"""`plugin check` passes the bundled plugins, and names each fault of a faulty one."""
import json
import shutil
import signal
import subprocess

from support.plugin_files import BUNDLED, copy_with_setting
from support.sandbox import TESTS, Sandbox

# A fault of plugins/faulty.c, the first check that it fails, and what that says.
FAULTS = [
    ("crashes-on-load", "table", "crashed with SIGSEGV"),
    ("crashes-on-close", "table", "crashed with SIGSEGV"),
    ("is-for-another-abi", "table", "built for ABI 2"),
    ("has-another-name", "table", "calls itself other"),
    ("does-not-open", "table", "faulty: no"),
    ("lacks-its-interface", "table", "gives no table"),
    ("offers-anything", "table", "cannot know"),
    ("has-a-null-member", "table", "null member"),
    ("changes-directory", "table", "working directory"),
    ("changes-environment", "table", "environment"),
    ("changes-a-handler", "table", "signal handler"),
    ("prints", "harness/probe", "wrote to stdout or stderr: debugging"),
    ("exits", "harness/probe", "ended the process, with exit code 0"),
    ("probe-is-not-json", "harness/probe", "is not JSON"),
    ("probe-has-no-version", "harness/probe", "no version"),
    ("error-is-silent", "harness/probe", "says why"),
    ("status-is-unknown", "harness/probe", "404"),
    ("missing-agent-is-a-fault", "harness/probe-without-agent", "BOTTEGA_UNAVAILABLE"),
    ("has-no-argv", "harness/begin-changes-nothing", "no argv"),
    ("writes-in-begin", "harness/begin-changes-nothing", "worktree/settings.json"),
    ("shows-a-secret", "harness/launch", "profile's env"),
    ("claims-no-edits", "harness/restrictions", '"no-edits"'),
    ("claims-no-edits-idly", "harness/restrictions", '"no-edits"'),
    ("claims-a-budget", "harness/restrictions", '"budget"'),
    ("misspells-a-claim", "harness/restrictions", '"no_push"'),
    ("refuses-unknown-keys", "harness/unknown-keys", "probe does not ignore"),
    ("reads-past-the-line", "harness/garbage-lines", "crashed with SIGSEGV"),
    ("aborts-on-a-huge-line", "harness/huge-lines", "crashed with SIGABRT"),
    ("keeps-every-line", "harness/bounded-memory", "holds 64 MiB"),
    ("fails-on-a-bad-exit", "harness/bad-exit", "belongs in the result"),
    ("invents-a-model", "harness/bad-exit", "a model"),
    ("invents-a-cost", "harness/bad-exit", "a cost"),
    ("believes-prose", "harness/prose-is-no-failure", '"rate-limit"'),
    ("shares-state", "harness/concurrent-sessions", "another session"),
    ("forge-knows-every-method", "forge/unknown-method", "BOTTEGA_UNSUPPORTED"),
    ("forge-merges-anything", "forge/bad-requests", "merge_pull"),
    ("forge-blames-itself", "forge/missing-repository", "BOTTEGA_FAILED"),
    ("forge-replies-badly", "forge/missing-repository", '"number" must be a whole number'),
    ("forge-shows-the-token", "forge/missing-repository", "repeats the token"),
    ("forge-refuses-unknown-keys", "forge/unknown-keys", "get_pull"),
    ("forge-needs-one-thread", "forge/concurrent-calls", "get_pull"),
]


def having(status, report):
    return {check["name"]: check["detail"] for check in report["checks"] if check["status"] == status}


class Checking(Sandbox):
    def check(self, file, *flags, code=0):
        report = self.json("plugin", "check", file, *flags, code=code)
        self.assertEqual(report["passed"], code == 0)
        return report

    def faulty(self, fault):
        return copy_with_setting("faulty", fault, self.root / "faulty.so")


class Bundled(Checking):
    def test_each_passes_every_check_with_its_recordings_and_no_agent(self):
        (self.bin / "claude").unlink()
        libraries = sorted(BUNDLED.glob("*.so"))
        self.assertLessEqual({"acp", "beads", "claude", "codex", "command", "gh", "local", "opencode"},
                             {file.stem for file in libraries})
        for library in libraries:
            with self.subTest(library.stem):
                streams = TESTS / "recordings" / library.stem
                flags = ["--streams", streams] if streams.is_dir() else []
                options = {"command": '{"argv": ["cat"]}', "acp": '{"agent": "copilot"}'}.get(library.stem)
                flags += ["--options", options] if options else []
                report = self.check(library, *flags)
                self.assertEqual(having("skipped", report), {})
                groups = {name.partition("/")[0] for name in having("passed", report)}
                offered = {id.removeprefix("bottega.").removesuffix("/1") for id in report["interfaces"]}
                self.assertEqual(groups - {"stream"}, {"exports", "table"} | offered)
                self.assertEqual({name for name in having("passed", report) if name.startswith("stream/")},
                                 {f"stream/{file.name}" for file in streams.glob("*.jsonl")})
        self.assertEqual(list((self.root / "tmp").iterdir()), [])

    def test_an_installed_agent_is_probed(self):
        shown = self.bottega("plugin", "check", "claude.so", cwd=BUNDLED).stdout
        self.assertRegex(shown, r"passed +harness/probe +agent version 2\.1\.358\n")
        self.assertRegex(shown, r"\nclaude: \d+ passed, 0 failed, 0 skipped\n$")

    def test_what_needs_options_is_skipped_without_them_and_fails_with_wrong_ones(self):
        self.assertIn("--options", having("skipped", self.check(BUNDLED / "command.so"))["harness/bad-exit"])
        report = self.check(BUNDLED / "command.so", "--options", '{"argv": 7}', code=2)
        self.assertIn('"argv" must be a list', having("failed", report)["harness/bad-exit"])
        report = self.check(BUNDLED / "claude.so", "--options", '{"colour": 1}', code=2)
        self.assertIn('"colour"', having("failed", report)["harness/probe"])


class Faults(Checking):
    def test_without_a_fault_it_passes(self):
        for setting in ("none", "forge"):
            self.assertEqual(having("skipped", self.check(self.faulty(setting))), {})

    def test_each_fault_is_found(self):
        for fault, check, words in FAULTS:
            with self.subTest(fault):
                name, detail = next(iter(having("failed", self.check(self.faulty(fault), code=2)).items()))
                self.assertEqual(name, check, detail)
                self.assertIn(words, detail)

    def test_a_crash_costs_only_its_own_check(self):
        report = self.check(self.faulty("aborts-on-a-huge-line"), code=2)
        self.assertEqual((list(having("failed", report)), having("skipped", report)), (["harness/huge-lines"], {}))

    def test_a_hang_is_ended_and_waited_for_only_once(self):
        report = self.check(self.faulty("hangs-in-probe"), "--timeout", "3", code=2)
        self.assertEqual(having("failed", report), {"harness/probe": "it hung: no answer in 3 s (see --timeout)"})
        self.assertIn("after a hang", having("skipped", report)["harness/probe-without-agent"])

    def test_an_interrupt_leaves_nothing_behind(self):
        child = self.spawn("plugin", "check", self.faulty("hangs-in-probe"), stderr=subprocess.PIPE)
        self.wait_until(lambda: any((self.root / "tmp").iterdir()), "a check to start")
        child.send_signal(signal.SIGINT)
        self.assertIn(b"interrupted", child.communicate(timeout=60)[1])
        self.assertEqual((child.returncode, list((self.root / "tmp").iterdir())), (3, []))

    def test_a_file_that_is_no_plugin_fails(self):
        for content in (b"", b"not a library", (BUNDLED / "codex.so").read_bytes()[:9000]):
            (self.root / "codex.so").write_bytes(content)
            self.assertEqual(list(having("failed", self.check(self.root / "codex.so", code=2))), ["exports", "table"])

    def test_bad_arguments(self):
        claude = BUNDLED / "claude.so"
        self.rejects("plugin", "check", "claude", cause="not a file named NAME.so", hint="plugin list")
        self.rejects("plugin", "check", claude, "--options", "a=b", code=64, cause="JSON object", hint="--options")
        self.rejects("plugin", "check", claude, "--timeout", "0", code=64, cause="--timeout", hint="whole number")


class Streams(Checking):
    def setUp(self):
        super().setUp()
        self.streams = self.root / "streams"
        self.streams.mkdir()
        self.arguments = ("plugin", "check", BUNDLED / "claude.so", "--streams", "../streams")

    def expect(self, recording, **streams):
        for name in streams:
            shutil.copy(TESTS / f"recordings/claude/{recording}.jsonl", self.streams / name)
        (self.streams / "expected.json").write_text(json.dumps({"schema_version": 1, "streams": streams}))

    def test_each_difference_is_named(self):
        self.expect("rate-limit", right={"result": {"failure": {"kind": "rate-limit"}}}, silent={},
                    kind={"result": {"failure": {"kind": "auth"}}}, cost={"result": {"cost_usd": 0.5}},
                    event={"finished": False, "result": {"failure": {}}})
        failed = having("failed", self.json(*self.arguments, code=2))
        self.assertRegex(failed.pop("stream/silent"), r'^result.failure is \{ "kind": "rate-limit"')
        self.assertEqual(failed, {"stream/kind": 'result.failure.kind is "rate-limit", not "auth"',
                                  "stream/cost": "result.cost_usd is 0, not 0.5",
                                  "stream/event": "finished is true, not false"})

    def test_files_saved_on_windows(self):
        self.expect("success", run={"result": {"final_message": "All done.", "resolved_models": ["claude-opus-5-5"]}})
        for file in self.streams.iterdir():
            file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        self.assertIn("stream/run", having("passed", self.json(*self.arguments)))

    def test_a_directory_in_doubt_is_refused(self):
        self.rejects(*self.arguments, cause="expected.json is missing", hint="plugin new")
        self.expect("success")
        self.rejects(*self.arguments, cause="lists no recording", hint="streams")
        self.expect("success", run={"result": {"final_mesage": ""}})
        self.rejects(*self.arguments, cause="final_mesage", hint='"final_message"')
        self.expect("success", other={})
        self.rejects(*self.arguments, cause="does not list run", hint="add it")
        (self.streams / "other").unlink()
        self.rejects(*self.arguments, cause="lists other, which is missing", hint="add the recording")
        (self.streams / "expected.json").write_text('{"schema_version": 2}')
        self.rejects(*self.arguments, cause="newer format", hint="upgrade")


class Locks(Checking):
    def setUp(self):
        super().setUp()
        self.mark = self.root / "mark"
        self.library = self.faulty(f"mark {self.mark}")
        self.bottega("plugin", "lock", "--bundled", "gh")

    def test_the_repositorys_lock_does_not_apply(self):
        self.check(self.library)
        self.assertTrue(self.mark.exists())

    def test_what_the_organization_refuses_never_runs(self):
        self.env["BOTTEGA_PLUGIN_LOCK"] = "bottega.lock"
        self.rejects("plugin", "check", self.library, cause="faulty is not listed", hint="organization")
        self.assertFalse(self.mark.exists())
        self.check(BUNDLED / "gh.so")
