"""Any housekeeping, in any order, leaves each recording with exactly what was taught to it.

PLAYLISTGEN_TEST_SEQUENCES sets how many random sequences are tried.
"""

import os
import shutil
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from playlistgen import Library, Shelves, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.playlists.moving_in import move_in
from playlistgen.app.playlists.other_libraries import read_foreign_library
from playlistgen.app.playlists.playlist import Playlist

from support.music import calm, drums, retag, write
from support.other_players import write_itunes

SEQUENCES = int(os.environ.get("PLAYLISTGEN_TEST_SEQUENCES", 12))
STEPS = 25
TWO_CONVERSIONS = 949  # an untagged original is gone, and both of its conversions are still to be heard
FORMATS = (".flac", ".mp3", ".ogg")
# They are equally long. Two share a title, and one has no tags.
TAGS = ({"title": "Ebb", "artist": "Oda"}, {"title": "Ebb", "artist": "Finn"}, {"title": "Flood", "artist": "Oda"}, {})


@pytest.fixture(scope="module")
def masters(tmp_path_factory):
    folder = tmp_path_factory.mktemp("masters")
    return {
        (number, suffix): write(folder / f"{number}{suffix}", calm(number) + drums(number) / 8, **tags)
        for number, tags in enumerate(TAGS)
        for suffix in FORMATS
    }


@dataclass
class Taught:
    stars: int | None = None
    plays: int = 0
    imported_plays: int = 0
    banned: bool = False
    shelf: str | None = None
    genre: str = ""
    places: int = 0  # in the playlist
    formats: set = field(default_factory=set)  # that the library has listed since it last heard them all
    heard: bool = False

    def shows(self):
        return self.stars, self.plays + self.imported_plays, self.banned, self.shelf, self.genre, self.places


class Household:
    """Two drives, a library, and the truth about both."""

    def __init__(self, top, masters, seed):
        self.top, self.masters, self.random = top, masters, Random(seed)
        self.numbers = count()
        self.drives = [top / "one", top / "two"]
        self.files = {}  # the recording at each path, plugged in or not
        self.taught = [Taught() for _ in TAGS]
        self.exported_items = {}  # of the other player, by recording
        self.log = []
        self.drives[1].mkdir()
        for number in range(len(TAGS)):
            self.put(number, ".flac", self.drives[0] / f"Album/{number}.flac")
        self.open_library()
        self.scan()

    def open_library(self):
        self.library = Library(self.top / f"library {next(self.numbers)}")
        self.truth = {}  # the recording of each song that was seen

    def put(self, number, suffix, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.masters[number, suffix], path)
        self.changed(path, number)

    def changed(self, path, number):
        os.utime(path, (next(self.numbers),) * 2)
        self.files[path] = number

    def any_file(self):
        return self.random.choice([path for path in self.files if path.exists()] or [None])

    def any_place(self, suffix):
        """Often one that is or was in use."""
        drive = self.random.choice([drive for drive in self.drives if drive.exists()])
        return drive / self.random.choice(["Album", "Inbox"]) / f"{self.random.randrange(5)}{suffix}"

    def copy(self, path):
        if (new := self.any_place(path.suffix)) != path:
            new.parent.mkdir(exist_ok=True)
            shutil.copy(path, new)
            self.changed(new, self.files[path])
            return new
        return None

    def move(self, path):
        if self.copy(path):
            self.delete(path)

    def delete(self, path):
        path.unlink()
        del self.files[path]

    def retag(self, path):
        """Until its sound has been heard, a song in a second format has only its tags to be known by."""
        number = self.files[path]
        retag(path, **{"title" if self.taught[number].heard else "composer": f"Name {next(self.numbers)}"})
        self.changed(path, number)

    def convert(self, path):
        number, suffix = self.files[path], self.random.choice(FORMATS)
        if TAGS[number] or self.taught[number].heard:
            self.put(number, suffix, new := self.random.choice([path.with_suffix(suffix), self.any_place(suffix)]))
            if new != path and self.random.random() < 0.7:
                self.delete(path)

    def bring_back(self, _):
        self.put(self.random.randrange(len(TAGS)), ".flac", self.any_place(".flac"))

    def plug(self, _):
        drive, away = self.drives[1], self.top / "unplugged"
        drive.rename(away) if drive.exists() else away.rename(drive)

    def remove_folder(self, _):
        self.library.remove_folder(self.random.choice(self.drives))

    def scan(self, _=None, analyse=None):
        analyse = self.random.random() < 0.6 if analyse is None else analyse
        self.library.new_scan([drive for drive in self.drives if drive.exists()], 1).run(analyse=False)
        self.library.new_scan([], 1).run(analyse=analyse)
        present = [song for song in self.library.songs() if song.status != "offline"]
        assert sorted(song.path for song in present) == sorted(path for path in self.files if path.exists())
        for song in present:
            assert self.truth.setdefault(song.id, self.files[song.path]) == self.files[song.path], "an id was reused"
            own = self.taught[self.files[song.path]]
            own.formats.add(song.path.suffix)
        if analyse:
            for number in {self.files[song.path] for song in present}:
                self.taught[number].heard = True
                self.taught[number].formats.clear()

    def is_joined(self, number):
        """Whether the library has had the chance to know that all of the recording's files are one."""
        recordings = self.library.store.recordings.of(id_ for id_, own in self.truth.items() if own == number)
        return len(set(recordings.values())) == 1

    def teach(self, _):
        songs = [song for song in self.library.songs() if song.id in self.truth and self.is_joined(self.truth[song.id])]
        for song in self.random.sample(songs, min(2, len(songs))):
            own = self.taught[self.truth[song.id]]
            match self.random.randrange(6):
                case 0:
                    own.stars = self.random.randint(1, 5)
                    self.library.opinions.rate([song.id], own.stars)
                case 1:
                    own.plays += 1
                    Station.my_mix(self.library).record(song, "played")
                case 2:
                    own.banned = not own.banned
                    self.library.rest(song, for_ever=True) if own.banned else self.library.wake(song)
                case 3:
                    own.shelf = self.random.choice(["Calm", "Loud"])
                    Shelves(self.library).put(song, own.shelf)
                case 4:
                    own.genre = f"Genre {next(self.numbers)}"
                    correct_tags(self.library, [song.id], {"genre": own.genre})
                case 5:
                    own.places += 1
                    (Playlist.all(self.library) or [Playlist.create(self.library, "Mine")])[0].add([song.id], at=0)

    def move_in(self, _):
        """The other player has played one more song, and still lists the rest where it last saw them."""
        self.scan()
        songs = [song for song in self.library.songs() if song.status != "offline" and song.artist]
        for song in self.random.sample(songs, min(1, len(songs))):
            own = self.taught[number := self.truth[song.id]]
            own.imported_plays += 3
            facts = {"Name": song.title, "Artist": song.artist, "Total Time": 3000, "Play Count": own.imported_plays}
            if self.is_joined(number):
                self.exported_items[number] = facts | {"Location": song.path.as_uri()}
            else:
                own.imported_plays -= 3
        path = write_itunes(self.top / "Library.xml", list(self.exported_items.values()))
        move_in(self.library, read_foreign_library(path), self.top)

    def restore(self, _):
        """Into this library, or into a new one before or after its scan."""
        self.scan(analyse=True)
        export_library(self.library, path := self.top / "taught.json")
        if way := self.random.randrange(3):
            self.library.close()
            self.open_library()
        if way == 1:
            self.scan()
        restore_library(self.library, path)
        self.scan(analyse=True)

    def shown(self):
        """What the library shows of each listed song that a scan has seen."""
        library = self.library
        banned, shelves = library.banned(), Shelves(library)
        entries = [id_ for playlist in Playlist.all(library) for id_ in playlist.song_ids]
        for song in library.songs():
            if song.id in self.truth:
                places = sum(map(entries.count, library.store.recordings.copies([song.id])))
                yield song, (song.rating, song.plays, song.id in banned, shelves.shelf_of(song), song.genre, places)

    def check(self):
        recordings = self.library.store.recordings.of(self.truth)
        assert len({(recordings[id_], number) for id_, number in self.truth.items()}) == len(set(recordings.values()))
        for song, shows in self.shown():
            own = self.taught[number := self.truth[song.id]]
            unheard_twin = own.formats and (own.heard or len(own.formats) > 1) and not self.is_joined(number)
            assert shows == own.shows() or unheard_twin or (song.status == "offline" and shows == Taught().shows()), (
                song
            )

    def step(self):
        steps = [self.copy, self.move, self.delete, self.retag, self.convert, self.convert, self.bring_back, self.plug]
        steps += [self.remove_folder, self.move_in, self.restore, *[self.scan, self.teach] * 4]
        step, path = self.random.choice(steps), self.any_file()
        self.log.append((step.__name__, path and str(path.relative_to(self.top))))
        step(path) if path else self.bring_back(None)


@pytest.mark.parametrize("seed", sorted({*range(SEQUENCES), TWO_CONVERSIONS}))
def test_each_recording_has_what_was_taught_to_it_and_no_other_has(tmp_path, masters, quick_scans, seed):
    household = Household(tmp_path, masters, seed)
    try:
        for _ in range(STEPS):
            household.step()
            household.check()
        for number in range(len(TAGS)):  # nothing was lost, even of those that were deleted
            household.put(number, ".flac", household.drives[0] / f"Again/{number}.flac")
        household.scan(analyse=True)
        shown = {household.truth[song.id]: shows for song, shows in household.shown() if song.status == "ready"}
        assert shown == {number: own.shows() for number, own in enumerate(household.taught)}
        household.library.verify()
    finally:
        print(*household.log, sep="\n")
        household.library.close()
