"""The `local` forge and tracker: the conformance suite, and what only this plugin has to do."""
import contextlib
import fcntl
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import forge_conformance, tracker_conformance
from support.local_forge import LocalTraits
from support.plugin_client import PluginClient, PluginError
from support.sandbox import Sandbox, is_running, write_script


class Shared:
    @classmethod
    def make_traits(cls):
        return LocalTraits(cls.addClassCleanup)


class Forge(Shared, forge_conformance.ForgeConformance, unittest.TestCase):
    pass


class Tracker(Shared, tracker_conformance.TrackerConformance, unittest.TestCase):
    pass


class LocalPulls(Shared, forge_conformance.PullRequests, unittest.TestCase):
    def script(self, path, text):
        write_script(path, text)
        self.addCleanup(path.unlink, missing_ok=True)

    def git_commands(self, action):
        """The git commands that the plugin ran for it."""
        before = len(self.traits.plugin.log())
        action()
        return [line for line in self.traits.plugin.log()[before:].splitlines() if "git --git-dir" in line]


class Merging(LocalPulls):
    def at_the_push(self, text):
        """Runs `text` once, in place of the plugin's next `git push`. `push` is the real one."""
        self.script(self.traits.root / "bin/git", f"""[ "$4" = push ] || exec /usr/bin/git "$@"
            rm "$0"; push() {{ /usr/bin/git "$@"; }}; person() {{ /usr/bin/git -C '{self.clone.path}' "$@"; }}
            {text}""")

    def test_it_leaves_the_clone_as_it_was_and_runs_few_commands(self):
        def clone_state():
            return [self.traits.git("-C", self.traits.checkout, *args)
                    for args in (["for-each-ref"], ["status", "--porcelain"], ["rev-parse", "HEAD"])]

        (self.traits.checkout / "first.txt").write_text("Mine.\n")
        self.script(self.traits.checkout / ".git/hooks/pre-push", "exit 1")
        before, pull = clone_state(), self.propose("cheap")
        self.get(pull)
        self.assertEqual(len(self.git_commands(lambda: self.get(pull))), 1)
        self.assertEqual(len(self.git_commands(lambda: self.call("merge_pull", **self.merging(pull)))), 6)
        self.assertEqual(self.git_commands(lambda: self.get(pull)), [])
        self.assertEqual(self.show(self.clone.fetch(pull["base"]), "%an: %B"), f"Test: A change (#{pull['number']})")
        self.assertEqual(clone_state(), before)
        for changes in ({"closed": False}, {"base": "main"}):
            self.refuses("conflict", "edit_pull", number=pull["number"], **changes)
        self.assert_has(self.edit(pull, closed=True), state="merged")

    def test_after_a_crash_it_finds_its_own_push_though_both_branches_moved(self):
        for method in ("squash", "merge", "rebase"):
            with self.subTest(method):
                pull = self.propose(f"crash-{method}")
                self.at_the_push('push "$@"; kill -9 $PPID')
                with self.assertRaises(EOFError):
                    self.traits.start_plugin().call("merge_pull", repository=self.traits.repository,
                                                    **self.merging(pull, method=method))
                landed = self.clone.fetch(pull["base"])
                tip = self.clone.commit(pull["base"], {"first.txt": "Changed since.\n"}, start=landed)
                self.clone.commit(pull["head"], {"late.txt": "Too late.\n"})
                self.push(pull["base"], pull["head"])
                self.assert_has(self.call("merge_pull", **self.merging(pull, method=method)), state="merged",
                                merge_commit=landed, head_commit=pull["head_commit"])
                self.assertEqual(self.clone.fetch(pull["base"]), tip)

    def test_a_crash_before_the_push_leaves_it_open(self):
        pull = self.propose("early-crash")
        self.at_the_push("kill -9 $PPID")
        with self.assertRaises(EOFError):
            self.traits.start_plugin().call("merge_pull", repository=self.traits.repository, **self.merging(pull))
        self.clone.commit(pull["base"], {"other.txt": "Other work.\n"})
        self.push(pull["base"])
        self.assert_has(self.get(pull), state="open", merge_commit="")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")

    def test_a_push_that_landed_but_reported_failure_counts(self):
        pull = self.propose("lost-answer")
        self.at_the_push('push "$@"; exit 1')
        merged = self.call("merge_pull", **self.merging(pull))
        self.assert_has(merged, state="merged", merge_commit=self.clone.fetch(pull["base"]))

    def test_a_base_that_moves_at_the_last_moment_is_built_on(self):
        pull = self.propose("base-race")
        theirs = self.clone.commit(pull["base"], {"other.txt": "Other work.\n"})
        self.at_the_push(f'person push -q origin {pull["base"]}; push "$@"')
        self.call("merge_pull", **self.merging(pull))
        self.assertEqual(self.show(self.clone.fetch(pull["base"]), "%P"), theirs)

    def test_a_head_that_moves_at_the_last_moment_lands_nothing(self):
        pull = self.propose("head-race")
        theirs = self.clone.commit(pull["head"], {"late.txt": "Unproved.\n"})
        self.at_the_push(f'person push -q origin {pull["head"]}; push "$@"')
        self.refuses("conflict", "merge_pull", **self.merging(pull))
        self.assertEqual((self.clone.fetch(pull["head"]), self.clone.fetch(pull["base"])),
                         (theirs, self.clone.git("rev-parse", pull["base"])))

    def test_processes_that_merge_into_one_base_each_land_once(self):
        pulls = [self.propose("crowd")]
        for name in ("a", "b"):
            self.clone.commit(name, {name: "Text.\n"}, start="origin/main")
            self.push(name)
            pulls.append(self.call("open_pull", **self.opening(name, "crowd/base")))
        with ThreadPoolExecutor(6) as pool:
            merged = list(pool.map(lambda pull: self.traits.start_plugin().call(
                "merge_pull", repository=self.traits.repository, **self.merging(pull))["merge_commit"], pulls * 2))
        self.assertEqual(merged[:3], merged[3:])
        self.assertCountEqual(self.clone.git("rev-list", f"crowd/base..{self.clone.fetch('crowd/base')}").split(),
                              merged[:3])

    def test_the_remotes_own_rules_hold(self):
        pull = self.propose("rules")
        self.script(self.traits.origin / "hooks/pre-receive", "echo 'frozen for the release'; exit 1")
        self.assertIn("frozen for the release", self.refuses("conflict", "merge_pull", **self.merging(pull)).message)
        self.assert_has(self.get(pull), state="open")

    def test_a_branch_that_the_remote_has_checked_out_is_not_moved(self):
        pull = self.propose("checked-out")
        self.traits.git("-C", self.traits.origin, "worktree", "add", "-q", self.traits.root / "theirs", pull["base"])
        self.assertIn("checked out", self.refuses("conflict", "merge_pull", **self.merging(pull)).message)

    def test_commits_are_signed_when_the_user_signs(self):
        key = self.traits.root / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        config = self.traits.checkout / ".git/config"
        self.addCleanup(config.write_text, config.read_text())
        config.write_text(f"{config.read_text()}[commit]\ngpgsign\n[gpg]\nformat = ssh\n[user]\nsigningkey = {key}\n")
        for method in ("squash", "rebase"):
            pull = self.propose(f"signed-{method}")
            self.call("merge_pull", **self.merging(pull, method=method))
            self.assertIn("SSH SIGNATURE", self.clone.git("cat-file", "commit", self.clone.fetch(pull["base"])))

    def test_a_rebase_of_a_branch_on_the_tip_keeps_its_commits(self):
        head, _ = self.branches("on-tip")
        self.push("origin/main:refs/heads/on-tip/start")
        pull = self.call("open_pull", **self.opening(head, "on-tip/start"))
        self.assert_has(self.call("merge_pull", **self.merging(pull, method="rebase")),
                        merge_commit=pull["head_commit"])

    def test_a_rebase_keeps_messages_and_dates_and_leaves_merges_out(self):
        head, base = self.branches("replay")
        self.clone.git("checkout", "-q", head)
        self.clone.git("merge", "-q", "--no-edit", base)
        self.clone.git("mv", "first.txt", "é.txt")
        self.clone.git("commit", "-qm", "Rename é\n\n# Why\n\nSo.", "--author=Zoë <z@example.invalid>",
                       "--date=2001-02-03T04:05:06+07:00")
        self.push(head)
        pull = self.call("open_pull", **self.opening(head, base))
        self.call("merge_pull", **self.merging(pull, method="rebase"))
        after = self.clone.fetch(base)
        self.assertEqual(self.clone.git("log", "--format=%s", f"{base}..{after}"), "Rename é\nSecond\nFirst")
        self.assertEqual(self.show(after, "%T %an %ae %aI %B"), self.show(head, "%T %an %ae %aI %B"))

    def test_a_rebase_that_would_lose_a_merge_commits_work_is_refused(self):
        head, base = self.branches("evil")
        self.clone.git("checkout", "-q", head)
        self.clone.git("merge", "-q", "--no-commit", base)
        (self.clone.path / "second.txt").write_text("Changed while merging.\n")
        self.clone.git("commit", "-qam", "Merge")
        self.push(head)
        pull = self.call("open_pull", **self.opening(head, base))
        self.assertIn("squash", self.refuses("conflict", "merge_pull", **self.merging(pull, method="rebase")).hint)
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")

    def test_unrelated_histories_conflict(self):
        self.clone.git("checkout", "-q", "--orphan", "orphan")
        self.clone.git("commit", "-qm", "A new start")
        self.push("orphan")
        pull = self.call("open_pull", **self.opening("orphan", "main"))
        self.assert_has(self.get(pull), state="open", mergeability="conflicting")
        self.refuses("conflict", "merge_pull", **self.merging(pull))

    def test_shallow_partial_and_sha256_clones_behind_file_urls(self):
        for flags in ({"clone_flags": ["--depth=1"]}, {"clone_flags": ["--filter=blob:none"]},
                      {"init_flags": ["--object-format=sha256"]}):
            with self.subTest(**flags):
                self.traits = LocalTraits(self.addCleanup, "file://", **flags)
                self.clone = self.traits.person
                self.lands("squash")
                self.lands("rebase")


class SlowGit(LocalPulls):
    wait_until = Sandbox.wait_until

    def setUp(self):
        super().setUp()
        self.pool = ThreadPoolExecutor(8)
        self.addCleanup(self.pool.shutdown)
        self.held, self.released = self.traits.root / "held", self.traits.root / "released"
        self.held.unlink(missing_ok=True)
        self.released.unlink(missing_ok=True)
        self.addCleanup(self.released.touch)
        # Shell that stands still until the test lets it go.
        self.hold = f"echo $$ > '{self.held}'; until [ -e '{self.released}' ]; do sleep 0.05; done"

    def hold_hook(self, name, condition="true"):
        self.script(self.traits.origin / "hooks" / name, f'{condition} || exit 0; rm "$0"; {self.hold}')

    def hold_answer_of(self, verb):
        self.script(self.traits.root / "bin/git", f"""[ "$3" = {verb} ] || exec /usr/bin/git "$@"
            rm "$0"; /usr/bin/git "$@"; {self.hold}""")

    def begin(self, method, plugin=None, **request):
        plugin = plugin or self.traits.start_plugin()
        return self.pool.submit(plugin.call, method, repository=self.traits.repository, **request)

    def begin_until_held(self, method, **request):
        call = self.begin(method, **request)
        self.wait_until(self.held.exists, "git to stand still")
        return call

    def finish(self, method, **request):
        return self.begin(method, **request).result(timeout=60)

    def assert_times_out(self, verb, method, **request):
        hasty = {**self.traits.repository, "git_timeout_seconds": 2}
        call = self.pool.submit(self.refuses, "unavailable", method, repository=hasty, **request)
        error = call.result(timeout=60)
        self.assertIn(f"git {verb} for the remote {self.traits.origin} did not end", error.message)
        self.assertIn('"git_timeout" in bottega.json', error.hint)

    def test_a_hook_that_hangs_is_ended_and_the_merge_can_be_made_again(self):
        pull = self.propose("hung-hook")
        self.hold_hook("pre-receive")
        self.assert_times_out("push", "merge_pull", **self.merging(pull))
        self.wait_until(lambda: not is_running(int(self.held.read_text())), "the hook to end")
        self.assert_has(self.get(pull), state="open")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")

    def test_a_remote_that_does_not_answer_is_given_up(self):
        for verb in ("ls-remote", "fetch"):
            branches = self.branches(f"silent-{verb}")
            self.hold_answer_of(verb)
            self.assert_times_out(verb, "open_pull", **self.opening(*branches))

    def test_a_merge_in_a_hook_holds_up_no_reader_and_no_other_branch(self):
        pull, others = self.propose("held"), self.branches("free")
        self.hold_hook("pre-receive")
        merge = self.begin_until_held("merge_pull", **self.merging(pull))
        self.assert_has(self.finish("get_pull", number=pull["number"]), state="open")
        self.assertEqual(len(self.finish("find_pulls", head_repository=self.traits.repository,
                                         head=pull["head"])["pulls"]), 1)
        other = self.finish("open_pull", **self.opening(*others))
        self.assert_has(self.finish("merge_pull", **self.merging(other)), state="merged")
        closing = self.begin("edit_pull", number=pull["number"], closed=True, title="Late")
        self.released.touch()
        self.assert_has(merge.result(), state="merged")
        self.assert_has(closing.result(), state="merged")
        self.assert_has(self.get(pull), state="merged", title="Late")

    def test_a_slow_reader_holds_up_no_edit_and_undoes_none(self):
        pull = self.propose("slow-reader")
        head = self.clone.commit(pull["head"], {"more.txt": "More.\n"})
        self.push(pull["head"])
        self.hold_answer_of("ls-remote")
        reading = self.begin_until_held("get_pull", number=pull["number"])
        self.finish("edit_pull", number=pull["number"], title="Edited")
        self.released.touch()
        reading.result()
        self.assert_has(self.get(pull), title="Edited", head_commit=head)

    def test_a_slow_edit_does_not_close_what_a_reader_saw_merged(self):
        pull = self.propose("slow-edit")
        self.hold_answer_of("ls-remote")
        closing = self.begin_until_held("edit_pull", number=pull["number"], closed=True)
        self.traits.merge_by_hand(pull)
        self.assert_has(self.finish("get_pull", number=pull["number"]), state="merged")
        self.released.touch()
        self.assert_has(closing.result(), state="merged")

    def test_of_calls_that_open_the_same_one_only_one_does(self):
        opening = self.opening(*self.branches("twins"))
        calls = [self.begin("open_pull", **opening) for _ in range(4)]
        self.assertCountEqual([call.exception() and call.exception().kind for call in calls], [None] + ["conflict"] * 3)

    def test_a_kill_of_the_process_group_leaves_no_lock_in_the_remote(self):
        pull, plugin = self.propose("killed"), self.traits.start_plugin(own_group=True)
        self.hold_hook("reference-transaction", '[ "$1" = prepared ]')
        merge = self.begin_until_held("merge_pull", plugin=plugin, **self.merging(pull))
        self.assertTrue(list(self.traits.origin.rglob("*.lock")))
        os.killpg(plugin.process.pid, signal.SIGKILL)
        self.assertIsInstance(merge.exception(), EOFError)
        self.released.touch()
        self.wait_until(lambda: not list(self.traits.origin.rglob("*.lock")), "the remote's locks to go")
        self.assert_has(self.call("merge_pull", **self.merging(pull)), state="merged")
        self.assertEqual(self.show(self.clone.fetch(pull["base"]), "%P"), self.clone.git("rev-parse", pull["base"]))

    def test_a_fetch_neither_takes_nor_minds_the_commit_graphs_lock(self):
        self.traits = LocalTraits(self.addCleanup)
        self.clone = self.traits.person
        self.traits.git("-C", self.traits.checkout, "config", "fetch.writeCommitGraph", "true")
        graphs = self.traits.checkout / ".git/objects/info/commit-graphs"
        graphs.mkdir()
        (graphs / "commit-graph-chain.lock").touch()
        self.assert_has(self.propose("graph"), state="open")


class MergedByHand(LocalPulls):
    def after(self, name, *commands):
        """A person runs these on the base, works on, pushes and deletes the branch."""
        pull = self.propose(name)
        for command in commands:
            self.clone.git(*command.split())
        landed = self.clone.git("rev-parse", "HEAD")
        self.clone.commit(pull["base"], {"first.txt": "Changed since.\n"}, start=landed)
        self.push(pull["base"], f":{pull['head']}")
        self.assert_has(self.get(pull), state="merged", merge_commit=landed)

    def test_a_merge_commit(self):
        self.after("merge", "merge -q --no-edit merge/head")

    def test_a_merge_by_way_of_another_branch(self):
        self.after("way", "checkout -qb side", "merge -q --no-edit way/head", "checkout -q way/base",
                   "merge -q --no-edit --no-ff side")

    def test_a_rebase(self):
        self.after("rebase", "rebase -q rebase/base rebase/head")

    def test_a_fast_forward(self):
        head, _ = self.branches("forward")
        self.push("origin/main:refs/heads/forward/start")
        pull = self.call("open_pull", **self.opening(head, "forward/start"))
        self.clone.commit("forward/start", {"other.txt": "Other work.\n"}, start=head)
        self.push("forward/start")
        self.assert_has(self.get(pull), state="merged", merge_commit=pull["head_commit"])

    def test_a_squash_among_many_commits_costs_no_command_for_each(self):
        pull = self.propose("far")
        self.clone.commit(pull["base"], {"first.txt": "In the way.\n"})
        self.clone.git("revert", "--no-edit", "HEAD")
        for index in range(20):
            self.clone.git("commit", "-q", "--allow-empty", "-m", index)
        self.push(pull["base"])
        self.traits.merge_by_hand(pull)
        self.assertLessEqual(len(self.git_commands(lambda: self.get(pull))), 8)
        self.assert_has(self.get(pull), state="merged", merge_commit=self.clone.fetch(pull["base"]))

    def test_other_work_does_not_land_a_change_that_became_empty(self):
        pull = self.propose("empty")
        self.clone.git("checkout", "-q", pull["head"])
        self.clone.git("revert", "--no-edit", "origin/main..HEAD")
        self.clone.commit(pull["base"], {"other.txt": "Other work.\n"})
        self.push(pull["head"], pull["base"])
        self.assert_has(self.get(pull), state="open")

    def test_a_branch_that_was_reset_to_its_base_is_closed(self):
        pull = self.propose("reset")
        self.push(f"+{pull['base']}:{pull['head']}")
        self.assert_has(self.get(pull), state="closed", merge_commit="")

    def test_a_deleted_branch_that_git_has_since_pruned_is_closed(self):
        pull = self.propose("pruned")
        self.push(f":{pull['head']}")
        self.traits.git("-C", self.traits.checkout, "gc", "-q", "--prune=now")
        self.assert_has(self.get(pull), state="closed")

    def test_a_deleted_fork_closes_it(self):
        fork, url = self.traits.make_fork()
        head, base = self.branches("fork")
        self.push(head, url=url)
        pull = self.call("open_pull", **self.opening(head, base, head_repository=fork))
        shutil.rmtree(url)
        self.assert_has(self.get(pull), state="closed")

    def test_it_follows_a_remote_that_moved_and_waits_for_one_that_is_away(self):
        pull, moved = self.propose("moved"), self.traits.root / "moved.git"
        self.traits.origin.rename(moved)
        self.addCleanup(moved.rename, self.traits.origin)
        self.refuses("unavailable", "describe_forge")
        self.refuses("unavailable", "get_pull", number=pull["number"])
        self.assert_has(self.call("get_pull", repository=self.traits.remote(str(moved)), number=pull["number"]),
                        state="open")

    def test_one_cannot_be_opened_again_beside_its_successor(self):
        pull = self.edit(self.propose("again"), closed=True)
        self.call("open_pull", **self.opening(pull["head"], pull["base"]))
        self.refuses("conflict", "edit_pull", number=pull["number"], closed=False)


class Storage(Shared, tracker_conformance.Issues, unittest.TestCase):
    def setUp(self):
        shutil.rmtree(self.traits.database.parent, ignore_errors=True)

    def sql(self, script):
        self.traits.database.parent.mkdir(exist_ok=True)
        with contextlib.closing(sqlite3.connect(self.traits.database)) as connection:
            connection.executescript(script)

    def test_the_tracker_needs_no_remote_and_runs_no_program(self):
        plugin, git_dir = self.traits.start_plugin(), self.traits.repository["git_dir"]
        plugin.call("create_issue", repository={"git_dir": git_dir}, title="Offline")
        elsewhere = {"url": "https://forge.invalid/a/b", "host": "forge.invalid", "path": "a/b", "git_dir": git_dir}
        plugin.call("describe_tracker", repository=elsewhere)
        self.assert_has(plugin.call("get_issue", repository=elsewhere, issue="1"), title="Offline")
        self.assertNotIn("--git-dir", plugin.log())
        self.refuses("invalid", "list_issues", repository={})

    def test_processes_that_start_together_lose_no_write(self):
        def work(index):
            plugin, remote = self.traits.start_plugin(), self.traits.repository
            issue = plugin.call("create_issue", repository=remote, title="Shared", key="shared")["id"]
            plugin.call_together(
                [("edit_issue", {"repository": remote, "issue": issue, "fields": {f"{index}.{thread}": "set"}})
                 for thread in range(3)] +
                [("comment_on_issue", {"repository": remote, "issue": issue, "body": "Once.", "key": "once"})])

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
        [issue] = self.listed()
        self.assertEqual((len(issue["fields"]), len(self.comments(issue))), (12, 1))

    def test_ten_thousand_issues_are_listed(self):
        self.edit(self.create(labels=["many"]), fields={"pipeline.step": "review"})
        self.sql("""WITH RECURSIVE more (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM more WHERE n < 10000)
            INSERT INTO issues SELECT n, title, body, closed, author, labels, milestone, n - 1, blocked_by, fields, n
            FROM issues, more""")
        issues = self.listed("many")
        self.assertEqual([issue["id"] for issue in issues], [str(number) for number in range(1, 10_001)])
        self.assert_has(issues[-1], parent="9999", fields={"pipeline.step": "review"})

    def test_waiting_for_another_command_can_be_interrupted(self):
        self.create()
        with open(self.traits.database.with_suffix(".lock"), "w") as lock, \
                contextlib.closing(sqlite3.connect(self.traits.database)) as writer:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            writer.execute("BEGIN IMMEDIATE")
            for method, request in (("open_pull", {"title": "Waiting"}), ("create_issue", {"title": "Waiting"})):
                plugin, remote = self.traits.start_plugin(), self.traits.repository
                plugin.call("describe_tracker", repository=remote)
                plugin.process.send_signal(signal.SIGINT)
                with self.assertRaisesRegex(PluginError, "^unavailable: .* is locked"):
                    plugin.call(method, repository=remote, **request)

    def test_a_newer_or_broken_database_is_refused_and_left_alone(self):
        self.sql("PRAGMA user_version = 99")
        for content, kind, cause, hint in ((self.traits.database.read_bytes(), "unsupported", "version 99", "upgrade"),
                                           (b"Not a database. " * 100, "unavailable", "local.db", "backup")):
            self.traits.database.write_bytes(content)
            for method in ("describe_forge", "describe_tracker", "get_pull", "create_issue"):
                error = self.refuses(kind, method)
                self.assertIn(cause, error.message)
                self.assertIn(hint, error.hint)
            self.assertEqual(self.traits.database.read_bytes(), content)

    def test_a_row_that_was_spoiled_by_hand_is_damage_and_spares_the_others(self):
        issue, _ = self.create(), self.create()
        self.sql("UPDATE issues SET fields = '{\"step\": ' WHERE number = 1")
        self.assertEqual([bool(found["damage"]) for found in self.listed()], [True, False])
        self.refuses("conflict", "edit_issue", issue=issue["id"], fields={"a": "b"})


class NewFromIssue(Sandbox):
    def setUp(self):
        super().setUp()
        plugin = PluginClient("local", self.env)
        self.addCleanup(plugin.close)
        remote = {"git_dir": str(self.repo / ".git")}
        plugin.call("create_issue", repository=remote, title="List notes", body="Newest first, é.")
        plugin.call("comment_on_issue", repository=remote, issue="1", body="Written by bottega.")

    def test_an_issue_becomes_a_task_and_a_pull_request_that_names_it(self):
        task = self.json("new", "--issue", "#1")
        self.assertEqual(task["title"], "List notes")
        for verb in ("plan", "approve", "run", "pr"):
            self.bottega(verb, task["id"])
        self.assertIn("Newest first, é.", self.prompt("planner"))
        self.assertNotIn("Written by bottega.", self.prompt("planner"))
        [pull] = self.json("pulls")
        self.assertEqual(pull["number"], 2)
        self.assertIn("Closes #1\n", pull["body"])
        self.rejects("new", "--issue", "2", cause="cannot find issue 2", hint="give the number")

    def test_it_is_the_tracker_of_a_repository_on_any_host(self):
        self.git("remote", "set-url", "origin", "https://forge.invalid/a/b.git")
        self.env["GIT_ALLOW_PROTOCOL"] = "file"  # So that nothing is sent.
        (self.repo / "bottega.json").write_text(json.dumps({"tracker": "local"}))
        self.assertEqual(self.json("new", "--issue", "1")["title"], "List notes")
