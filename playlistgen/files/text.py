"""Text files as other programs save them."""

import codecs
from pathlib import Path

from playlistgen.domain import InputError, for_reading, one_line

LONGEST_TAG = 500
USUAL_ENCODING = "cp1252"
ENCODING_ADVICE = "If its letters are wrong, choose another “Text in old files” in Settings, or give --encoding."
# For "Text in old files". Any other that Python knows can be named on the command line.
ENCODINGS = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift-JIS)",
    "gbk": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "utf-8": "Unicode (UTF-8)",
}


def known_encoding(name: str) -> str:
    """Python's name for it. It must leave plain letters alone, as every encoding of old tags does."""
    try:
        if b"Plain text.".decode(name, "replace") == "Plain text.":
            return codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    raise InputError(f"“{one_line(name)}” is no encoding for old files. Some are: cp1252, cp1251, shift-jis, gbk.")


def read_text(path: Path, encoding: str = USUAL_ENCODING) -> str:
    return decode_text(for_reading(path).read_bytes(), encoding)


def decode_text(data: bytes, encoding: str = USUAL_ENCODING) -> str:
    """`encoding` is for a file that is neither UTF-8 nor has a byte-order mark."""
    from charset_normalizer import from_bytes  # slow to import

    # Latin-1 takes any bytes. This order decides, and not how likely the words look.
    order = [codecs.lookup(name).name for name in ("utf-16", "utf-8", encoding, "latin-1")]
    readings = from_bytes(data, cp_isolation=order, threshold=100, preemptive_behaviour=False)
    return str(min(readings, key=lambda reading: order.index(codecs.lookup(reading.encoding).name))).strip()
