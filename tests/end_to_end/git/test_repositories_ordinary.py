"""Repositories as people have them: with hooks, filters, odd places and a remote that changes."""
import json
import shutil

from support.promises import NOTE_PLACE, in_every_process
from support.sandbox import Sandbox, skip, write_script


@in_every_process
class Ordinary:
    def test_the_remotes_default_branch_has_changed(self):
        self.git("remote", "set-head", "origin", "main")
        self.git("branch", "-m", "main", "develop", cwd=self.origin)
        self.trunk = "develop"
        self.complete()
        self.assertIn("src/add-note", self.delivered())

    def test_hooks_in_an_ignored_folder_run(self):
        self.commit({".gitignore": ".hooks/\n"})
        for hook in ("pre-commit", "pre-push"):
            write_script(self.repo / ".hooks" / hook, f'touch "$STAGE/{hook}"')
        self.git("config", "core.hooksPath", ".hooks")
        self.complete()
        self.assertEqual({file.name for file in self.stage.glob("pre-*")}, {"pre-commit", "pre-push"})

    def test_a_post_checkout_hook_that_fails_is_a_warning(self):
        self.begin()
        write_script(self.repo / ".git/hooks/post-checkout", "echo 'helper: not installed' >&2; exit 127")
        shutil.rmtree(self.root / "notes-worktrees", ignore_errors=True)
        self.assertRegex(self.deliver(), "warning: .*the post-checkout hook failed: helper: not installed")

    def test_git_crypt(self):
        shutil.which("git-crypt") or skip("git-crypt is not installed")
        self.git("crypt", "init")
        self.commit({".gitattributes": "*.key filter=git-crypt\n", "old.key": "a dummy\n"})
        self.agents(author='cp old.key new.key; git add new.key && cp old.key "$STAGE/seen"')
        self.complete()
        self.assertEqual((self.stage / "seen").read_text(), "a dummy\n")
        head = self.pull()["head"]
        self.assertEqual(*self.git("rev-parse", f"{head}:new.key", "main:old.key", cwd=self.origin).split())

    def test_safecrlf_fails_no_snapshot(self):
        self.git("config", "core.autocrlf", "input")
        self.git("config", "core.safecrlf", "true")
        self.agents(author=r"printf 'echo hi\r\n' > greet.bat")
        self.begin()
        self.go_on(code=None)
        self.assertIn("greet.bat", self.saved())

    def place_of_worktree(self):
        self.agents(author=NOTE_PLACE)
        self.complete()
        return self.noted_path("worktree")

    def test_a_parent_folder_that_cannot_be_written(self):
        parent = self.root / "workspaces"
        parent.mkdir()
        self.repo = self.repo.rename(parent / "notes")
        parent.chmod(0o555)
        self.addCleanup(parent.chmod, 0o755)
        self.as_an_ordinary_user()
        self.assertIn(self.data, self.place_of_worktree().parents)

    def test_a_parent_folder_inside_another_checkout(self):
        self.git("init", "-q", "outer", cwd=self.root)
        self.repo = self.repo.rename(self.root / "outer/notes")
        self.assertIn(self.data, self.place_of_worktree().parents)

    def test_worktrees_dir_chooses_the_place(self):
        self.config.write_text(json.dumps({**json.loads(self.config.read_text()), "worktrees_dir": "~/trees"}))
        self.assertIn(self.home / "trees", self.place_of_worktree().parents)

    def test_a_worktrees_dir_inside_the_checkout_is_refused(self):
        self.add_to_config(worktrees_dir=str(self.repo / "trees"))
        self.rejects("go", "List notes", "--yes", cause="inside the checkout", hint="outside the checkout")
        self.assertFalse((self.repo / "trees").exists())

    def test_the_top_folder_of_a_bare_layout_is_the_repository(self):
        top = self.root / "project"
        self.git("clone", "-q", "--bare", self.origin, top / ".bare")
        (top / ".git").write_text("gitdir: ./.bare\n")
        self.git("worktree", "add", "-q", "main", "main", cwd=top)
        self.repo = top / "main"
        self.begin()
        self.repo = top
        self.deliver()
        self.assertIn("src/add-note", self.delivered())

    def test_uncommitted_files_are_named(self):
        (self.repo / "SPEC.md").write_text("Say hello.\n")
        self.complete()
        self.assertRegex("".join(self.stderrs), "warning: .*SPEC.md")


class Offline(Sandbox):
    def test_origin_head_serves_when_the_remote_is_away(self):
        self.git("push", "-q", "origin", "main:develop")
        self.git("remote", "set-head", "origin", "develop")
        self.origin.rename(self.root / "away")
        self.assertEqual(self.json("new", "--request", "List notes")["base"], "develop")
