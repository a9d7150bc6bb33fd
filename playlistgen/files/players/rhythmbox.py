"""Rhythmbox's rhythmdb.xml, and the playlists.xml beside it."""

from pathlib import Path

from playlistgen.domain import MOST_STARS, ForeignLibrary, ForeignSong, PastUse, sane_count, sane_time, stars_of
from playlistgen.files.players.xml_files import Element, elements, number_in


def _song(entry: Element) -> ForeignSong:
    fields = {str(child.tag): child.text or "" for child in entry}
    use = PastUse(
        rating=stars_of(number_in(fields.get("rating")) / MOST_STARS),
        plays=sane_count(number_in(fields.get("play-count"))),
        added=sane_time(number_in(fields.get("first-seen"))),
        played=sane_time(number_in(fields.get("last-played"))),
    )
    location, title, artist, album = (fields.get(name, "") for name in ("location", "title", "artist", "album"))
    seconds = number_in(fields.get("duration"))
    return ForeignSong(location, title, artist, album, seconds, use, hidden=fields.get("hidden") == "1")


def read_rhythmbox(path: Path) -> ForeignLibrary:
    songs = []
    for entry in elements(path, "rhythmdb", "entry"):
        if entry.get("type") == "song":
            songs.append(_song(entry))
        entry.clear()
    places = {song.location: place for place, song in enumerate(songs)}
    playlists = []
    beside = path.with_name("playlists.xml")
    for playlist in elements(beside, "rhythmdb-playlists", "playlist") if beside.is_file() else ():
        if playlist.get("type") == "static":  # the others are the queue, and searches
            locations = [location.text or "" for location in playlist.iter("location")]
            for location in locations:
                if places.setdefault(location, len(songs)) == len(songs):
                    songs.append(ForeignSong(location))
            playlists.append((playlist.get("name", ""), [places[location] for location in locations]))
    return ForeignLibrary("Rhythmbox", "", songs, playlists)
