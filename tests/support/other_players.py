"""Libraries laid out as other players write them. A song is a dictionary in that player's own words."""

import plistlib
import sqlite3
from contextlib import closing
from xml.sax.saxutils import escape, quoteattr


def write_itunes(path, tracks, playlists=()):
    """A playlist is its name, the places of its tracks, and any further fields."""
    numbered = {str(100 + place): {"Track ID": 100 + place, **track} for place, track in enumerate(tracks)}
    everything = ("Library", range(len(tracks)), {"Master": True, "Visible": False})
    music = ("Music", range(len(tracks)), {"Distinguished Kind": 4, "Music": True})
    lists = [
        {"Name": name, "Playlist ID": number, "All Items": True, **more}
        | ({"Playlist Items": [{"Track ID": 100 + place} for place in places]} if places else {})
        for number, (name, places, more) in enumerate([everything, music, *playlists])
    ]
    library = {
        "Major Version": 1,
        "Application Version": "12.9.5.5",
        "Library Persistent ID": "5D1B6A7E0C2F9A34",
        "Tracks": numbered,
        "Playlists": lists,
    }
    path.write_bytes(plistlib.dumps(library, sort_keys=False))
    return path


def write_rhythmbox(folder, entries, playlists):
    def fields(entry):
        return "".join(f"    <{name}>{escape(str(value))}</{name}>\n" for name, value in entry.items())

    songs = "".join(f'  <entry type="song">\n{fields(entry)}  </entry>\n' for entry in entries)
    radio = '  <entry type="iradio"><title>Radio</title><location>http://radio.invalid/</location></entry>\n'
    path = folder / "rhythmdb.xml"
    opening = '<?xml version="1.0" standalone="yes"?>\n<rhythmdb version="2.0">\n'
    path.write_text(f"{opening}{radio}{songs}</rhythmdb>\n", "utf-8")
    lists = '<playlist name="My Top Rated" type="automatic"><conjunction/></playlist>\n'
    for name, locations in playlists.items():
        items = "".join(f"<location>{escape(location)}</location>" for location in locations)
        lists += f'<playlist name={quoteattr(name)} show-browser="false" type="static">{items}</playlist>\n'
    lists += '<playlist name="Play Queue" type="queue"/>\n'
    (folder / "playlists.xml").write_text(f"<rhythmdb-playlists>\n{lists}</rhythmdb-playlists>", "utf-8")
    return path


def write_strawberry(path, songs, playlists, clementine=False):
    """Clementine has other names for two columns, and keeps addresses as blobs."""
    address, link = ("filename", "library_id") if clementine else ("url", "collection_id")
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(f"""
            CREATE TABLE schema_version (version INTEGER NOT NULL);
            CREATE TABLE songs (
                title TEXT, album TEXT, artist TEXT, beginning INTEGER NOT NULL DEFAULT 0, length INTEGER DEFAULT 0,
                {address} TEXT NOT NULL, ctime INTEGER NOT NULL DEFAULT -1, playcount INTEGER NOT NULL DEFAULT 0,
                skipcount INTEGER NOT NULL DEFAULT 0, lastplayed INTEGER NOT NULL DEFAULT -1, cue_path TEXT,
                rating INTEGER DEFAULT -1);
            CREATE TABLE playlists (name TEXT NOT NULL, last_played INTEGER NOT NULL DEFAULT -1);
            CREATE TABLE playlist_items (playlist INTEGER NOT NULL, {link} INTEGER, {address} TEXT);
        """)
        for song in songs:
            row = {name: value for name, value in song.items() if name != "url"}
            row[address] = song["url"].encode() if clementine else song["url"]
            database.execute(
                f"INSERT INTO songs ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
            )
        for name, places in playlists.items():
            playlist = database.execute("INSERT INTO playlists (name) VALUES (?)", [name]).lastrowid
            database.executemany(
                "INSERT INTO playlist_items VALUES (?, ?, NULL)", [(playlist, at + 1) for at in places]
            )
    return path
