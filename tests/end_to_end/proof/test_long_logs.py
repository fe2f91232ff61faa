"""A test log keeps its start and its end within 32 MiB."""
import re

from support.sandbox import Sandbox

LIMIT = 32 << 20
NOTE = rb"\n\[bottega cut (\d+) bytes here, to keep this log within 32 MiB]\n"


class LongLogs(Sandbox):
    def log_of(self, command):
        self.commit({"bottega.json": {"test_cmd": command}})
        self.done()
        return (self.task_dir / "runs/002-implementer/tests.log").read_bytes()

    def parts_of(self, log):
        """The start, how many bytes were cut, and the end."""
        self.assertLessEqual(len(log), LIMIT)
        start, cut, end = re.split(NOTE, log)
        self.assertGreater(min(len(start), len(end)), LIMIT // 5)
        return start, int(cut), end

    def test_one_that_just_fits_is_whole(self):
        log = self.log_of(f"yes | head -c {LIMIT}")
        self.assertEqual((len(log), log.count(b"y\n")), (LIMIT, LIMIT // 2))

    def test_whole_lines_are_kept_and_the_rest_is_counted(self):
        printed = b"".join(b"%099d\n" % number for number in range(700_000))
        (self.stage / "printed").write_bytes(printed)
        start, cut, end = self.parts_of(self.log_of(
            'cat "$STAGE/printed"; find "$HOME" -name tests.log -printf %s > "$STAGE/size"'))
        self.assertTrue(printed.startswith(start) and printed.endswith(end))
        self.assertEqual((len(start) % 100, len(end) % 100, len(start) + cut + len(end)), (0, 0, len(printed)))
        self.assertLessEqual(int((self.stage / "size").read_text()), LIMIT, "while the command runs")

    def test_a_cut_splits_neither_a_secret_nor_a_character(self):
        self.configure(env={"KEY": "${MY_KEY}"})
        self.env["MY_KEY"] = "Q" + "Z" * 200
        (self.stage / "printed").write_text((self.env["MY_KEY"] + "€" * 300) * 40_000, encoding="utf-8")
        start, _, end = self.parts_of(self.log_of('cat "$STAGE/printed"'))
        for part in (start, end):
            self.assertEqual(set(part.decode()), set("[masked]€"))
