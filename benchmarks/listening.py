"""Importing 500,000 listens into a large library, and how quickly a station answers afterwards.

Usage: python benchmarks/listening.py LIBRARY...     (each LIBRARY is from `large.py`)
"""

import json
import sys
import time
import zipfile

import numpy as np
from harness import for_each_library, megabytes, timed
from speed import learning

from playlistgen.app.library.history import import_logs

LISTENS, LISTENS_A_FILE, YEARS = 500_000, 16_000, 15


def write_export(path, songs):
    """As Spotify's extended history, with a few songs heard very often, and one in five not in the library."""
    random = np.random.default_rng(0)
    chosen = random.permutation(len(songs))[(len(songs) ** random.random(LISTENS) - 1).astype(int)]
    ends = time.time() - np.linspace(YEARS * 365 * 86_400, 86_400, LISTENS)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for first in range(0, LISTENS, LISTENS_A_FILE):
            rows = []
            for place, end in zip(chosen[first : first + LISTENS_A_FILE].tolist(), ends[first:], strict=False):
                song, played = songs[place], random.random() < 0.65
                rows.append({
                    "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(end)),
                    "ms_played": round(1000 * song.duration) if played else 4000,
                    "master_metadata_track_name": song.title,
                    "master_metadata_album_artist_name": song.artist if place % 5 else "Somebody Else",
                    "master_metadata_album_album_name": song.album,
                    "reason_end": "trackdone" if played else "fwdbtn",
                    "other fields": 400 * "x",
                })  # fmt: skip
            archive.writestr(f"Streaming_History_Audio_{first}.json", json.dumps(rows))


def preparing(library):
    write_export(library.data_folder / "export.zip", library.songs())


def importing(library):
    results = []
    seconds = timed(lambda: results.append(import_logs(library, library.data_folder / "export.zip", lambda _: None)))
    print(f"  {seconds:.0f} s, {megabytes(field='VmHWM'):.0f} MB. {results[0]}")


if __name__ == "__main__":
    for_each_library(sys.argv[1:], preparing, importing, importing, learning)
