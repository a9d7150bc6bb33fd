"""How often the words for voices agree with people's tags, and whether singing that starts late is heard.

Usage: python benchmarks/voices.py CLIPS TAGS INSTRUMENTALS

CLIPS holds tagged excerpts of Magnatune's songs. TAGS is data/index/mtt in the repository jordipons/musicnn-training:
what the players of TagATune said of the same songs (Law and others, 2009), though not always of the same part.
Each sung clip is also put after 39 seconds of a song from INSTRUMENTALS, and cut at one minute.
"""

import ast
import re
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from playlistgen import Library
from playlistgen.audio.excerpts import RATE, read_stretches
from playlistgen.audio.generated import encode

WOMAN = {"female", "woman", "female vocal", "female voice"}
MAN = {"male", "man", "male vocal", "male voice"}
SUNG = WOMAN | MAN | {"vocal", "vocals", "voice", "singing", "opera", "choir", "choral"}
INTRO_SECONDS = 39


def key(*names):
    return tuple(re.sub("[^a-z0-9]", "", name.lower()) for name in names)


def peoples_tags(folder):
    """By artist and title."""
    names = ast.literal_eval(re.search(r"\[.*\]", (folder / "output_labels_mtt.txt").read_text())[0])
    files = dict(line.split("\t") for line in (folder / "index_mtt.tsv").read_text().splitlines())
    tags = defaultdict(set)
    for line in (line for table in folder.glob("*_gt_mtt.tsv") for line in table.read_text().splitlines()):
        number, given = line.split("\t")
        if song := re.match(r"./(.*?)-.*-\d\d-(.*)-\d+-\d+.mp3", files[number]):
            tags[key(*song.groups())] |= {name for name, on in zip(names, ast.literal_eval(given), strict=True) if on}
    return tags


def main(clips, tag_folder, instrumentals):
    tags = peoples_tags(tag_folder)
    with TemporaryDirectory() as scratch, Library(Path(scratch, "data")) as library:
        library.scan([clips])
        said = {song: tags[name] for song in library.songs() if (name := key(song.artist, song.title)) in tags}
        sung = [song for song in said if said[song] & SUNG]
        right = {
            "none": set(said) - set(sung),
            "female": {song for song in said if said[song] & WOMAN},
            "male": {song for song in said if said[song] & MAN},
        }
        for word, there in right.items():
            found = set(library.songs(f"voice:{word}")) & set(said)
            print(f"voice:{word}: {len(found & there)} right of {len(found)} found, of {len(there)} there")

        intros = sorted(instrumentals.rglob("*.ogg"), key=lambda path: -path.stat().st_size)
        for number, (song, intro) in enumerate(zip(sung, intros, strict=False)):
            parts = [*read_stretches(intro, [10], INTRO_SECONDS), *read_stretches(song.path, [35], 60 - INTRO_SECONDS)]
            encode(Path(scratch, "late", f"late-{number}.flac"), np.concatenate(parts), RATE)
        library.scan([Path(scratch, "late")])
        print(f"Singing starts late: {len(library.songs('late- voice:none'))} of {len(sung)} are called instrumental")


if __name__ == "__main__":
    main(*(Path(name).resolve() for name in sys.argv[1:]))
