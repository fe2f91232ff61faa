"""Probes change no program's result, and record exactly the statements that run."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.random_programs import SPELLINGS, Program
from support.sandbox import BOTTEGA, TESTS, skip

PROBER = BOTTEGA.parent.parent / "tests/probe_every_statement"
PATH = f"{TESTS}/node_modules/.bin:{os.environ['PATH']}"
SEED, FUNCTIONS = 1, 25


class RandomPrograms(unittest.TestCase):
    def output(self, spelling, folder):
        environment = {"PATH": PATH, "HOME": str(folder), "LANG": "C.UTF-8",
                       "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))}
        done = subprocess.run(spelling.command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout[-2000:])
        return done.stdout

    def check(self, spelling, folder):
        program, file = Program(spelling, SEED, FUNCTIONS), folder / spelling.file
        records = folder / "it's a \"folder\" \\ $HOME #{1} ??/"
        records.mkdir()
        file.write_text(program.text)
        plain = self.output(spelling, folder)
        file.write_bytes(subprocess.check_output([PROBER, file, records]))
        self.assertEqual(self.output(spelling, folder), plain)
        lines = {int(record.name) // 100 for record in records.iterdir()}
        self.assertEqual(lines & program.statements, program.reached)
        self.assertGreater(len(program.statements - program.reached), 10)

    def test_in_each_language(self):
        for spelling in SPELLINGS:
            with self.subTest(spelling.file), tempfile.TemporaryDirectory() as folder:
                tool = spelling.command.split()[0]
                shutil.which(tool, path=PATH) or skip(f"{tool} is not installed")
                self.check(spelling, Path(folder))
