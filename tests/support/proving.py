"""For tests of `bottega prove`."""
import subprocess

from support.sandbox import Sandbox


class Proving(Sandbox):
    def setUp(self):
        super().setUp()
        self.config.unlink()
        (self.bin / "claude").unlink()

    def edit(self, shell="true", **files):
        """Starts again from the trunk, and leaves the change uncommitted."""
        self.git("reset", "-q", "--hard")
        self.git("clean", "-qfd")
        self.git("switch", "-qC", "mine", self.trunk)
        for name, text in files.items():
            (self.repo / name).write_text(text)
        subprocess.run(["sh", "-ec", shell], cwd=self.repo, env=self.env, check=True)

    def prove(self, *args, code, **options):
        before = self.git("status", "--porcelain", "--ignored")
        answer = self.json("prove", *args, code=code, **options)
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), before)
        self.assertEqual(answer["proved"], code == 0)
        return answer

    def findings(self, *args):
        """Of work that is refused although its suite passes: each name, with its floor."""
        answer = self.prove(*args, code=3)
        self.assertTrue(answer["floors"][0]["holds"], answer["floors"][0])
        return {finding["name"]: finding["floor"] for finding in answer["findings"]}

    def refusal(self, *args):
        """What the first floor that does not hold says."""
        return next(floor["detail"] for floor in self.prove(*args, code=3)["floors"] if not floor["holds"])
