-- Where each listen came from, and listens from other players' logs.
ALTER TABLE listens ADD COLUMN source TEXT NOT NULL DEFAULT '';  -- empty for those from before it was stored
ALTER TABLE listens ADD COLUMN import_id INTEGER REFERENCES imports ON DELETE CASCADE;
CREATE INDEX listens_by_import ON listens (import_id) WHERE import_id IS NOT NULL;

-- Listens of songs that are not in the library.
CREATE TABLE waiting_tracks (
    id INTEGER PRIMARY KEY,
    artist TEXT NOT NULL, title TEXT NOT NULL, album TEXT NOT NULL, seconds REAL NOT NULL, path TEXT NOT NULL,
    UNIQUE (title, artist, album, seconds, path)
);
CREATE TABLE waiting_listens (
    track_id INTEGER NOT NULL REFERENCES waiting_tracks ON DELETE CASCADE,
    started_at REAL NOT NULL,
    source TEXT NOT NULL,
    heard REAL NOT NULL,
    ended TEXT NOT NULL,
    import_id INTEGER REFERENCES imports ON DELETE CASCADE,
    PRIMARY KEY (track_id, started_at, source)
) WITHOUT ROWID;
CREATE TRIGGER imports_delete_tracks AFTER DELETE ON imports
BEGIN DELETE FROM waiting_tracks WHERE id NOT IN (SELECT track_id FROM waiting_listens); END;

-- Stations keep all but the latest 64 listens in memory, and read them again when this counter rises.
INSERT INTO revisions VALUES ('past listens', 1);
CREATE TRIGGER past_insert AFTER INSERT ON listens WHEN new.id < (SELECT max(id) FROM listens)
BEGIN UPDATE revisions SET number = number + 1 WHERE topic = 'past listens'; END;
CREATE TRIGGER past_update AFTER UPDATE ON listens WHEN new.id <= (SELECT max(id) FROM listens) - 64
BEGIN UPDATE revisions SET number = number + 1 WHERE topic = 'past listens'; END;
CREATE TRIGGER past_delete AFTER DELETE ON listens
BEGIN UPDATE revisions SET number = number + 1 WHERE topic = 'past listens'; END;
