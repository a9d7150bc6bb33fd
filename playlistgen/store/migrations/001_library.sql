-- Counters that let every process notice what another has changed.
CREATE TABLE revisions (topic TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;

-- Paths are the file system's bytes, so that names which are not UTF-8 survive.
CREATE TABLE folders (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE,
    watched INTEGER NOT NULL DEFAULT 1);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    relative BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    fingerprint TEXT NOT NULL DEFAULT '',
    online INTEGER NOT NULL DEFAULT 1,
    UNIQUE (folder_id, relative)
);
CREATE INDEX files_by_fingerprint ON files (fingerprint);

CREATE TABLE songs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL DEFAULT 0,
    end REAL,
    -- The id of the first known copy of the same recording; NULL for that copy itself.
    copy_of INTEGER,
    status TEXT NOT NULL,
    reason TEXT NOT NULL DEFAULT '',
    -- The descriptor version that gave the status; a newer analyser tries again.
    analyser INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL,
    title TEXT NOT NULL, artist TEXT NOT NULL, album TEXT NOT NULL, album_artist TEXT NOT NULL,
    composer TEXT NOT NULL, genre TEXT NOT NULL, year INTEGER, disc INTEGER, track INTEGER,
    compilation INTEGER NOT NULL, duration REAL NOT NULL, tempo REAL, loudness REAL,
    -- Without case and accents, for searching and sorting.
    title_key TEXT NOT NULL, artist_key TEXT NOT NULL, album_key TEXT NOT NULL,
    album_artist_key TEXT NOT NULL, composer_key TEXT NOT NULL, genre_key TEXT NOT NULL,
    folder_key TEXT NOT NULL, words TEXT NOT NULL
);
CREATE INDEX songs_by_file ON songs (file_id);
CREATE INDEX songs_by_revision ON songs (revision);
CREATE INDEX songs_by_original ON songs (copy_of) WHERE copy_of IS NOT NULL;

CREATE TABLE descriptors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    version INTEGER NOT NULL,
    vector BLOB NOT NULL,  -- little-endian float32
    UNIQUE (song_id, version)
);

-- The newest row is the scaling in force.
CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    descriptor_version INTEGER NOT NULL,
    facets TEXT NOT NULL,  -- JSON: [[name, size, meaning], ...]
    fitted_on INTEGER NOT NULL,
    settled INTEGER NOT NULL,  -- 0 while the first scan is under way
    mean BLOB NOT NULL,
    spread BLOB NOT NULL
);

CREATE TABLE stations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    listens_begun INTEGER NOT NULL DEFAULT 0,
    options TEXT NOT NULL DEFAULT '{}'  -- JSON
);
INSERT INTO stations (id, name, name_key) VALUES (1, 'My mix', 'my mix');

CREATE TABLE seeds (
    station_id INTEGER NOT NULL REFERENCES stations ON DELETE CASCADE,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    added_at REAL NOT NULL,
    UNIQUE (station_id, song_id)
);
CREATE INDEX seeds_by_song ON seeds (song_id);

CREATE TABLE listens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Listens outlive their station, because they are also the play counts.
    station_id INTEGER REFERENCES stations ON DELETE SET NULL,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    started_at REAL NOT NULL,
    ending TEXT,
    heard REAL NOT NULL DEFAULT 0,
    duration REAL NOT NULL,
    label TEXT,
    unattended INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX listens_by_station ON listens (station_id, id);
CREATE INDEX listens_by_song ON listens (song_id);
CREATE INDEX listens_deliberate ON listens (station_id, id) WHERE label IN ('liked', 'disliked');
CREATE INDEX listens_implicit ON listens (station_id, id) WHERE label IN ('played', 'skipped');

-- "Not now" rests a song until a time; "Never play this" until infinity.
CREATE TABLE rests (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE, until REAL NOT NULL);
