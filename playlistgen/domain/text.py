"""Text: comparing it, making it safe to show, and wording numbers."""

import os
import re
import time
import unicodedata
from urllib.parse import unquote

from playlistgen.domain.disk import usual_form

# Letters that Unicode does not decompose, but that people type without the stroke.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "\u0131": "i", "’": "'"})
_TYPED_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u201a\u201b\u2032\u02b9\u02bb\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00ad\u200b")
)
# Accents, Hebrew and Arabic points, and undecodable bytes. The marks of Japanese, Thai or Hindi make another word.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ud800-\udfff\ufe00-\ufe0f]")
# Control characters but for tab and newline, direction overrides and isolates, and undecodable bytes.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"0*([0-9]+)")


def fold(text: str) -> str:
    """Text without case and accents, for searching, sorting and comparing names."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)


def search_key(text: str) -> str:
    """Like `fold`, and with typographic marks as a keyboard types them."""
    return text.lower() if text.isascii() else fold(text.replace("\u00b4", "'")).translate(_TYPED_MARKS)


def natural(text: str) -> str:
    """The key by which all names are sorted: that of a search, with 2 before 10."""
    return _NUMBER.sub(lambda number: f"{len(number[1]):03}{number[1]}", search_key(text))


def split_genres(tag: str) -> list[str]:
    """Taggers join them in many ways. "R&B/Soul" is two."""
    parts = (part.strip().removeprefix("& ") for part in re.split(r"[;,/|\\]", tag))
    return list(dict.fromkeys(filter(None, parts)))


def one_line(text: str) -> str:
    """Text with line breaks, control characters and direction overrides turned into spaces."""
    if text.isprintable():
        return text.strip()
    return " ".join(_UNSAFE.sub(" ", text).split())


def printable(text: str) -> str:
    """Like `one_line`, for a whole message: its line breaks, tabs and spacing stay."""
    return _UNSAFE.sub(" ", text)


def is_unicode(text: str) -> bool:
    """False if it holds bytes that could not be decoded, as an argument typed in another encoding does."""
    return not re.search(r"[\ud800-\udfff]", text)


def shown_path(path: str | os.PathLike[str]) -> str:
    """A path as printable text, even when its bytes are not UTF-8."""
    return one_line(usual_form(os.fsencode(path).decode("utf-8", "replace")))


def unquoted_path(text: str) -> str:
    """A percent-encoded path. Bytes that are not UTF-8 survive, and on Windows simply name no file."""
    return unquote(text, errors="surrogateescape")


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def calendar_day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def long_time(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes // 60:,} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
