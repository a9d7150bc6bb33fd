-- All of this is derived from `songs`.

-- The trigrams of each song's words. It only narrows a search down, so it needs no positions.
CREATE VIRTUAL TABLE song_words USING fts5 (
    words, content = songs, content_rowid = id, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
INSERT INTO song_words (song_words) VALUES ('rebuild');
CREATE TRIGGER words_insert AFTER INSERT ON songs
BEGIN INSERT INTO song_words (rowid, words) VALUES (new.id, new.words); END;
CREATE TRIGGER words_delete AFTER DELETE ON songs
BEGIN INSERT INTO song_words (song_words, rowid, words) VALUES ('delete', old.id, old.words); END;
CREATE TRIGGER words_update AFTER UPDATE OF words ON songs WHEN new.words != old.words
BEGIN
    INSERT INTO song_words (song_words, rowid, words) VALUES ('delete', old.id, old.words);
    INSERT INTO song_words (rowid, words) VALUES (new.id, new.words);
END;

-- A search or a sort by these reads a fifth as much as from the table.
CREATE INDEX songs_in_brief ON songs (
    genre_key, year, bpm, measured_tempo, loudness, energy, duration, track, heard, rating, liked, plays, skips, added,
    played, shown_as
);
CREATE INDEX songs_by_artist ON songs (artist_key);

-- The albums, the artists, the genres and so on, each in its order. Any of them can be deleted.
CREATE TABLE listings (name TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE song_groups (
    listing TEXT NOT NULL REFERENCES listings ON DELETE CASCADE,
    place INTEGER NOT NULL,
    title BLOB NOT NULL,  -- a folder's is its names, with a zero between them
    artist TEXT NOT NULL,
    year INTEGER,
    members BLOB NOT NULL,  -- song ids, as little-endian int32
    PRIMARY KEY (listing, place)
);
