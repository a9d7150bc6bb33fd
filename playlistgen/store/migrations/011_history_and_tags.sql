-- More tags. The *_sort ones are kept without case and accents.
ALTER TABLE songs ADD COLUMN tag_rating INTEGER;
ALTER TABLE songs ADD COLUMN tag_plays INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN work TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN work_key TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN movement TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN movement_key TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN speech INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN release TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN title_sort TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN artist_sort TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN album_sort TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN album_artist_sort TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN composer_sort TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN old_text INTEGER NOT NULL DEFAULT 0;
CREATE INDEX songs_by_work ON songs (work_key, album_key) WHERE work_key != '';

-- The next scan reads the tags of a stale file again, and knows that its audio has not changed.
ALTER TABLE files ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
UPDATE files SET stale = 1;

-- For songs that are here already, the file's time is the best guess.
ALTER TABLE songs ADD COLUMN listed_at REAL;
UPDATE songs SET listed_at = (
    SELECT nullif(min(modified_ns / 1e9, 0.0 + strftime('%s')), 0) FROM files WHERE id = file_id AND modified_ns >= 0
);

-- The listener's own stars. 0 takes away those of a tag or an import.
CREATE TABLE ratings (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE, stars INTEGER NOT NULL);

-- The song holds the corrected value. Both values here are JSON.
CREATE TABLE corrections (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    field TEXT NOT NULL,
    value TEXT NOT NULL,
    in_file TEXT NOT NULL,
    PRIMARY KEY (song_id, field)
) WITHOUT ROWID;

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,  -- the same for every export of one library
    player TEXT NOT NULL,
    playlists TEXT NOT NULL  -- JSON: what it made or changed
);
-- A later import from the same source replaces a song's row, until that import is undone.
CREATE TABLE imported (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL,
    rating INTEGER,
    loved INTEGER NOT NULL,
    plays INTEGER NOT NULL,
    skips INTEGER NOT NULL,
    added REAL,
    played REAL,
    PRIMARY KEY (song_id, import_id)
) WITHOUT ROWID;

-- JSON: the search of a live playlist, or the curve of a shaped one.
ALTER TABLE playlists ADD COLUMN recipe TEXT;
ALTER TABLE playlist_undo ADD COLUMN recipe TEXT;
