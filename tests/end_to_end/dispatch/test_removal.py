"""A removal keeps whatever exists nowhere else, and says where."""
import re
from pathlib import Path

from support.promises import NOTE_PLACE, InTask, in_every_process
from support.sandbox import write_script
from support.story import SUITE

INNER = "git init -q {0}; echo only here > {0}/app.js; git -C {0} add -A; git -C {0} commit -m Start"
BUILDS = f"mkdir -p out; touch out/$$; {SUITE}"
ONLY_STAGED = "echo Draft. > draft.txt; git add draft.txt; rm draft.txt"


class Keeping:
    def kept(self, said, name):
        """The place that bottega names for it."""
        [place] = re.findall(rf"{re.escape(name)} .*is kept (?:in|as) (/.*)", said)
        self.assertIn(self.data, Path(place).parents)
        return Path(place)

    def assert_repository_is_kept(self, said, name):
        self.assertEqual(self.git("log", "--format=%s", cwd=self.kept(said, name)), "Start")
        self.assertEqual((self.kept(said, name) / "app.js").read_text(), "only here\n")


@in_every_process
class Removal(Keeping):
    def remove_after(self, author, accept=""):
        self.agents(author=f"{NOTE_PLACE}; {author}", accept=accept)
        said = self.complete() + self.clear_up()
        self.assertFalse(self.noted_path("worktree").exists(), said)
        return said

    def test_an_inner_repository(self):
        self.assert_repository_is_kept(self.remove_after(INNER.format("web")), "web")

    def test_an_inner_repository_that_was_staged(self):
        said = self.remove_after(INNER.format("web") + "; git add -A", accept="web")
        self.assert_repository_is_kept(said, "web")

    def test_an_inner_repository_in_an_ignored_folder_unless_it_is_a_mere_clone(self):
        self.commit({".gitignore": "vendor/\n"})
        said = self.remove_after(f"{INNER.format('vendor/web')}; git clone -q vendor/web vendor/clone")
        self.assert_repository_is_kept(said, "vendor/web")
        self.assertNotIn("vendor/clone", said)

    def test_an_included_file_that_was_edited_goes_to_no_ref(self):
        self.commit({".gitignore": "*.env\n", ".worktreeinclude": "*.env\n", "a.env": "KEY=1\n", "b.env": "KEY=2\n"})
        said = self.remove_after("echo KEY=edited > a.env")
        kept = self.kept(said, "a.env")
        self.assertEqual((kept.read_text(), kept.stat().st_mode & 0o777), ("KEY=edited\n", 0o600))
        self.assertNotIn("b.env", said)
        self.assertNotIn("a.env", self.saved())

    def test_what_is_only_in_the_index(self):
        write_script(self.repo / ".git/hooks/pre-push", f"[ ! -e src/add-note ] || {{ {ONLY_STAGED}; }}")
        self.assertIn("what was staged, and is in no file, is kept as", self.remove_after("true"))
        self.assertIn("draft.txt", self.saved())

    def test_a_read_only_cache_just_goes(self):
        self.commit({".gitignore": "cache/\n"})
        self.change_settings(setup_cmd="mkdir -p cache/module; touch cache/module/file; chmod 555 cache/module cache")
        self.as_an_ordinary_user()
        self.assertNotIn("is kept", self.remove_after("true"))

    def test_ignored_files_that_no_tool_made_are_named_to_the_reviewer_and_kept(self):
        self.commit({".gitignore": "*.csv\n*.conf\ndata/\ndeps/\nout/\nnode_modules/\n__pycache__/\nvendor/\n"})
        self.change_settings(setup_cmd="mkdir data deps; echo 1 | tee deps/lib same.conf edited.conf", test_cmd=BUILDS)
        said = self.remove_after(f"""{BUILDS}
            echo by hand | tee rates.csv edited.conf data/notes; touch same.conf
            mkdir -p node_modules/a data/__pycache__ env/lib; echo '*' > env/.gitignore
            touch node_modules/a/index.js data/__pycache__/a.pyc deps/more env/pyvenv.cfg env/lib/a.py
            git clone -q "$STAGE/../origin.git" vendor/clone; echo by hand > vendor/clone/patch""")
        named = re.search(r"### Files that git ignores.*?```\w*\n(.*?)```", self.prompt(self.reviewer), re.S)[1].split()
        self.assertEqual(named, ["data/notes", "edited.conf", "rates.csv"])
        kept = self.kept(said, "git ignores")
        self.assertEqual({str(file.relative_to(kept)): file.read_text() for file in kept.rglob("*") if file.is_file()},
                         dict.fromkeys([*named, "vendor/clone/patch"], "by hand\n"))


class TaskVerbs(Keeping, InTask):
    def test_an_agents_files_where_setup_or_the_suite_writes_too_are_named_and_kept(self):
        self.commit({".gitignore": "*.log\n*.csv\ndata/\nsamples/\ndb.sqlite3\n"})
        self.change_settings(setup_cmd="mkdir samples; touch samples/first", test_cmd=(
            f"mkdir -p data out; touch data/run.log out/run.log db.sqlite3; {SUITE}"))
        files = ["data/labels", "db.sqlite3", "out/rates.csv", "samples/second"]
        self.agents(author=f"mkdir data out; echo by hand | tee {' '.join(files)}")
        kept = self.kept(self.complete() + self.clear_up(), "git ignores")
        self.assertIn("\n".join(files), self.prompt(self.reviewer))
        self.assertEqual(sorted(str(file.relative_to(kept)) for file in kept.rglob("*") if file.is_file()), files)

    def test_prune(self):
        self.agents(author=INNER.format("web"))
        self.complete()
        self.git("push", "-q", "origin", f"{self.branch}:main")
        self.assert_repository_is_kept(self.bottega("prune").stderr, "web")
        self.assertFalse(self.worktree.exists())

    def test_rewind(self):
        self.agents(author=f"{INNER.format('web')}; git add -A; {ONLY_STAGED}", accept="web")
        self.begin()
        self.go_on()
        self.assert_repository_is_kept(self.bottega("rewind", self.task, 1).stderr, "web")
        self.assertIn("draft.txt", self.saved())
