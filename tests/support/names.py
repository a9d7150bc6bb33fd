"""File names that only some systems allow."""

import re
import sys

NOT_UTF8 = "caf\udce9"


def allowed(*names):
    """Windows forbids some marks. Only Linux takes bytes that are not UTF-8."""
    forbidden = {"linux": "\0", "win32": r'[<>:"\\|?*\n\udc80-\udcff]'}.get(sys.platform, r"[\udc80-\udcff]")
    return [name for name in names if not re.search(forbidden, name)]
