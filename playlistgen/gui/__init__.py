"""The window. The only package that imports Qt."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide reads the source of every module that is imported after it, for a `__feature__` that is not used here.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
