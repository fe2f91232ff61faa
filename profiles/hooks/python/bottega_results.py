"""For pytest and unittest, writes what became of each test, and keeps the expected failures from failing the run.

To pytest it is a plugin: PYTEST_DONT_REWRITE.
"""
import os
import sys

from bottega_places import HERE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    Key = tuple[str, ...]

VARIABLE = "BOTTEGA_RESULTS"
EXPECTED = "BOTTEGA_EXPECTED"
SELECTED = "BOTTEGA_SELECTED"
TREE = os.environ.get("BOTTEGA_TREE") or os.getcwd()


def drop_junit_option(folder: str) -> None:
    """That option is for a Python that never sees this plugin. Here it would displace the project's own report."""
    if "PYTEST_ADDOPTS" in os.environ:
        option = '--junitxml="{}/pytest/$PWD/$PYTHONPATH/report.xml"'.format(folder)
        os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace(option, "")


def key_of(file: str, group: str, name: str) -> "Key":
    parts = (os.path.relpath(file, TREE) if file else "", group, name.replace(TREE + "/", ""))
    return tuple(" ".join(part.split()) for part in parts)


class Expected:
    def __init__(self) -> None:
        with open(os.environ.get(EXPECTED, os.devnull), encoding="utf-8", errors="replace") as file:
            self.entries = [line.rstrip("\n").split("\t") for line in file]

    def has(self, key: "Key") -> bool:
        import re

        names = (".*".join(map(re.escape, entry[4:])) for entry in self.entries if tuple(entry[1:3]) == key[:2])
        return any(re.fullmatch(name, key[2]) for name in names)


class Selection:
    """The test files to run, of which none means all. With a selection, the first failure ends the run."""

    def __init__(self) -> None:
        with open(os.environ[SELECTED], encoding="utf-8", errors="surrogateescape") as file:
            self.files = file.read().splitlines()

    def has(self, file: str) -> bool:
        return not self.files or not file or os.path.relpath(file, TREE) in self.files

    def pytest_ignore_collect(self, collection_path: "Any") -> "bool | None":
        is_other = collection_path.is_file() and collection_path.name != "__init__.py"
        return True if is_other and not self.has(str(collection_path)) else None

    def narrow(self, suite: "Any") -> None:
        """For a suite of unittest."""
        for test in list(getattr(suite, "_tests", [])):
            if hasattr(test, "_tests"):
                self.narrow(test)
            elif not self.has(getattr(sys.modules.get(type(test).__module__), "__file__", "")):
                suite._tests.remove(test)


class Records:
    """The results of one run of a runner. While it lasts, the runners that its tests start write none."""

    def __init__(self) -> None:
        self.folder = os.environ.pop(VARIABLE)
        drop_junit_option(self.folder)
        self.path = os.path.join(self.folder, os.urandom(8).hex() + ".records")
        self.outcomes: "dict[Key, str]" = {}
        self.append("bottega-results 1\n")

    def append(self, text: str) -> None:
        with open(self.path, "a", encoding="utf-8", errors="replace") as file:
            file.write(text)

    def note(self, key: "Key", outcome: str) -> None:
        if (self.outcomes.get(key), outcome) != ("retried", "passed") and self.outcomes.get(key) != "failed":
            self.outcomes[key] = outcome

    def close(self) -> None:
        lines = ["\t".join((outcome,) + key) for key, outcome in self.outcomes.items()]
        self.append("\n".join(lines + ["end\n"]))
        os.environ[VARIABLE] = self.folder


def subtest_in(report: "Any") -> str:
    """As pytest shows it, such as " [message] (number=1)". Empty for a whole test."""
    context: "Any" = getattr(report, "context", None)
    if not hasattr(context, "kwargs"):
        return ""
    message = "" if context.msg is None else " [{}]".format(context.msg)
    values = ", ".join("{}={}".format(name, value) for name, value in sorted(context.kwargs.items()))
    return (message + (" ({})".format(values) if values else "")) or " (<subtest>)"


def key_of_report(root: str, report: "Any") -> "Key":
    place, bracket, parameters = report.nodeid.partition("[")
    file, *names = place.split("::")
    name = names.pop() + bracket + parameters if names else file
    return key_of(os.path.join(root, file), "::".join(names), name + subtest_in(report))


class PytestListener:
    def __init__(self, root: str) -> None:
        self.root = root
        self.records = Records()

    def pytest_runtest_logreport(self, report: "Any") -> None:
        has_passed = report.outcome == "passed" and report.when == "call"
        if report.outcome == "failed" or (not subtest_in(report) and (has_passed or report.outcome == "skipped")):
            self.records.note(key_of_report(self.root, report), report.outcome)
        elif report.outcome == "rerun":
            self.records.note(key_of_report(self.root, report), "retried")

    def pytest_collectreport(self, report: "Any") -> None:
        if report.failed:
            self.records.note(key_of_report(self.root, report), "unloaded")

    def pytest_unconfigure(self) -> None:
        self.records.close()


def forgiver_for_pytest(root: str, is_outermost: bool) -> object:
    import pytest

    expected = Expected()

    def forgive(report: "Any") -> None:
        if report.failed and expected.has(key_of_report(root, report)):
            report.outcome = "skipped"
            report.longrepr = (report.nodeid.partition("::")[0], 0, "Skipped: known failure")

    def before_other_plugins(report: "Any") -> "Iterator[None]":
        forgive(report)
        yield

    class Forgiver:
        pytest_runtest_logreport = staticmethod(pytest.hookimpl(hookwrapper=True)(before_other_plugins))
        pytest_collectreport = pytest_runtest_logreport

        def pytest_sessionfinish(self, session: "Any") -> None:
            no_tests_collected = 5
            if is_outermost and session.exitstatus == no_tests_collected:
                session.exitstatus = 0

    return Forgiver()


def pytest_configure(config: "Any") -> None:
    if EXPECTED in os.environ:
        config.pluginmanager.register(forgiver_for_pytest(str(config.rootdir), VARIABLE in os.environ))
    if VARIABLE in os.environ and SELECTED in os.environ:
        config.option.maxfail = 1
        if "collection_path" in config.hook.pytest_ignore_collect.spec.argnames:  # Since pytest 7.
            config.pluginmanager.register(Selection())
    if VARIABLE in os.environ:
        config.pluginmanager.register(PytestListener(str(config.rootdir)))


def key_of_case(test: "Any", subtest: "Any" = None) -> "Key":
    case = getattr(test, "test_case", test)
    module = type(case).__module__
    if module.startswith(("unittest.", "doctest")):
        return key_of("", "", str(case.id()))
    group, _, name = str(case.id()).rpartition(".")
    name += subtest.id()[len(case.id()):] if subtest else ""
    return key_of(getattr(sys.modules.get(module), "__file__", ""), group.rpartition(".")[2], name)


def listen_to(result: "Any", records: Records) -> None:
    expected = Expected()

    def wrap(method: str, outcome: str) -> None:
        original = getattr(result, method)

        def add(test: "Any", *details: "Any", **named: "Any") -> "Any":
            if method == "addSubTest" and details[-1:] == (None,):
                return original(test, *details, **named)
            key = key_of_case(test, details[0] if method == "addSubTest" else None)
            is_unloaded = outcome == "failed" and type(test).__name__ == "_FailedTest"
            for noted in (key_of_case(test), key):
                records.note(noted, "unloaded" if is_unloaded else outcome)
            return None if outcome == "failed" and expected.has(key) else original(test, *details, **named)

        setattr(result, method, add)

    outcomes = {"addSuccess": "passed", "addSkip": "skipped", "addExpectedFailure": "skipped"}
    outcomes.update(dict.fromkeys(("addFailure", "addError", "addUnexpectedSuccess", "addSubTest"), "failed"))
    for method, outcome in outcomes.items():
        if hasattr(result, method):
            wrap(method, outcome)


def hook_unittest(module: "Any") -> None:
    run: "Callable[[Any, Any], Any]" = module.TextTestRunner.run

    def run_and_record(runner: "Any", suite: "Any") -> "Any":
        if VARIABLE not in os.environ:
            return run(runner, suite)
        if SELECTED in os.environ:
            Selection().narrow(suite)
            runner.failfast = True
        records = Records()
        make_result = runner._makeResult

        def make_and_listen() -> "Any":
            result = make_result()
            listen_to(result, records)
            return result

        runner._makeResult = make_and_listen
        if EXPECTED in os.environ:
            runner.failfast = False  # It would end a test at an expected failure of a subtest.
        result = run(runner, suite)
        runner._makeResult = make_result
        if EXPECTED in os.environ:
            result.testsRun = max(result.testsRun, 1)  # With none, Python exits with 5 since 3.12.
        records.close()
        return result

    module.TextTestRunner.run = run_and_record


def pass_hooks_to_commands() -> None:
    """tox and nox give their commands an environment of their own making."""
    import subprocess

    start: "Callable[..., None]" = subprocess.Popen.__init__
    own = {name: value for name, value in os.environ.items() if name.startswith("BOTTEGA_")}

    def start_with_hooks(process: "Any", *details: "Any", **named: "Any") -> None:
        if named.get("env") is not None:
            path = [entry for entry in named["env"].get("PYTHONPATH", "").split(":") if entry not in ("", HERE)]
            named["env"] = {**named["env"], **own, "PYTHONPATH": ":".join([HERE] + path)}
        start(process, *details, **named)

    setattr(subprocess.Popen, "__init__", start_with_hooks)
