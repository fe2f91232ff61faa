"""Makes an editable install lead to the tree under test, and notices one that still leads to the user's checkout."""
import os
import sys

TYPE_CHECKING = False  # Importing typing would slow every start of Python.
if TYPE_CHECKING:
    from typing import Any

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


def redirect_finder(finder: "Any") -> None:
    find = finder.find_spec

    def find_in_tree(name: str, *details: "Any", **named: "Any") -> "Any":
        spec = find(name, *details, **named)
        origin = getattr(spec, "origin", None) or ""
        if not origin.endswith(".py") or in_tree(origin) == origin:
            return spec
        from importlib.util import spec_from_file_location

        folders = spec.submodule_search_locations and [in_tree(path) for path in spec.submodule_search_locations]
        is_there = os.path.exists(in_tree(origin))
        return spec_from_file_location(name, in_tree(origin), submodule_search_locations=folders) if is_there else None

    finder.find_spec = find_in_tree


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
    # Other build tools install finders of their own.
    for other in sys.meta_path:
        is_pythons_own = getattr(other, "__module__", "").startswith(("_frozen_importlib", "importlib."))
        if not is_pythons_own and hasattr(other, "find_spec") and hasattr(other, "__dict__"):
            redirect_finder(other)


def report_modules_from_checkout(report: str) -> None:
    """A module that was loaded from the user's checkout all the same means that the wrong code was tested."""
    checkouts = tuple(os.environ.get("BOTTEGA_CHECKOUTS", "").splitlines())
    for name, module in list(sys.modules.items()):
        if name == "__main__" or not issubclass(type(module), type(os)):
            continue
        # Asking a lazy module for an attribute would load it.
        file = object.__getattribute__(module, "__dict__").get("__file__")
        if isinstance(file, str) and file.startswith(checkouts) and in_tree(file) != file:
            with open(report, "w", encoding="utf-8") as damage:
                damage.write("damaged\tis of the wrong code: Python loaded {} from your own checkout, not from the one "
                             "under test; have setup_cmd install the project in a virtual environment\n".format(name))
            return
