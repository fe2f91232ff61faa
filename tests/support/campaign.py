"""Campaigns whose agents behave. Mix `Campaign` into any Sandbox."""
import json

from support.sandbox import READY, say, write_script

# The branch of a deep campaign.
TARGET = "shop"
# A piece is a file under src/, named by its title. Any script under tests/ is a test.
SUITE = 'for t in tests/*.sh; do sh "$t" || exit 1; done'
BUILD = 'mkdir -p src; ls src > "$STAGE/seen.$BOTTEGA_TITLE"; echo made > "src/$BOTTEGA_TITLE"; echo Built.'
SPECIFY = '[ ! -e "$STAGE/children.$BOTTEGA_TITLE" ] || signal compound "too large"; echo "Spec of $BOTTEGA_TITLE."'
SPLIT = 'cp "$STAGE/children.$BOTTEGA_TITLE" "$BOTTEGA_RUN_DIR/scratch/children.json"; echo Split.'
UNATTENDED = ("--autonomy", "unattended", "--target", TARGET)
DIRECT = ("--delivery", "direct", "--target", TARGET)
NO_WAITS = {"checks_grace_minutes": 0, "idle_window_minutes": 0}


def only_for(title, turn, otherwise):
    return f'if [ "$BOTTEGA_TITLE" = {title} ]; then {turn}\nelse {otherwise}\nfi'


class Campaign:
    def setUp(self):
        super().setUp()
        self.commit({"bottega.json": {"test_cmd": SUITE, "auto_merge": NO_WAITS}, "tests/base.sh": "true\n"})
        self.git("push", "-q", "origin", f"{self.trunk}:{TARGET}")
        self.brief = self.root / "brief.md"
        self.brief.write_text("Sell things.\n")
        self.turns(**{"generate-design": say("The design."), "create-prp": say("The requirements."),
                      "refine-design": say("The finer design."), "generate-spec": SPECIFY, "to-issues": SPLIT,
                      "implement": BUILD, "review": READY})

    def splits(self, title, **after_by_title):
        """What to-issues will make of `title`. Below the root, that also makes it compound."""
        (self.stage / f"children.{title}").write_text(json.dumps(
            [{"title": child, "description": f"Build {child}.", "after": after.split()}
             for child, after in after_by_title.items()]))

    def set_settings(self, **settings):
        file = self.repo / "bottega.json"
        file.write_text(json.dumps({**json.loads(file.read_text()), **settings}))

    def change_manifest(self, change):
        manifest = self.json("campaign", "manifest")
        change(manifest)
        (self.repo / ".bottega").mkdir(exist_ok=True)
        (self.repo / ".bottega/pipeline.json").write_text(json.dumps(manifest))

    def campaign(self, *args, **options):
        return self.bottega("campaign", *args, **options)

    def add(self, title, *flags):
        return self.campaign("add", "--title", title, *flags).stdout.strip()

    def lone_task(self, title, *flags):
        node = self.add(title)
        self.campaign("init-task", node, "--waive-prp", *flags)
        return node

    def start(self, *flags):
        return self.campaign("start", "--title", "Shop", "--brief", self.brief, *flags).stdout.strip()

    def designed(self, *flags):
        """A campaign that is past both of its gates, and not split yet."""
        root = self.start(*flags)
        for step in ("create-prp", "refine-design"):
            self.campaign("run", root, code=4)
            self.campaign("complete", root, "--step", step)
        return root

    def nodes(self):
        """By title."""
        return {node["title"]: node for node in self.json("campaign", "status")}

    def node(self, title):
        return self.nodes()[title]

    def states(self):
        return {title: node["state"] for title, node in self.nodes().items()}

    def assert_parked(self, title, *words):
        node = self.node(title)
        self.assertEqual(node["state"], "parked", node)
        for word in words:
            self.assertIn(word, node["reason"])
        return node

    def landed(self, branch=TARGET):
        return [name.removeprefix("src/") for name in self.pushed_files(branch) if name.startswith("src/")]

    def seen_by(self, title):
        """The pieces that its implementer found in its worktree."""
        return (self.stage / f"seen.{title}").read_text().split()

    def killed_at_first_push(self):
        """Runs until a push has begun. That push has no effect."""
        hook = self.origin / "hooks/update"
        write_script(hook, f"echo $$ > '{self.stage}/pid'; while [ -e '{hook}' ]; do sleep 0.05; done; exit 1")
        run = self.spawn("campaign", "run")
        self.wait_for_pid("pid")
        run.kill()
        run.wait()
        hook.unlink()

    def remote_branches(self):
        return self.git("branch", "--format=%(refname:short)", cwd=self.origin).split()

    def colleague(self, script):
        """Runs shell in a new clone of the origin."""
        clone = self.root / "colleague"
        self.git("-c", f"alias.do=!rm -rf '{clone}'; git clone -q '{self.origin}' '{clone}'; cd '{clone}'; set -e; "
                       f"{script}", "do", cwd=self.root)

    def merge_with_git(self, branch, into=None, method="merge"):
        """As a person does on the `local` forge. The target moves first, so nothing is a fast-forward."""
        ways = {"merge": f"git merge -q --no-edit origin/{branch}",
                "squash": f"git merge -q --squash origin/{branch}; git commit -qm Squashed",
                "rebase": f"git cherry-pick ..origin/{branch}"}
        self.colleague(f"git switch -q {into or self.trunk}; echo more >> LOG; git add LOG; git commit -qm Log; "
                       f"{ways[method]}; git push -q")


class ThreeLevels(Campaign):
    """The one campaign that every tracker runs. A subclass says how a person merges there."""

    def merge_final_pull(self, url):
        raise NotImplementedError

    def test_three_levels_with_dependencies_reach_the_trunk_through_one_merge_by_a_person(self):
        self.splits("Shop", Cart="Catalog", Catalog="", Help="")
        self.splits("Catalog", Search="List", List="")
        root = self.designed(*UNATTENDED)
        trunk = self.git("rev-parse", self.trunk, cwd=self.origin)
        self.campaign("run", "--jobs", "2", code=4)

        nodes = self.nodes()
        titles = {node["id"]: title for title, node in nodes.items()}
        self.assertEqual({title: (titles.get(node["parent"]), node["kind"], node["route"], node["state"])
                          for title, node in nodes.items()},
                         {"Shop": (None, "container", "root", "waiting"),
                          "Catalog": ("Shop", "container", "compound", "closed"),
                          "List": ("Catalog", "leaf", "leaf", "closed"),
                          "Search": ("Catalog", "leaf", "leaf", "closed"),
                          "Cart": ("Shop", "leaf", "leaf", "closed"),
                          "Help": ("Shop", "leaf", "leaf", "closed")})
        self.assertIn("List", self.seen_by("Search"))
        self.assertLessEqual({"List", "Search"}, set(self.seen_by("Cart")))
        self.assertEqual(self.roles().count("implement"), 4)
        self.assertEqual(self.git("rev-parse", self.trunk, cwd=self.origin), trunk)

        self.merge_final_pull(nodes["Shop"]["pull_request_url"])
        self.campaign("run", root)
        self.assertEqual(self.landed(self.trunk), ["Cart", "Help", "List", "Search"])
        self.assertEqual(self.remote_branches(), [self.trunk, TARGET])
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 1)
