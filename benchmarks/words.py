"""How often the words for a song's sound agree with people's labels.

Usage: python benchmarks/words.py FOLDER...

Sub-folders are genres. A folder may hold emotions.csv, with the share of listeners who felt each emotion for each
clip. A clip counts as calm if calmness and tenderness together were felt more than power and joyful activation, and
as energetic if less; as happy if joyful activation was felt more than sadness, and as sad if less.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playlistgen import Library
from playlistgen.domain import SEARCHABLE


def felt_moods(folder):
    """The paths that each mood word is right for."""
    moods = {word: set() for word in SEARCHABLE["mood"]}
    with open(folder / "emotions.csv", newline="") as file:
        for row in csv.DictReader(file):
            path = folder / row.pop("clip")
            felt = {emotion: float(share) for emotion, share in row.items()}
            arousal = felt["power"] + felt["joyful_activation"] - felt["calmness"] - felt["tenderness"]
            joy = felt["joyful_activation"] - felt["sadness"]
            for word, lead in {"energetic": arousal, "calm": -arousal, "happy": joy, "sad": -joy}.items():
                if lead > 0:
                    moods[word].add(path)
    return moods


def agreement(word, found, right):
    hits = len(found & right)
    precision = f"{hits / len(found):.0%}" if found else "–"
    recall = f"{hits / len(right):.0%}" if right else "–"
    print(f"{word:<24}{hits:>4} right of {len(found):>3} found ({precision}), of {len(right):>3} there ({recall})")


def measure(folder):
    with TemporaryDirectory() as data, Library(data) as library:
        library.scan([folder])
        paths = {song.path for song in library.songs()}

        def found(search):
            return {song.path for song in library.songs(search)}

        print(f"{folder}: {len(paths)} songs")
        for word in SEARCHABLE["sounds"]:
            right = {path for path in paths if path.parent.name == word.replace("-", "")}
            agreement(f"sounds:{word}", found(f"sounds:{word}"), right)
        if (folder / "emotions.csv").exists():
            for word, right in felt_moods(folder).items():
                agreement(f"mood:{word}", found(f"mood:{word}"), right)
                even = {path for path in paths if int(path.stem) % 2 == 0}
                agreement("  even-numbered clips", found(f"mood:{word}") & even, right & even)
        for genre in sorted({path.parent.name for path in paths}):
            own = {path for path in paths if path.parent.name == genre}
            voices = ", ".join(f"{word} {len(own & found(f'voice:{word}'))}" for word in SEARCHABLE["voice"])
            print(f"{genre}, of {len(own)}: voice {voices}; with a tempo {len(own & found('bpm:1-'))}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(Path(name).resolve())
