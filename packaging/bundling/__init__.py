"""The steps of building an installer."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK, DIST = ROOT / "build", ROOT / "dist"
BUNDLE = WORK / "bundle/playlistgen"
MOST_MEGABYTES = 170
# What the app offers to open, by file ending. Linux knows files by these names instead.
MUSIC_TYPES = {
    "mp3": "audio/mpeg",
    "flac": "audio/flac;audio/x-flac",
    "ogg": "audio/ogg;audio/x-vorbis+ogg",
    "opus": "audio/x-opus+ogg",
    "m4a": "audio/mp4;audio/x-m4a",
    "aac": "audio/aac",
    "wav": "audio/x-wav;audio/vnd.wave",
    "aiff": "audio/x-aiff",
    "wma": "audio/x-ms-wma",
    "wv": "audio/x-wavpack",
    "ape": "audio/x-ape",
    "m3u": "audio/x-mpegurl",
    "m3u8": "application/vnd.apple.mpegurl",
    "pls": "audio/x-scpls",
    "xspf": "application/xspf+xml",
}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_size(installer: Path) -> None:
    megabytes = installer.stat().st_size / 1e6
    print(f"{installer.name}: {megabytes:.0f} MB")
    if megabytes > MOST_MEGABYTES:
        raise SystemExit(f"An installer must stay within {MOST_MEGABYTES} MB.")
