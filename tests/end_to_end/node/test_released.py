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

    def test_its_lock_is_read_and_its_pins_are_kept(self):
        for folder in self.releases():
            lock = shutil.copy(folder / "bottega.lock", self.repo)
            self.bottega("plugin", "lock", "--add")
            self.bottega("plugin", "verify")
            with open(lock) as now, open(folder / "bottega.lock") as then:
                pins, old_pins = json.load(now)["plugins"], json.load(then)["plugins"]
            self.assertLessEqual(set(old_pins["claude"]["hashes"]), set(pins["claude"]["hashes"]))
            self.assertEqual(pins["local"]["bundled"], [folder.name])
