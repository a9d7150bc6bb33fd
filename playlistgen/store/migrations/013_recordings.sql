-- History is read by recording, and files come and go without touching it. conversions.py does the rest.

-- 1 if its music folder was removed, 2 if it is not listed for another reason.
ALTER TABLE files ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
-- It has no place to come back to: other audio took its path, or it is known only from a backup or another player.
ALTER TABLE files ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;

-- Every path at which a file has been seen, in order. Those from a backup count down from 0.
CREATE TABLE places (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    path BLOB NOT NULL,
    ending TEXT NOT NULL  -- its last names, backwards
);
CREATE INDEX places_by_file ON places (file_id);
CREATE INDEX places_by_ending ON places (ending);

-- A few samples of the waveform, by which a song is known in another format when its file is gone.
CREATE TABLE sketches (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE, samples BLOB NOT NULL);

-- A recording is the songs that are joined by links of the kind 'same'.
CREATE TABLE links (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,  -- the higher
    kind TEXT NOT NULL,
    evidence TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (song_id, other_id)
) WITHOUT ROWID;
CREATE INDEX links_by_other ON links (other_id);
CREATE INDEX links_by_kind ON links (kind, evidence);
INSERT OR IGNORE INTO links
SELECT min(id, first), max(id, first), 'same', 'audio', '' FROM (
    SELECT id, min(id) OVER (PARTITION BY coalesce(copy_of, id)) AS first FROM songs
) WHERE id != first;
UPDATE songs SET copy_of = (SELECT song_id FROM links WHERE other_id = id)
WHERE copy_of IS NOT NULL OR id IN (SELECT other_id FROM links);

ALTER TABLE songs ADD COLUMN recording INTEGER AS (coalesce(copy_of, id));
DROP INDEX songs_by_original;
CREATE INDEX songs_by_recording ON songs (recording);
CREATE INDEX songs_by_title ON songs (title_key, duration);
-- Whether the song has been looked for since its file went away.
ALTER TABLE songs ADD COLUMN sought INTEGER NOT NULL DEFAULT 0;
CREATE INDEX songs_sought ON songs (id) WHERE sought;

-- JSON: what the file says where a correction lies over it, and the search key of its title.
ALTER TABLE songs ADD COLUMN file_tags TEXT;
ALTER TABLE songs ADD COLUMN file_title_key TEXT;
CREATE INDEX songs_by_file_title ON songs (file_title_key) WHERE file_title_key IS NOT NULL;
UPDATE songs SET file_tags = (SELECT json_group_object(field, json(in_file)) FROM corrections WHERE song_id = id)
WHERE id IN (SELECT song_id FROM corrections);
ALTER TABLE corrections DROP COLUMN in_file;

ALTER TABLE ratings ADD COLUMN given_at REAL NOT NULL DEFAULT 0;
-- The listener has taken back another player's mark of love.
CREATE TABLE unloved (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE);

ALTER TABLE imports ADD COLUMN digest TEXT NOT NULL DEFAULT '';  -- of what the file held
ALTER TABLE imports ADD COLUMN lineage TEXT NOT NULL DEFAULT '';  -- libraries that began with the same plays share it
UPDATE imports SET lineage = source;
ALTER TABLE imported RENAME TO imported_before;
-- For each recording, the rows of each source's latest import hold.
CREATE TABLE imported (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    item INTEGER NOT NULL,  -- a hash of how the other player lists the song, or 0
    rating INTEGER,
    loved INTEGER NOT NULL,
    plays INTEGER NOT NULL,
    skips INTEGER NOT NULL,
    added REAL,
    played REAL,
    PRIMARY KEY (song_id, import_id, item)
) WITHOUT ROWID;
INSERT INTO imported SELECT song_id, import_id, 0, rating, loved, plays, skips,
    iif(added > strftime('%s') + 86400, NULL, added), iif(played > strftime('%s') + 86400, NULL, played)
FROM imported_before;
INSERT OR IGNORE INTO imported
SELECT song_id, (SELECT max(id) FROM imports AS later WHERE later.source = imports.source), 0,
    imported.rating, imported.loved, imported.plays, imported.skips, imported.added, imported.played
FROM imported JOIN imported_before USING (song_id, import_id) JOIN imports ON imports.id = import_id
WHERE replaced_by IS NULL AND song_id IN (SELECT song_id FROM links UNION SELECT other_id FROM links);
DROP TABLE imported_before;
CREATE INDEX imported_by_import ON imported (import_id);

-- Derived by tallies.py, before each commit, for the songs in `unsettled` and their copies.
ALTER TABLE songs ADD COLUMN shown_as INTEGER;  -- NULL if it is listed; or the copy that is, in its place; or 0
ALTER TABLE songs ADD COLUMN shown INTEGER AS (coalesce(shown_as, id));
CREATE INDEX songs_not_listed ON songs (id, shown_as) WHERE shown_as IS NOT NULL;
CREATE VIEW listed_songs AS SELECT * FROM songs WHERE shown_as IS NULL;
ALTER TABLE songs ADD COLUMN rating INTEGER;
ALTER TABLE songs ADD COLUMN loved INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN liked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN plays INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN skips INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN earlier_plays INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN earlier_skips INTEGER NOT NULL DEFAULT 0;
ALTER TABLE songs ADD COLUMN added REAL;
ALTER TABLE songs ADD COLUMN played REAL;

CREATE TABLE unsettled (song_id INTEGER NOT NULL);
INSERT INTO unsettled SELECT id FROM songs;
CREATE TRIGGER songs_insert AFTER INSERT ON songs BEGIN INSERT INTO unsettled VALUES (new.id); END;
CREATE TRIGGER songs_update AFTER UPDATE OF file_id, copy_of, album_key, tag_rating, tag_plays, listed_at ON songs
BEGIN INSERT INTO unsettled VALUES (new.id); END;
CREATE TRIGGER files_update AFTER UPDATE OF online, hidden ON files
WHEN new.online != old.online OR new.hidden != old.hidden
BEGIN INSERT INTO unsettled SELECT id FROM songs WHERE file_id = new.id; END;
CREATE TRIGGER listens_insert AFTER INSERT ON listens BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER listens_update AFTER UPDATE ON listens BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER listens_delete AFTER DELETE ON listens BEGIN INSERT INTO unsettled VALUES (old.song_id); END;
CREATE TRIGGER verdicts_insert AFTER INSERT ON verdicts BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER verdicts_update AFTER UPDATE ON verdicts BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER verdicts_delete AFTER DELETE ON verdicts BEGIN INSERT INTO unsettled VALUES (old.song_id); END;
CREATE TRIGGER ratings_insert AFTER INSERT ON ratings BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER ratings_update AFTER UPDATE ON ratings BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER ratings_delete AFTER DELETE ON ratings BEGIN INSERT INTO unsettled VALUES (old.song_id); END;
CREATE TRIGGER imported_insert AFTER INSERT ON imported BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER imported_update AFTER UPDATE ON imported BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER imported_delete AFTER DELETE ON imported BEGIN INSERT INTO unsettled VALUES (old.song_id); END;
CREATE TRIGGER unloved_insert AFTER INSERT ON unloved BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER unloved_update AFTER UPDATE ON unloved BEGIN INSERT INTO unsettled VALUES (new.song_id); END;
CREATE TRIGGER unloved_delete AFTER DELETE ON unloved BEGIN INSERT INTO unsettled VALUES (old.song_id); END;
