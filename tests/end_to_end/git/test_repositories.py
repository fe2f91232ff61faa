"""Whole tasks in each kind of repository that git can make."""
import os
import shutil
import subprocess

from support.sandbox import IMPLEMENT, NEEDS_WORK, READY, Sandbox, skip, write_script


class Kind(Sandbox):
    def require(self, program):
        if not shutil.which(program, path=self.env["PATH"]):
            skip(f"{program} is not installed")

    def clone_again(self, *flags):
        shutil.rmtree(self.repo)
        self.git("config", "uploadpack.allowFilter", "true", cwd=self.origin)
        self.git("clone", "-q", *flags, self.origin.as_uri(), self.repo, cwd=self.root)

    def two_rounds(self, first=IMPLEMENT, second="echo tea > list.txt; touch later.txt"):
        """Finishes a task whose implementers are runs 2 and 4."""
        self.turns(implementer=[f"{first}; echo First.", f"{second}; echo Second."], reviewer=[NEEDS_WORK, READY])
        self.done()

    def changed(self, *flags):
        return self.json("diff", self.task, *flags)["files"]

    def rewind_and_propose(self):
        """Takes back the second round, and opens a pull request with the first."""
        self.bottega("rewind", self.task, 2)
        self.bottega("resume", self.task)
        self.bottega("pr", self.task)
        self.assertNotIn("is not the reviewed one", self.json("pulls")[0]["body"])

    def remove(self):
        """Removes the task, and checks that what is saved is what was pushed."""
        saved = self.json("rm", self.task)["saved"]
        self.assertFalse(self.worktree.exists())
        self.assertEqual(self.git("rev-parse", f"{saved}^{{tree}}"),
                         self.git("rev-parse", f"{self.branch}^{{tree}}", cwd=self.origin))

    def assert_whole_task(self, *others):
        self.two_rounds()
        self.assertEqual(self.changed(), ["later.txt", "list.txt"])
        self.assertEqual(self.changed("--run", 2), ["list.txt"])
        self.rewind_and_propose()
        self.assertEqual(self.pushed_files(), sorted(["README.md", "list.txt", *others]))
        self.assertEqual(self.git("show", f"{self.branch}:list.txt", cwd=self.origin), "milk")
        self.remove()


class Unusual(Kind):
    trunk = "release/año-2"
    folder = "mes notes d'été"
    init_flags = ("--object-format=sha256",)

    def test_another_default_branch_an_accented_path_and_sha_256(self):
        self.assert_whole_task()
        self.assertEqual(self.json("pulls")[0]["base"], self.trunk)
        self.assertEqual(len(self.show()["pull_request"]["commit"]), 64)


class FileNames(Kind):
    def test_any_bytes_can_name_a_file(self):
        names = [b"two\nlines", b"-rf", b"--force", b"caf\xe9", "café 日本".encode(), b":(top)*", b'a"b\\c', b" x "]
        for name in names:
            (self.stage / "files").mkdir(exist_ok=True)
            (self.stage / "files" / os.fsdecode(name)).write_text("Odd.\n")
        self.turns(implementer=['cp -r "$STAGE"/files/. .; echo First.', "git clean -qf; touch later; echo Second."],
                   reviewer=[NEEDS_WORK, f"touch \"$(printf 'left\\377\\nover')\"; {READY}"])
        self.done()
        self.assertEqual(self.changed(), ["later"])
        self.assertEqual(len(self.changed("--run", 2)), len(names))
        self.rewind_and_propose()
        listing = subprocess.check_output(["git", "ls-tree", "-z", "--name-only", self.branch], cwd=self.origin,
                                          env=self.env)
        self.assertEqual(listing.split(b"\0")[:-1], sorted([b"README.md", *names]))
        self.bottega("rm", self.task)
        self.assertFalse(self.worktree.exists())


class Clones(Kind):
    def test_a_shallow_and_partial_clone_stays_so(self):
        self.commit({"README.md": "Newer notes.\n"})
        old_blob = self.git("rev-parse", "HEAD~:README.md")
        self.clone_again("--depth=1", "--filter=blob:none")
        self.assert_whole_task()
        self.assertEqual(self.git("rev-parse", "--is-shallow-repository"), "true")
        self.assertNotIn(old_blob, self.git("cat-file", "--batch-all-objects", "--batch-check"))

    def assert_sparse_task(self, *flags):
        self.commit({"in/a.txt": "A.\n", "out/b.txt": "B.\n", "out/c.txt": "C.\n", "far/d.txt": "D.\n"})
        self.clone_again("--filter=blob:none", "--sparse")
        self.git("sparse-checkout", "set", *flags, "in")
        self.two_rounds("rm in/a.txt; mkdir out; echo edited > out/b.txt; echo new > out/new.txt",
                        "rm out/new.txt; echo again > out/b.txt")
        self.assertEqual(self.changed("--run", 2), ["in/a.txt", "out/b.txt", "out/new.txt"])
        self.bottega("rewind", self.task, 1)
        self.assertEqual(self.changed(), [])
        self.bottega("rewind", self.task, 2)
        self.bottega("approve", self.task)
        self.assertEqual(self.changed(), ["in/a.txt", "out/b.txt", "out/new.txt"])
        shutil.rmtree(self.worktree)
        self.turns(implementer="echo Nothing more.")
        self.bottega("run", self.task)
        self.bottega("pr", self.task)
        self.assertFalse((self.worktree / "far").exists())
        self.assertEqual(self.pushed_files(), ["README.md", "far/d.txt", "out/b.txt", "out/c.txt", "out/new.txt"])
        self.assertEqual(self.git("show", f"{self.branch}:out/b.txt", cwd=self.origin), "edited")
        self.remove()

    def test_a_sparse_checkout_loses_nothing_outside_its_cone(self):
        self.assert_sparse_task()

    def test_a_sparse_index_loses_nothing_outside_its_cone(self):
        self.assert_sparse_task("--sparse-index")

    def test_a_split_index_takes_a_whole_task(self):
        self.git("config", "core.splitIndex", "true")
        self.assert_whole_task()


class LargeFiles(Kind):
    def test_lfs_files_are_content_on_the_disk_and_pointers_in_git(self):
        self.require("git-lfs")
        self.git("lfs", "install")
        self.git("lfs", "track", "*.bin")
        self.commit({"old.bin": "Old content.\n"})
        self.two_rounds("cat old.bin > new.bin; echo More. >> new.bin", "echo Spoiled. > new.bin; rm old.bin")
        self.rewind_and_propose()
        self.assertEqual((self.worktree / "old.bin").read_text(), "Old content.\n")
        self.assertIn("oid sha256:", self.git("show", f"{self.branch}:new.bin", cwd=self.origin))
        self.remove()
        self.clone_again("--branch", self.branch)
        self.assertEqual((self.repo / "new.bin").read_text(), "Old content.\nMore.\n")


class Submodules(Kind):
    def setUp(self):
        super().setUp()
        self.git("config", "--global", "protocol.file.allow", "always")
        self.git("clone", "-q", "--bare", self.origin, self.root / "library.git")
        self.git("submodule", "-q", "add", self.root / "library.git", "lib")
        self.commit({"README.md": "Notes, with a library.\n"})

    def test_they_are_checked_out_and_kept(self):
        self.assert_whole_task(".gitmodules", "lib")
        self.assertEqual((self.repo / "lib/README.md").read_text(), "Notes.\n")

    def test_the_users_settings_stay_as_they_are(self):
        self.git("submodule", "-q", "deinit", "lib")
        self.git("config", "submodule.lib.active", "false")
        self.git("config", "-f", ".gitmodules", "submodule.lib.url", "../library.git")
        self.commit({"bottega.json": {"test_cmd": "test -e lib/README.md"}})
        before = (self.repo / ".git/config").read_text()
        self.done()
        self.assertEqual((self.repo / ".git/config").read_text(), before)
        self.assertTrue((self.worktree / "lib/README.md").exists())

    def test_an_edit_inside_one_is_refused_and_kept_by_rm(self):
        self.turns(implementer=f"echo More. >> lib/README.md; {IMPLEMENT}")
        self.approved("--rounds", "1")
        self.assertIn("submodule-edited", self.stops("cap-reached").stdout)
        self.assertIn(f"{self.task_dir}/kept/lib", self.bottega("rm", self.task).stderr)
        self.assertIn("+More.", self.git("diff", cwd=self.task_dir / "kept/lib"))

    def test_they_follow_a_repository_that_is_moved(self):
        self.done()
        self.repo = self.repo.rename(self.root / "memos")
        self.bottega("pr", self.task)
        self.assertEqual(self.pushed_files(), [".gitmodules", "README.md", "lib", "list.txt"])
        self.remove()

    def test_a_commit_inside_one_is_kept_by_rm_even_when_it_is_staged(self):
        self.turns(implementer=f"git -C lib commit -q --allow-empty -m More; git add lib; {IMPLEMENT}")
        self.done()
        self.assertIn("is not pushed: lib", self.bottega("pr", self.task).stderr)
        self.bottega("rm", self.task)
        self.assertEqual(self.git("log", "-1", "--format=%s", cwd=self.task_dir / "kept/lib"), "More")

    def test_a_reviewer_may_not_edit_one(self):
        self.turns(reviewer=f"echo More. >> lib/README.md; {READY}")
        self.approved()
        self.stops("role-modified-worktree")


class Commits(Kind):
    def hook(self, name, script):
        write_script(self.repo / ".git/hooks" / name, script)

    def test_a_hook_that_refuses_holds_up_the_push_and_loses_nothing(self):
        self.done()
        for name in ("pre-commit", "pre-push"):
            self.hook(name, f"echo '{name} says no' >&2; exit 1")
            self.assertIn(f"{name} says no", self.bottega("pr", self.task, code=1).stderr)
            self.assertEqual(self.git("branch", "--list", self.branch, cwd=self.origin), "")
            self.hook(name, "exit 0")
        self.bottega("pr", self.task)
        self.assertEqual(self.git("rev-list", "--count", f"main..{self.branch}", cwd=self.origin), "1")
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])

    def test_what_a_hook_rewrites_is_pushed_and_called_unreviewed(self):
        self.hook("pre-commit", "echo MILK > list.txt; git add list.txt; touch lint.cache")
        self.done()
        self.bottega("pr", self.task)
        self.assertEqual(self.git("show", f"{self.branch}:list.txt", cwd=self.origin), "MILK")
        self.assertEqual(self.pushed_files(), ["README.md", "list.txt"])
        self.assertIn("is not the reviewed one", self.json("pulls")[0]["body"])

    def test_the_commit_is_signed_and_snapshots_need_no_key(self):
        self.require("ssh-keygen")
        key, signers = self.home / "key", self.home / "signers"
        for name, value in {"gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": "true",
                            "gpg.ssh.allowedSignersFile": signers}.items():
            self.git("config", "--global", name, value)
        self.done()
        self.rejects("pr", self.task, cause="git commit failed", hint="again", code=1)
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], env=self.env, check=True)
        signers.write_text("test@example.invalid " + key.with_suffix(".pub").read_text())
        self.bottega("pr", self.task)
        self.assertEqual(self.git("log", "-1", "--format=%G?", self.branch, cwd=self.origin), "G")
