"""Writes what became of each test, for pytest and unittest. To pytest it is a plugin: PYTEST_DONT_REWRITE."""
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

VARIABLE = "BOTTEGA_RESULTS"


def drop_junit_option(folder: str) -> None:
    """That option is for a Python that never sees this plugin. Here it would displace the project's own report."""
    if "PYTEST_ADDOPTS" in os.environ:
        option = '--junitxml="{}/pytest/$PWD/$PYTHONPATH/report.xml"'.format(folder)
        os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace(option, "")


class Records:
    """The results of one run of a runner. While it lasts, the runners that its tests start write none."""

    def __init__(self) -> None:
        self.folder = os.environ.pop(VARIABLE)
        drop_junit_option(self.folder)
        self.tree = os.environ.get("BOTTEGA_TREE", os.getcwd())
        self.path = os.path.join(self.folder, os.urandom(8).hex() + ".records")
        self.outcomes: "dict[tuple[str, str, str], str]" = {}
        self.append("bottega-results 1\n")

    def append(self, text: str) -> None:
        with open(self.path, "a", encoding="utf-8", errors="replace") as file:
            file.write(text)

    def note(self, file: str, group: str, name: str, outcome: str) -> None:
        key = (os.path.relpath(file, self.tree) if file else "", group, name)
        if (self.outcomes.get(key), outcome) != ("retried", "passed") and self.outcomes.get(key) != "failed":
            self.outcomes[key] = outcome

    def close(self) -> None:
        lines = ["\t".join([outcome] + [" ".join(part.split()) for part in key])
                 for key, outcome in self.outcomes.items()]
        self.append("\n".join(lines + ["end\n"]))
        os.environ[VARIABLE] = self.folder


class PytestListener:
    def __init__(self, root: str) -> None:
        self.root = root
        self.records = Records()

    def note(self, node: str, outcome: str) -> None:
        place, bracket, parameters = node.partition("[")
        file, *names = place.split("::")
        name = names.pop() + bracket + parameters if names else file
        self.records.note(os.path.join(self.root, file), "::".join(names), name, outcome)

    def pytest_runtest_logreport(self, report: "Any") -> None:
        if report.outcome in ("failed", "skipped") or (report.outcome == "passed" and report.when == "call"):
            self.note(report.nodeid, report.outcome)
        elif report.outcome == "rerun":
            self.note(report.nodeid, "retried")

    def pytest_collectreport(self, report: "Any") -> None:
        if report.failed:
            self.note(report.nodeid, "failed")

    def pytest_unconfigure(self) -> None:
        self.records.close()


def pytest_configure(config: "Any") -> None:
    if VARIABLE in os.environ:
        config.pluginmanager.register(PytestListener(str(config.rootdir)))


def listen_to(result: "Any", records: Records) -> None:
    def wrap(method: str, outcome: str) -> None:
        original = getattr(result, method, None)

        def add(test: "Any", *details: "Any", **named: "Any") -> "Any":
            if method != "addSubTest" or details[-1:] != (None,):
                case = getattr(test, "test_case", test)
                module = type(case).__module__
                is_own = not module.startswith(("unittest.", "doctest"))
                file = getattr(sys.modules.get(module), "__file__", "") if is_own else ""
                group, _, name = str(case.id()).rpartition(".") if is_own else ("", "", str(case.id()))
                records.note(file, group.rpartition(".")[2], name, outcome)
                if method == "addSubTest":
                    records.note(file, group.rpartition(".")[2], name + details[0].id()[len(case.id()):], outcome)
            return original(test, *details, **named) if original else None

        if original:
            setattr(result, method, add)

    wrap("addSuccess", "passed")
    for method in ("addFailure", "addError", "addUnexpectedSuccess", "addSubTest"):
        wrap(method, "failed")
    for method in ("addSkip", "addExpectedFailure"):
        wrap(method, "skipped")


def hook_unittest(module: "Any") -> None:
    run: "Callable[[Any, Any], Any]" = module.TextTestRunner.run

    def run_and_record(runner: "Any", suite: "Any") -> "Any":
        if VARIABLE not in os.environ:
            return run(runner, suite)
        records = Records()
        make_result = runner._makeResult

        def make_and_listen() -> "Any":
            result = make_result()
            listen_to(result, records)
            return result

        runner._makeResult = make_and_listen
        result = run(runner, suite)
        runner._makeResult = make_result
        records.close()
        return result

    module.TextTestRunner.run = run_and_record
