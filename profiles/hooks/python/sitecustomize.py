"""Python imports this at its start, since bottega puts this folder on PYTHONPATH.

It makes an editable install lead to the tree under test, and has unittest say what became of each test.
"""
import os
import sys

from bottega_places import HERE, redirect_editable_installs

TYPE_CHECKING = False  # Importing typing would slow every start of Python.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Sequence


class RunnerFinder:
    """Hooks unittest's runner, tox and nox when they are imported."""

    def find_spec(self, fullname: str, path: "Sequence[str] | None",
                  target: "ModuleType | None" = None) -> "ModuleSpec | None":
        if fullname in ("tox", "nox"):
            bottega_results.pass_hooks_to_commands()
        if fullname != "unittest.runner":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_hook(module: "ModuleType") -> None:
            load(module)
            bottega_results.hook_unittest(module)

        setattr(spec.loader, "exec_module", load_and_hook)
        return spec


def import_hidden_sitecustomize() -> None:
    path = list(sys.path)
    this = sys.modules.pop(__name__)
    sys.path[:] = [entry for entry in path if os.path.abspath(entry) != HERE]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)
        sys.path.append(HERE)


redirect_editable_installs()
if "BOTTEGA_RESULTS" in os.environ or "BOTTEGA_EXPECTED" in os.environ:
    import bottega_results

    if "BOTTEGA_RESULTS" in os.environ and not os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD"):
        bottega_results.drop_junit_option(os.environ["BOTTEGA_RESULTS"])
    sys.meta_path.insert(0, RunnerFinder())
import_hidden_sitecustomize()
