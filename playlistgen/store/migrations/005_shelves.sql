-- For finding copies of a recording.
CREATE INDEX songs_by_duration ON songs (duration);

CREATE TABLE shelves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent_id INTEGER NOT NULL,  -- 0 at the top
    name TEXT NOT NULL
);

-- The songs that the listener has filed. Suggestions are derived, and never stored.
CREATE TABLE shelved (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE, shelf_id INTEGER NOT NULL);

-- What each change replaced, for undo.
CREATE TABLE shelf_undo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    shelves TEXT NOT NULL,  -- JSON: [[id, parent_id, name], ...]
    shelved TEXT NOT NULL  -- JSON: [[song_id, shelf_id or 0], ...] for the songs that moved
);
