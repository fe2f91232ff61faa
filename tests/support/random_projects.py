"""Small random projects, a change to each, and what its repository and its machine went through before.

Nothing here says whether the suite passes after a change. A fresh clone is asked that.
"""
import random
from dataclasses import dataclass, field

# Each tests/*.sh is one test. Those that exit with 77 are skipped.
RUNNER = """count=0 status=0
for test in tests/*.sh; do
  count=$((count + 1)) code=0
  sh -e "$test" >&2 || code=$?
  case $code in
    0) echo "ok $count - $test" ;;
    77) echo "ok $count - $test # SKIP" ;;
    *) echo "not ok $count - $test"; status=1 ;;
  esac
done >results.tap
echo "1..$count" >>results.tap
exit $status
"""
# The same tests for unittest and pytest. bottega asks those for their results, and only the oracle reads results.tap.
PYTHON_RUNNER = """import glob, subprocess, unittest

def script_test(path):
    def test(self):
        code = subprocess.call(["sh", "-e", path])
        with open("results.tap", "a") as results:
            print("not ok" if code else "ok", "-", path, file=results)
        self.assertEqual(code, 0)
    return test

class Scripts(unittest.TestCase):
    pass

for path in glob.glob("tests/*.sh"):
    setattr(Scripts, "test_" + path[len("tests/"):-len(".sh")], script_test(path))
"""
COMMANDS = {"exit code": "sh run.sh", "tap": "sh run.sh", "unittest": "python3 -B -m unittest test_scripts",
            "pytest": "python3 -B -m pytest -q -p no:cacheprovider test_scripts.py"}
IGNORED = "results.tap\ngenerated/\ninstalled/\nbuild/\ntarget/\nlocal/\n"
SAME_DATE = "GIT_AUTHOR_DATE=2020-01-01T00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00Z"
SERVICE_UP, SERVICE_DOWN = 'touch "$STAGE/service"', 'rm -f "$STAGE/service"'
WORDS = ("fee", "tax", "rate", "limit", "weight", "zone")


@dataclass
class Scenario:
    """All commands are shell, and run in a checkout. `$STAGE` is the machine."""
    seed: int
    kind: str
    by_task: bool
    runner: str
    is_committed: bool  # Whether `prove` meets the change as a commit, or as edited files.
    files: dict = field(default_factory=dict)
    prepare: list = field(default_factory=list)  # Before the base is committed.
    setup: list = field(default_factory=list)
    build: list = field(default_factory=list)  # The first steps of the test command.
    change: list = field(default_factory=list)
    earlier: str = "nothing"
    other_change: str = "echo '# Other work.' >> src/notes.sh"  # The work of an earlier run on another tree.
    meanwhile: str = "true"  # What happens to the machine between the earlier run and the one that is judged.

    @property
    def setup_cmd(self):
        return " && ".join(self.setup)

    @property
    def test_cmd(self):
        return " && ".join([*self.build, COMMANDS[self.runner]])

    @property
    def settings(self):
        settings = {"test_cmd": self.test_cmd, "setup_cmd": self.setup_cmd}
        return {**settings, "test_report": "results.tap"} if self.runner == "tap" else settings


class Maker:
    """A method whose name starts with `with_` adds a part to the project. Those in KINDS make the change."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        kind = KINDS[seed % len(KINDS)]
        # Each kind takes turns at `prove` and at a task, so that few seeds cover both.
        by_task = (seed // len(KINDS) + seed % len(KINDS)) % 2 == 1
        self.scenario = Scenario(seed, kind, by_task, runner=self.random.choice(["exit code", "tap", "tap"]),
                                 is_committed=self.random.random() < 0.5)
        self.files = self.scenario.files
        self.names = self.random.sample(WORDS, self.random.randint(2, 4))
        self.name = self.names[0]
        self.parts = set()

    def make(self):
        self.with_modules()
        for part in (self.with_generated_file, self.with_build_folder, self.with_dependency):
            if self.random.random() < 0.25:
                part()
        self.scenario.earlier = self.random.choice(EARLIER)
        getattr(self, self.scenario.kind)()
        self.with_runner()
        if self.random.random() < 0.3:
            self.harmless_edit()
        return self.scenario

    def does(self, *commands):
        self.scenario.change.extend(commands)

    def is_new(self, part):
        was_there = part in self.parts
        self.parts.add(part)
        return not was_there

    # Parts of a project

    def with_modules(self):
        self.files.update({".gitignore": IGNORED, "src/notes.sh": "# Nothing reads this.\n"})
        for name in self.names:
            value = self.random.randint(10, 99)
            self.files[f"src/{name}.sh"] = f"{name}={value}\n"
            self.files[f"tests/{name}.sh"] = f'. src/{name}.sh\ntest "${name}" = {value}\n'

    def with_runner(self):
        if self.scenario.runner in ("unittest", "pytest"):
            self.files["test_scripts.py"] = PYTHON_RUNNER
        else:
            self.files["run.sh"] = RUNNER

    def with_results_by_test(self):
        self.scenario.runner = self.random.choice(["tap", "unittest", "pytest"])

    def with_generated_file(self):
        if self.is_new("generated"):
            self.files["src/table.txt"] = "north\nsouth\n"
            self.files["tests/table.sh"] = "grep -qx NORTH generated/table\n"
            self.scenario.setup.append("mkdir -p generated && tr a-z A-Z < src/table.txt > generated/table")

    def with_build_folder(self):
        """bottega keeps that folder unasked, for the sake of the file beside it."""
        if self.is_new("build"):
            marker, text, folder = self.random.choice([
                ("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\n", "build"),
                ("Cargo.toml", '[package]\nname = "post"\n', "target")])
            self.files.update({marker: text, "assets/rates.csv": "20\n", "assets/spare.csv": "0\n",
                               "src/load.sh": f"load() {{ cat {folder}/rates.csv; }}\n",
                               "tests/load.sh": '. src/load.sh\ntest "$(load)" = 20\n'})
            self.scenario.build.append(f"mkdir -p {folder} && cp assets/* {folder}")

    def with_dependency(self):
        if self.is_new("dependency"):
            self.files.update({"deps/all.txt": "left\n", "src/pad.sh": ". installed/left\n",
                               "tests/pad.sh": '. src/pad.sh\ntest "$left" = yes\n'})
            self.scenario.setup.append(
                'mkdir -p installed && for each in $(cat deps/all.txt); do echo "$each=yes" > "installed/$each"; done')

    def with_submodule(self):
        self.files["tests/vendor.sh"] = "grep -qx 90 vendor/price\n"
        self.scenario.prepare += [
            'git init -q -b main "$STAGE/vendor"',
            '(cd "$STAGE/vendor"; echo 90 > price; git add .; git commit -qm First)',
            'git clone -q --bare "$STAGE/vendor" "$STAGE/vendor.git"',
            'git submodule -q add "$STAGE/vendor.git" vendor']

    def with_failing_test(self):
        self.files["tests/old_bug.sh"] = "test -e src/fix.sh\n"

    # Changes to plain files

    def harmless_edit(self):
        self.does(f"echo '# In cents.' >> src/{self.names[1]}.sh")

    def breaking_edit(self):
        self.does(f"echo {self.name}=0 > src/{self.name}.sh")

    def new_feature(self):
        self.does("echo refund=5 > src/refund.sh",
                  f"""echo '. src/refund.sh; test "$refund" = {self.random.choice([5, 5, 6])}' > tests/refund.sh""")

    def rename(self):
        self.does(f"mv src/{self.name}.sh src/moved.sh")
        if self.random.random() < 0.5:
            self.does(f"echo '. src/moved.sh' > src/{self.name}.sh")

    def deletion(self):
        self.does(f"rm src/{self.random.choice([self.name, 'notes'])}.sh")

    def ignored_file(self):
        module = f"{self.name}.sh"
        self.does("mkdir -p local", f"mv src/{module} local", f"echo '. local/{module}' > src/{module}")

    # Changes that what an earlier run left would hide

    def broken_source_of_generated_file(self):
        self.with_generated_file()
        self.does("echo south > src/table.txt")

    def extended_source_of_generated_file(self):
        self.with_generated_file()
        self.does("echo east >> src/table.txt", "echo 'grep -qx EAST generated/table' > tests/east.sh")

    def lost_input_of_build(self):
        self.with_build_folder()
        self.does(self.random.choice(["mv assets/rates.csv assets/tariff.csv", "rm assets/rates.csv"]))

    def use_of_another_trees_build(self):
        self.with_build_folder()
        self.scenario.earlier = self.random.choice(["prove of another tree", "task on another tree"])
        self.scenario.other_change = "echo 20 > assets/tariff.csv"
        self.does("sed -i s/rates/tariff/ src/load.sh")

    def added_dependency(self):
        self.with_dependency()
        self.does("echo right >> deps/all.txt", "echo '. installed/right' >> src/pad.sh")

    def dropped_dependency(self):
        self.with_dependency()
        self.does("echo right > deps/all.txt")

    # Submodules

    def fetchable_submodule(self):
        """The commit is there beforehand, since an agent may not push."""
        self.with_submodule()
        edit = self.random.choice(["echo 85 >> price", "echo 85 > price"])
        self.scenario.prepare.append(
            f'(cd "$STAGE/vendor"; {edit}; git commit -qam Next; git push -q ../vendor.git HEAD:refs/heads/next)')
        self.does("git submodule -q update --init", "(cd vendor; git fetch -q origin next; git checkout -q FETCH_HEAD)")

    def unfetchable_submodule(self):
        """The commit's date is fixed, so that an earlier run can have the same tree."""
        self.with_submodule()
        self.does("git submodule -q update --init", f"(cd vendor; echo 85 >> price; {SAME_DATE} git commit -qam Next)")

    # Red bases

    def harmless_edit_on_red_base(self):
        self.with_failing_test()
        self.with_results_by_test()
        self.harmless_edit()

    def breaking_edit_on_red_base(self):
        self.with_failing_test()
        self.with_results_by_test()
        self.breaking_edit()

    def fix_of_red_base(self):
        self.with_failing_test()
        self.does("echo '# Fixed.' > src/fix.sh")

    def edit_where_all_is_skipped(self):
        self.scenario.runner = "tap"
        for name in self.files:
            if name.startswith("tests/"):
                self.files[name] = "exit 77\n" + self.files[name]
        self.breaking_edit()

    # A machine that changes

    def service_goes_down(self):
        """Only the work needs the service, so the base excuses nothing."""
        self.scenario.prepare.append(SERVICE_UP)
        self.scenario.meanwhile = SERVICE_DOWN
        self.scenario.earlier = self.random.choice(["prove of the same tree", "task on the same tree"])
        self.does(f"""echo 'test -e "$STAGE/service"' >> src/{self.name}.sh""")

    def service_comes_up(self):
        """The earlier run saw the base fail the very test that the work breaks."""
        test = f"tests/{self.name}.sh"
        self.files[test] = 'test -e "$STAGE/service"\n' + self.files[test]
        self.scenario.meanwhile = SERVICE_UP
        self.with_results_by_test()
        self.scenario.earlier = self.random.choice(EARLIER[1:])
        self.breaking_edit()


KINDS = ("harmless_edit", "breaking_edit", "new_feature", "rename", "deletion", "ignored_file",
         "broken_source_of_generated_file", "extended_source_of_generated_file", "lost_input_of_build",
         "use_of_another_trees_build", "added_dependency", "dropped_dependency", "fetchable_submodule",
         "unfetchable_submodule", "harmless_edit_on_red_base", "breaking_edit_on_red_base", "fix_of_red_base",
         "edit_where_all_is_skipped", "service_goes_down", "service_comes_up")
EARLIER = ("nothing", "prove of another tree", "prove of the same tree", "task on another tree",
           "task on the same tree")


def scenario_of(seed):
    return Maker(seed).make()
