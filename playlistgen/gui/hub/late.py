"""Calling views and dialogs that are imported when first used, so that the launch does not wait for them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def late(name: str, *first: object) -> Callable[..., Any]:
    """Like `partial`, for a name within `gui` such as "map.view:MapView"."""
    return lambda *rest, **keywords: resolve_name(f"playlistgen.gui.{name}")(*first, *rest, **keywords)
