CREATE TABLE playlists (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, name_key TEXT NOT NULL UNIQUE);

CREATE TABLE playlist_songs (
    playlist_id INTEGER NOT NULL REFERENCES playlists ON DELETE CASCADE,
    place INTEGER NOT NULL,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    PRIMARY KEY (playlist_id, place)
) WITHOUT ROWID;
CREATE INDEX playlist_songs_by_song ON playlist_songs (song_id);

-- What each playlist was before a change, for undo. A NULL name means that it did not exist.
CREATE TABLE playlist_undo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    playlist_id INTEGER NOT NULL,
    name TEXT,
    song_ids TEXT NOT NULL  -- JSON
);
