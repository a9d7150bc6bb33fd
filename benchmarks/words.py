"""How often wishes, and the exact words for a song's sound, agree with people's labels.

Usage: python benchmarks/words.py FOLDER...

Sub-folders are genres. A folder may hold emotions.csv, with the share of listeners who felt each emotion for each
clip. A clip counts as calm if calmness and tenderness together were felt more than power and joyful activation, and
as energetic if less; as happy if joyful activation was felt more than sadness, and as sad if less.

Wishes are answered by sound alone, with the tags hidden. Then ten songs of a genre are tagged with a made-up word.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import roc_auc_score

from playlistgen import Library
from playlistgen.app.wishes.answer import ask, look_for
from playlistgen.domain import SEARCHABLE, Tags
from playlistgen.evaluation import libraries

FIRST_PICKS = 10
MOOD_WISHES = {
    "calm": ("calm", "sleep", "rainy sunday", "relaxing", "meditation", "focus"),
    "energetic": ("energetic", "running", "workout", "party"),
    "happy": ("happy", "cheer me up"),
    "sad": ("sad", "melancholy"),
}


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


def wishes_with_answers(folder, real):
    """For each phrase, whether each song is right."""
    labels = np.array(real.labels)
    genres = {genre: labels == genre for genre in sorted(set(labels))}
    wishes = dict(genres)
    if (folder / "emotions.csv").exists():
        for mood, paths in felt_moods(folder).items():
            felt = np.array([song.path in paths for song in real.songs])
            wishes |= dict.fromkeys(MOOD_WISHES[mood], felt)
            wishes |= {f"{mood} {genre}": felt & own for genre, own in genres.items()}
    return {phrase: right for phrase, right in wishes.items() if right.sum() >= FIRST_PICKS}


def measure_wishes(folder):
    real = libraries.analyse_folder(folder, None, lambda progress: None)
    shares = {}
    with libraries.library_from_vectors(real.descriptors, real.facets) as library:
        for phrase, right in wishes_with_answers(folder, real).items():
            shares[phrase] = right[np.array(look_for(library, phrase).song_ids[:FIRST_PICKS]) - 1].mean()
    print(f"{folder}: {np.mean(list(shares.values())):.0%} of the first picks of {len(shares)} wishes are right")
    print(", ".join(f"{phrase} {share:.1f}" for phrase, share in shares.items()))
    areas = {}
    for genre in sorted(set(real.labels)):
        right = np.array(real.labels) == genre
        tagged = np.random.default_rng(0).permutation(np.flatnonzero(right))[: min(10, right.sum() // 2)]
        tags = [Tags(str(row), 200.0, genre="Zorbo" * (row in tagged)) for row in range(len(right))]
        with libraries.library_from_vectors(real.descriptors, real.facets, tags) as library:
            areas[genre] = roc_auc_score(np.delete(right, tagged), np.delete(ask(library, "zorbo").scores, tagged))
    print(f"An own word: AUC {np.mean(list(areas.values())):.2f};", {key: round(a, 2) for key, a in areas.items()})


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
        measure_wishes(Path(name).resolve())
        measure(Path(name).resolve())
