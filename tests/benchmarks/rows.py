"""One measurement beside its baseline and its target."""
from dataclasses import dataclass


@dataclass
class Row:
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    holds: bool = True

    def __str__(self) -> str:
        verdict = "" if not self.target else "yes" if self.holds else "NO"
        return f"| {self.what} | {self.measured} | {self.baseline} | {self.target} | {verdict} |"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def against(what: str, seconds: float, baseline: str, baseline_seconds: float, most: float | None = None) -> Row:
    ratio = seconds / baseline_seconds
    row = Row(what, f"{duration(seconds)}, {ratio:.2f}×", f"{baseline}: {duration(baseline_seconds)}")
    if most is not None:
        row.target, row.holds = f"{most:g}×", ratio <= most
    return row


def memory(what: str, mebibytes: float, most: float) -> Row:
    return Row(what, f"{mebibytes:.1f} MiB", "", f"{most:.3g} MiB", mebibytes <= most)
