"""Where the built plugins are, and copies of those in tests/plugins with their setting filled in."""
from support.sandbox import BOTTEGA

BUILD = BOTTEGA.parent.parent
BUNDLED = BUILD / "lib/bottega/plugins"


def copy_with_setting(name, setting, destination):
    """See plugins/setting.h."""
    slot = b"<the setting>".ljust(1024, b"\0")
    library, text = (BUILD / f"tests/{name}.so").read_bytes(), str(setting).encode()
    assert library.count(slot) == 1 and len(text) < len(slot)
    destination.write_bytes(library.replace(slot, text.ljust(len(slot), b"\0")))
    return destination
