"""What each release stored, in tests/released, opens whole, and the work in it can go on."""
import json
import shutil
import subprocess

from support.release import PARTS, PLACE, RELEASED, AllProcesses


class Released(AllProcesses):
    def thaw(self, folder):
        for part in PARTS:
            shutil.rmtree(self.root / part, ignore_errors=True)
        subprocess.run(["tar", "-xzf", folder / "disk.tar.gz", "--no-same-owner"], cwd=self.root, check=True)
        self.git("remote", "set-url", "origin", self.origin)

    def assert_holds(self, now, then, where):
        """Keys may be added, and paths differ."""
        if isinstance(then, dict):
            for key, value in then.items():
                self.assert_holds(now[key], value, f"{where}.{key}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), where)
            for number, pair in enumerate(zip(now, then)):
                self.assert_holds(*pair, f"{where}[{number}]")
        elif where.endswith(".next"):
            self.assertEqual(now is None, then is None, where)  # A hint may name another command.
        elif str(PLACE) not in str(then):
            self.assertEqual(now, then, where)

    def releases(self):
        folders = sorted(RELEASED.iterdir())
        self.assertTrue(folders)
        return folders

    def test_it_gives_the_same_answers_and_goes_on(self):
        for folder in self.releases():
            self.thaw(folder)
            for query, then in json.loads((folder / "answers.json").read_text()).items():
                self.assert_holds(self.json(*query.split()), then, f"{folder.name}: {query}")
            for subject in ("pushed", "notes", "#" + self.node("Shop")["id"]):
                self.assertIn("Work and evidence", self.bottega("report", subject, "--output", "-").stdout)
            self.assertEqual(self.json("resume", "stopped")["phase"], "done")
            self.atdd("retry", "remove-note")
            self.atdd("run")
            self.campaign("unpark", self.node("Help")["id"])
            self.campaign("run", code=4)
            self.assertEqual(self.landed(), ["Cart", "Help"])

    def test_a_task_that_it_left_at_any_point_of_planning_goes_on(self):
        for folder in self.releases():
            for last in ("created", "work-started", "work-finished", "approved"):
                with self.subTest(release=folder.name, last=last):
                    self.thaw(folder)
                    [task] = self.data.glob("tasks/*/*-stopped")
                    lines = (task / "journal.jsonl").read_text().splitlines(keepends=True)
                    kept = [json.loads(line)["type"] for line in lines].index(last) + 1
                    (task / "journal.jsonl").write_text("".join(lines[:kept]))
                    (task / "state.json").unlink()
                    (task / "task.md").write_text((task / "task.md").read_text().replace("[x]", "[ ]"))
                    for _ in range(4):
                        if (state := self.json("show", task.name))["phase"] != "done":
                            self.bottega(state["next"]["verb"], task.name)
                    self.assertEqual(self.json("show", task.name)["phase"], "done")

    def test_its_lock_is_read_and_its_pins_are_kept(self):
        for folder in self.releases():
            lock = shutil.copy(folder / "bottega.lock", self.repo)
            self.bottega("plugin", "lock", "--add")
            self.bottega("plugin", "verify")
            with open(lock) as now, open(folder / "bottega.lock") as then:
                pins, old_pins = json.load(now)["plugins"], json.load(then)["plugins"]
            self.assertLessEqual(set(old_pins["claude"]["hashes"]), set(pins["claude"]["hashes"]))
            self.assertEqual(pins["local"]["bundled"], [folder.name])
