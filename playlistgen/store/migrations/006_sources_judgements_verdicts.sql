-- conversions.py then moves the weights and pins, which SQL cannot unpack.

-- A song's vector is made from several sources. A row here is the record that a song has one.
ALTER TABLE descriptors RENAME TO released_descriptors;
CREATE TABLE descriptors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    source TEXT NOT NULL,
    version INTEGER NOT NULL,
    vector BLOB NOT NULL,  -- little-endian float32
    UNIQUE (song_id, source, version)
);
INSERT INTO descriptors SELECT id, song_id, 'sound', version, vector FROM released_descriptors;
DROP TABLE released_descriptors;

-- A space has one scaling for each source. The newest space is in force.
ALTER TABLE spaces RENAME TO released_spaces;
CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    unit_length INTEGER NOT NULL  -- 1 up to format 5, which scaled whole songs and not facets
);
CREATE TABLE scalings (
    space_id INTEGER NOT NULL REFERENCES spaces,
    source TEXT NOT NULL,
    version INTEGER NOT NULL,
    facets TEXT NOT NULL,  -- JSON: [[name, size, meaning], ...]
    fitted_on INTEGER NOT NULL,
    settled INTEGER NOT NULL,  -- 0 while the first scan is under way
    mean BLOB NOT NULL,
    spread BLOB NOT NULL,
    UNIQUE (space_id, source)
);
INSERT INTO spaces SELECT id, 1 FROM released_spaces;
INSERT INTO scalings SELECT id, 'sound', descriptor_version, facets, fitted_on, settled, mean, spread
    FROM released_spaces;
INSERT INTO spaces SELECT id + 1, 0 FROM released_spaces ORDER BY id DESC LIMIT 1;
INSERT INTO scalings SELECT id + 1, 'sound', descriptor_version, facets, fitted_on, settled, mean, spread
    FROM released_spaces ORDER BY id DESC LIMIT 1;
DROP TABLE released_spaces;

-- The personal similarity after each action, so that undo is exact. The newest step that is not undone is in force.
CREATE TABLE similarity_steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    undone INTEGER NOT NULL DEFAULT 0,
    weights TEXT NOT NULL,  -- JSON: {facet name: [a weight for each of its values]}
    start TEXT NOT NULL  -- likewise: what the weights change from
);

-- A judgement holds from one step up to, but not including, another.
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY,
    since_step INTEGER NOT NULL,
    until_step INTEGER,
    number INTEGER NOT NULL,  -- later judgements have higher ones
    song_ids TEXT NOT NULL,  -- JSON, as are the other lists
    target INTEGER NOT NULL,
    companions TEXT NOT NULL,
    away_from TEXT NOT NULL,
    held TEXT NOT NULL
);

-- The map's own part of a step.
CREATE TABLE map_states (
    step_id INTEGER PRIMARY KEY REFERENCES similarity_steps ON DELETE CASCADE,
    layout_id INTEGER NOT NULL REFERENCES map_layouts,
    names TEXT NOT NULL  -- JSON: the listener's names for regions
);
-- How many of a cell's anchors lacked a descriptor when its prototype was last worked out.
ALTER TABLE map_cells ADD COLUMN anchors_away INTEGER NOT NULL DEFAULT 0;

CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    station_id INTEGER REFERENCES stations ON DELETE SET NULL,
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    given_at REAL NOT NULL,
    label TEXT,  -- liked or disliked; NULL once withdrawn, and for a song left unmarked in tuning
    occasion TEXT NOT NULL,
    listen_id INTEGER UNIQUE REFERENCES listens ON DELETE CASCADE,  -- if the song was playing
    after_listen INTEGER NOT NULL  -- orders it among listens with the same time
);
CREATE INDEX verdicts_by_station ON verdicts (station_id, given_at);
CREATE INDEX verdicts_by_song ON verdicts (song_id);
INSERT INTO verdicts (station_id, song_id, given_at, label, occasion, listen_id, after_listen)
    SELECT station_id, song_id, started_at, iif(label IN ('liked', 'disliked'), label, NULL),
        iif(ending IS 'marked', 'marked', 'playing'), iif(ending IS 'marked', NULL, id), id
    FROM listens WHERE ending IS 'marked' OR label IN ('liked', 'disliked') ORDER BY started_at, id;
DELETE FROM listens WHERE ending IS 'marked';
UPDATE listens SET label = NULL WHERE label IN ('liked', 'disliked');

-- Whether it was a full play, whatever the station made of it.
ALTER TABLE listens ADD COLUMN full_play INTEGER NOT NULL DEFAULT 0;
UPDATE listens SET full_play = 1 WHERE heard > 0 AND heard >= 0.9 * duration;

DROP INDEX listens_by_station;
DROP INDEX listens_deliberate;
DROP INDEX listens_implicit;
CREATE INDEX listens_by_station ON listens (station_id, started_at);
CREATE INDEX listens_labelled ON listens (station_id, started_at) WHERE label IS NOT NULL;
CREATE INDEX listens_by_time ON listens (started_at);

-- Songs of a restored backup that no scan has found yet, as the backup knew them.
CREATE TABLE awaited_songs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    stand_in INTEGER UNIQUE REFERENCES songs ON DELETE CASCADE,  -- an offline song that holds its history, if it has one
    newest_song INTEGER NOT NULL,  -- it has been compared with the songs up to this id
    folder BLOB NOT NULL,
    relative BLOB NOT NULL,
    fingerprint TEXT NOT NULL,
    title TEXT NOT NULL, artist TEXT NOT NULL, album TEXT NOT NULL,
    duration REAL NOT NULL, start REAL NOT NULL, end REAL,
    UNIQUE (folder, relative, start)
);
