"""Python imports this at its start, since bottega puts this folder on PYTHONPATH.

It makes an editable install lead to the tree under test, and has unittest say what became of each test.
"""
import os
import sys

TYPE_CHECKING = False  # Importing typing would slow every start of Python.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Sequence

HERE = os.path.dirname(os.path.abspath(__file__))


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def in_tree(path: str) -> str:
    """The place in the tree under test that stands for a place in the user's checkout."""
    tree = os.environ.get("BOTTEGA_TREE")
    if not tree or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    if "site-packages" in real or is_within(real, tree):
        return path
    for checkout in os.environ.get("BOTTEGA_CHECKOUTS", "").splitlines():
        pythons = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix, HERE)]
        is_pythons_own = any(is_within(real, own) and not is_within(checkout, own) for own in pythons)
        if is_within(real, checkout) and not is_pythons_own:
            return tree + real[len(checkout):]
    return path


def redirect_editable_installs() -> None:
    sys.path[:] = [in_tree(entry) for entry in sys.path]
    # Where a folder on the path would expose too much, setuptools installs a finder with these tables.
    for name, finder in list(sys.modules.items()):
        if not name.startswith("__editable__"):
            continue
        packages = getattr(finder, "MAPPING", {})
        packages.update({package: in_tree(path) for package, path in packages.items()})
        for paths in getattr(finder, "NAMESPACES", {}).values():
            paths[:] = [in_tree(path) for path in paths]


class UnittestFinder:
    """Hooks unittest's runner when that is imported."""

    def find_spec(self, fullname: str, path: "Sequence[str] | None",
                  target: "ModuleType | None" = None) -> "ModuleSpec | None":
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
if "BOTTEGA_RESULTS" in os.environ:
    import bottega_results

    if not os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD"):
        bottega_results.drop_junit_option(os.environ["BOTTEGA_RESULTS"])
    sys.meta_path.insert(0, UnittestFinder())
import_hidden_sitecustomize()
