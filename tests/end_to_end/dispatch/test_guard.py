"""`bottega guard`, given what a harness gives its hook."""
import json
import shlex

from support.sandbox import IMPLEMENT, Sandbox


def hook_input(path, cwd, key="file_path"):
    return json.dumps({"tool_name": "Write", "tool_input": {key: str(path)}, "cwd": str(cwd)})


class Guard(Sandbox):
    def answers_in_a_dispatch(self, paths):
        """The exit code of the guard for each path, when the implementer asks."""
        calls = [f'echo {shlex.quote(hook_input(path, self.worktree))} | "$BOTTEGA_BIN" guard && code=0 || code=$?\n'
                 'echo $code >> "$STAGE/codes"' for path in paths]
        self.turns(implementer="\n".join([*calls, IMPLEMENT]))
        self.bottega("run", self.task)
        return dict(zip(paths, map(int, (self.stage / "codes").read_text().split())))

    def test_an_agent_may_write_only_in_its_worktree_and_its_run_directory(self):
        self.commit({".gitignore": "link\n"})
        self.approved()
        (self.worktree / "link").symlink_to(self.repo)
        runs = self.task_dir / "runs"
        expected = {"new/folder/file": 0, self.worktree / "README.md": 0, runs / "002-implementer/task.md": 0,
                    self.document: 2, runs / "001-planner/output.md": 2, self.repo / "README.md": 2,
                    "new/../../file": 2, "link/README.md": 2, f"{self.worktree}-other/file": 2}
        self.assertEqual(self.answers_in_a_dispatch(list(expected)), expected)

    def test_a_data_directory_behind_a_link_is_the_same_place(self):
        (self.root / "disk").mkdir()
        (self.home / ".local").symlink_to(self.root / "disk")
        self.approved()
        expected = {"list.txt": 0, self.task_dir / "runs/002-implementer/task.md": 0, self.document: 2}
        self.assertEqual(self.answers_in_a_dispatch(list(expected)), expected)

    def test_a_write_to_the_checkout_is_pointed_at_the_worktree(self):
        self.new()
        for key in ("file_path", "notebook_path"):
            self.rejects("guard", stdin=hook_input(self.repo / "src/a.py", self.worktree, key),
                         cause=f"write {self.worktree}/src/a.py instead", hint="worktree")

    def test_it_has_no_objection_to_work_in_the_checkout_or_to_a_call_without_a_path(self):
        self.new()
        for call in (hook_input("README.md", self.repo), hook_input("ls", self.worktree, "command")):
            done = self.bottega("guard", stdin=call)
            self.assertEqual(done.stdout + done.stderr, "")

    def test_input_that_is_no_hook_call_is_refused(self):
        for text in ("", "{", "[]"):
            self.rejects("guard", stdin=text, cause="tool_input", hint="harness")
