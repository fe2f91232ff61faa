"""What a person sees while bottega works, in a real terminal."""
from support.campaign import BUILD, DIRECT, UNATTENDED, Campaign
from support.github_stand_in import GitHubSandbox
from support.sandbox import IMPLEMENT, Sandbox, act, until, usage_limit
from support.tmux import Tmux


class Tasks(Tmux, Sandbox):
    def test_an_agent_and_then_the_tests_have_one_line_that_leaves_no_trace(self):
        suite = f"echo compiling; echo 3 of 9; [ ! -e list.txt ] || {until('tested')}"
        self.commit({"bottega.json": {"test_cmd": suite}})
        self.configure(env={"KEY": "${MY_KEY}"})
        self.env["MY_KEY"] = "dummy-secret"
        self.turns(implementer="; ".join([act("ls", tokens=1000), until("looked"),
                                          act("make KEY=dummy-secret", tokens=47200), until("built"), IMPLEMENT]))
        self.approved()
        self.open_terminal()
        self.type("bottega run list; echo end")
        self.see(r"^implementer  claude-opus-5-5  \d+s  1\.0k tok  \$0\.01  Bash: ls$")
        (self.stage / "looked").touch()
        screen = self.see(r"^implementer  claude-opus-5-5  [1-9]\d*s  48\.2k tok  \$0\.01  Bash: make KEY=\[masked]$")
        self.assertEqual(screen.count("implementer"), 1, screen)
        self.assertIn("\x1b[36m", self.screen("-e"))
        (self.stage / "built").touch()
        self.see(r"^tests  \d+s  3 of 9$")
        (self.stage / "tested").touch()
        self.assertNotRegex(self.see("^end$"), "tok|is working|^tests ")

    def test_a_narrow_window_with_wide_characters_and_no_colour(self):
        self.turns(implementer="; ".join([act("試験 " * 40), until("built"), IMPLEMENT]))
        self.approved()
        self.env["NO_COLOR"] = "1"
        self.open_terminal(columns=41)
        self.type("bottega run list")
        screen = self.see(r"^implementer  ([2-9]|\d\d)s  Bash: 試験.*…$")
        self.assertEqual(len(screen.strip().splitlines()), 2, screen)
        self.assertNotIn("\x1b[", self.screen("-e"))
        self.tmux("send-keys", "C-c")
        self.assertNotIn("Bash", self.see("resume with"))

    def test_a_usage_limit_shows_when_it_ends_here_and_in_status(self):
        self.turns(implementer=usage_limit(3000))
        self.approved()
        self.open_terminal()
        self.type("bottega run list --wait")
        self.see(r"^waiting  \d+s  until \d\d:\d\d \(49m\d\ds left\), for the usage limit to end$")
        [item] = self.json("status")
        self.assertEqual((item["attention"], item["state"]), ("running", "waiting"))

    def test_piped_output_is_plain_on_any_terminal(self):
        self.env["TERM"] = "xterm-256color"
        done = self.done()
        self.assertNotRegex(done.stdout + done.stderr + self.bottega("status").stdout, "[\x1b\r]")
        self.assertIn("the implementer is working (claude-opus-5-5)\n", done.stderr)

    def test_status_keeps_itself_fresh_until_ctrl_c(self):
        self.planned()
        self.open_terminal(columns=44)
        self.type("bottega status --watch; echo exit $?")
        self.assertIn("next: bottega approve list-notes", self.see("next: bottega approve").replace("\n", ""))
        self.bottega("approve", self.task)
        self.assertNotIn("Needs you", self.see("next: bottega run"))
        self.tmux("send-keys", "C-c")
        self.assertEqual(self.see("^exit 0").count("next: bottega run"), 1)


class Campaigns(Tmux, Campaign, Sandbox):
    def test_each_job_has_its_line(self):
        self.turns(implement=f"{act('make')}; {until('built')}; {BUILD}")
        self.splits("Shop", Cart="", Help="")
        self.designed("--autonomy", "unattended", *DIRECT)
        self.open_terminal()
        self.type("bottega campaign run --jobs 2 --watch")
        self.see(r"(^(2 Cart|3 Help)  implement  claude-opus-5-5 .* Bash: make\n){2}")
        self.assertEqual([(item["id"], item["attention"]) for item in self.json("status")],
                         [("1", "running"), ("2", "running"), ("3", "running")])
        (self.stage / "built").touch()
        self.see(r"^watching  \d+s  for merges and gates")

    def test_more_jobs_than_rows_are_counted(self):
        self.turns(implement=f"{until('built')}; {BUILD}")
        self.splits("Shop", **{f"Part{number}": "" for number in range(6)})
        self.designed("--autonomy", "unattended", *DIRECT)
        self.open_terminal(rows=5)
        self.type("bottega campaign run --jobs 6")
        self.see(r"\A(\d Part\d  implement .*\n){3}… and 3 more\n")
        self.tmux("send-keys", "C-c")
        self.assertNotIn("more", self.see("^error: interrupted"))


class OnAForge(Tmux, Campaign, GitHubSandbox):
    def test_the_wait_for_checks_has_a_line(self):
        self.set_settings(auto_merge={})
        self.lone_task("Cart", *UNATTENDED)
        self.open_terminal()
        self.type("bottega campaign run")
        self.see(r"^1 Cart  waiting  [3-9]s  .*check")
