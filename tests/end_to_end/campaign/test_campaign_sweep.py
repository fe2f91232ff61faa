"""kill -9 before the durable writes and outside effects of a campaign."""
from support.campaign import DIRECT, TARGET, UNATTENDED, Campaign
from support.crash_sweep import CrashSandbox
from support.lanes import lane_held

RUN = ("campaign", "run")


class Killed(Campaign, CrashSandbox):
    init_flags = ("--template=",)

    def finish(self):
        return {"exit": self.bottega(*RUN, code=None).returncode,
                "nodes": [(node["title"], node["parent"], node["after"], node["step"], node["state"])
                          for node in self.json("campaign", "status")],
                "dispatches": self.roles(),
                "pulls": [(pull["head"], pull["state"]) for pull in self.json("pulls")],
                "branches": self.remote_branches(),
                "history": self.git("log", "--format=%T %s", TARGET, cwd=self.origin)}

    def test_halfway_through_a_fan_out(self):
        self.splits("Shop", Cart="", Help="Cart")
        self.change_manifest(lambda manifest: manifest["steps"]["generate-spec"].update(gate="human"))
        self.designed()
        result, _ = self.sweep(RUN, self.finish, every=14, code=4)
        self.assertEqual(result["nodes"], [("Shop", None, [], "delegate", "waiting"),
                                           ("Cart", "1", [], "generate-spec", "waiting"),
                                           ("Help", "1", ["2"], "generate-spec", "blocked")])

    def test_between_a_merge_and_the_closing_of_its_node(self):
        self.assert_delivery_is_swept(UNATTENDED, pulls=[("task/1", "merged"), (TARGET, "open")])

    def test_between_a_direct_commit_and_the_closing_of_its_node(self):
        self.assert_delivery_is_swept(DIRECT, pulls=[(TARGET, "open")])

    def assert_delivery_is_swept(self, flags, pulls):
        cart = self.lone_task("Cart", *flags)
        self.campaign("set-mode", cart, "--autonomy", "step")
        for _ in range(3):
            self.bottega(*RUN, code=4)
        self.campaign("set-mode", cart, "--autonomy", "unattended")
        result, _ = self.sweep(RUN, self.finish, every=14)
        self.assertEqual((result["exit"], result["pulls"], result["branches"]), (0, pulls, ["main", TARGET]))

    def test_a_whole_tree_ends_the_same_with_nothing_twice(self):
        self.splits("Shop", Catalog="")
        self.splits("Catalog", List="")
        self.designed(*UNATTENDED)
        result, _ = self.sweep(RUN, self.finish, every=41, code=4)
        self.assertEqual(result["pulls"], [("task/3", "merged"), (TARGET, "open")])


class KilledInABatch(Campaign, CrashSandbox):
    init_flags = ("--template=",)
    finish = Killed.finish

    def faulted(self, *args):
        with lane_held(self, TARGET, 2):
            return super().faulted(*args)

    def assert_batch_is_swept(self, flags):
        nodes = [self.lone_task(title, *flags) for title in ("Cart", "Help")]
        for node in nodes:
            self.campaign("set-mode", node, "--autonomy", "step")
        for _ in range(3):
            self.bottega(*RUN, code=4)
        for node in nodes:
            self.campaign("set-mode", node, "--autonomy", "unattended")
        result, _ = self.sweep(RUN, self.finish, every=13)
        self.assertEqual((result["exit"], self.landed()), (0, ["Cart", "Help"]))

    def test_of_direct_commits(self):
        self.assert_batch_is_swept(DIRECT)

    def test_of_pull_requests(self):
        self.assert_batch_is_swept(UNATTENDED)
