"""`plugin list`, `lock` and `verify`, and what a lock keeps from running."""
import hashlib
import json
import shutil

from support.sandbox import BOTTEGA, Sandbox

BUNDLED = BOTTEGA.parent.parent / "lib/bottega/plugins"


class Pinning(Sandbox):
    def setUp(self):
        super().setUp()
        self.folder, self.mark, self.lock = self.root / "plugins", self.root / "mark", self.repo / "bottega.lock"
        self.folder.mkdir()
        self.marking = self.folder / "marking.so"
        shutil.copy(BOTTEGA.parent.parent / "tests/marking.so", self.marking)
        self.env.update(BOTTEGA_PLUGIN_PATH=str(self.folder), MARK=str(self.mark))

    def plugins(self, **options):
        return {plugin["name"]: plugin for plugin in self.json("plugin", "list", **options)}

    def pin(self, *args):
        done = self.bottega("plugin", "lock", *args)
        self.mark.unlink(missing_ok=True)
        return done

    def pins(self):
        return json.loads(self.lock.read_text())["plugins"]

    def rebuild(self):
        self.marking.write_bytes(self.marking.read_bytes() + b"\0")

    def organization_allows(self, *names):
        self.pin(*names)
        self.env["BOTTEGA_PLUGIN_LOCK"] = str(self.lock.rename(self.root / "organization.lock"))


class Listing(Pinning):
    def test_each_plugin_with_its_hash_even_outside_a_repository(self):
        self.assertEqual(self.plugins(cwd=self.home)["marking"],
                         {"name": "marking", "version": "1.2.0", "interfaces": [], "path": str(self.marking),
                          "sha256": hashlib.sha256(self.marking.read_bytes()).hexdigest(), "status": "ok"})
        self.assertTrue(self.mark.exists())

    def test_a_broken_file_is_named_and_harms_no_other(self):
        (self.folder / "codex.so").write_bytes((BUNDLED / "codex.so").read_bytes()[:9000])
        (self.folder / "notes.so").write_text("not a library")
        (self.folder / "gone.so").symlink_to("nowhere")
        self.marking.chmod(0o777)
        plugins = self.plugins()
        for name, cause in {"codex": "cut short", "notes": "cannot be used", "gone": "not a file",
                            "marking": "writable by everyone", "claude": "ok"}.items():
            self.assertIn(cause, plugins[name]["status"])
        self.assertIn("not pinned: plugin codex", self.pin().stderr)
        self.done()

    def test_doctor_checks_a_tracker_that_is_named(self):
        for name, code, status in (("local", 0, "ok"), ("marking", 2, "fault")):
            self.commit({"bottega.json": {"tracker": name}})
            found = {finding["check"]: finding["status"] for finding in self.json("doctor", code=code)}
            self.assertEqual((found["forge"], found["tracker"]), ("ok", status))


class Locks(Pinning):
    def test_an_organizations_lock_is_made_and_upgraded_outside_a_repository_and_doctor_names_it(self):
        lock = self.root / "organization.lock"
        self.assertIn("none is in force", self.bottega("doctor").stdout)
        self.env["BOTTEGA_PLUGIN_LOCK"] = str(lock)
        self.bottega("plugin", "lock", "--output", "../organization.lock", cwd=self.home)
        self.rebuild()
        self.bottega("plugin", "verify", code=2)
        self.mark.unlink()
        self.bottega("plugin", "lock", "marking", "--output", "another.lock", cwd=self.home, code=2)
        self.assertFalse(self.mark.exists())
        self.bottega("plugin", "lock", "--add", "--output", lock, cwd=self.home)
        self.assertEqual(len(json.loads(lock.read_text())["plugins"]["marking"]["hashes"]), 2)
        self.pin()
        [locks] = [each["detail"] for each in self.json("doctor") if each["check"] == "locks"]
        self.assertCountEqual(locks.split(", "), [str(lock), str(self.lock)])

    def test_an_output_that_is_no_lock_is_left_as_it_is(self):
        self.bottega("plugin", "lock", "--output", "README.md", code=2)
        self.assertEqual((self.repo / "README.md").read_text(), "Notes.\n")
        for place in (".", "missing/bottega.lock"):
            self.rejects("plugin", "lock", "--output", place, cause="cannot write a lock", hint="name a file")

    def test_a_refused_librarys_constructor_never_runs(self):
        self.pin()
        self.bottega("plugin", "verify")
        self.new()
        self.rebuild()
        self.configure(harness="marking")
        self.rejects("plan", self.task, cause="plugin marking", hint="bottega plugin lock --add marking")
        self.rejects("plugin", "verify", cause="is not a build that", hint="bottega plugin lock")
        self.bottega("doctor", code=2)
        self.assertIsNone(self.plugins()["marking"]["version"])
        self.assertFalse(self.mark.exists())

    def test_an_unlisted_plugin_is_refused_from_a_worktree_too(self):
        self.pin("claude", "local")
        self.new()
        self.assertIn("is not listed", self.plugins(cwd=self.worktree)["marking"]["status"])
        self.assertFalse(self.mark.exists())
        self.bottega("plugin", "verify", code=2)
        self.marking.unlink()
        self.assertIn("codex", self.json("plugin", "verify")["left_out"])

    def test_add_lets_two_builds_in_and_a_plain_lock_only_the_new_one(self):
        self.pin()
        old = self.marking.read_bytes()
        self.rebuild()
        self.assertIn("marking is not the build", self.pin("--add", "marking").stderr)
        self.bottega("plugin", "verify")
        new = self.marking.read_bytes()
        self.marking.write_bytes(old)
        self.bottega("plugin", "verify")
        self.pin("marking")
        self.marking.write_bytes(new)
        self.bottega("plugin", "verify", code=2)
        self.assertIn("claude", self.pins())

    def test_bundled_trusts_the_installation_and_no_copy_of_it(self):
        self.pin("--bundled")
        version = self.bottega("--version").stdout.split()[-1]
        self.assertEqual(self.pins()["claude"], {"version": version, "bundled": [version]})
        self.assertEqual(len(self.pins()["marking"]["hashes"]), 1)
        self.bottega("plugin", "verify")
        shutil.copy(BUNDLED / "claude.so", self.folder)
        self.rejects("plugin", "verify", cause="plugin claude", hint="plugin lock")

    def test_a_pinned_plugin_that_is_missing_fails_verify_and_stays_pinned(self):
        self.pin()
        self.marking.unlink()
        self.rejects("plugin", "verify", cause="marking is pinned", hint="install")
        self.pin()
        self.assertIn("marking", self.pins())

    def test_the_file_as_other_editors_save_it(self):
        self.pin()
        digest = self.pins()["marking"]["hashes"][0]
        self.lock.write_text("\ufeff" + self.lock.read_text().replace(digest, digest.upper()), newline="\r\n")
        self.bottega("plugin", "verify")

    def test_a_lock_in_doubt_allows_nothing_and_is_not_overwritten(self):
        for text, cause in {"<<<<<<< HEAD\n": "line 1", '{"schema_version": 2}': "newer",
                            '{"plugins": {"marking": {"hashes": ["abc"]}}}': "64 digits",
                            '{"plugin": {}}': '"plugin"'}.items():
            self.lock.write_text(text)
            for verb in ("list", "lock", "verify"):
                self.rejects("plugin", verb, cause=cause, hint="")
            self.assertEqual((self.lock.read_text(), self.mark.exists()), (text, False))


class Organizations(Pinning):
    def test_a_repository_cannot_widen_their_lock(self):
        self.organization_allows("claude", "local")
        self.rejects("plugin", "lock", "marking", cause="marking is not listed", hint="organization")
        self.bottega("plugin", "lock")
        self.assertEqual((sorted(self.pins()), self.mark.exists()), (["claude", "local"], False))

    def test_a_missing_lock_allows_nothing(self):
        self.env["BOTTEGA_PLUGIN_LOCK"] = str(self.root / "gone.lock")
        self.rejects("plugin", "list", cause="gone.lock is missing", hint="restore")

    def test_the_starter_is_chosen_among_the_allowed(self):
        self.config.unlink()
        (self.bin / "codex").symlink_to("/bin/true")
        self.organization_allows("codex", "local")
        self.bottega("init")
        self.assertEqual({each["harness"] for each in json.loads(self.config.read_text())["profiles"].values()},
                         {"codex"})
