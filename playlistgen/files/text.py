"""Text files as other programs save them."""

from pathlib import Path

LONGEST_TAG = 500


def read_text(path: Path) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import

    return (UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or "").strip()
