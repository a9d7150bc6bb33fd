-- ReplayGain tags: dB towards -18 LUFS, and peaks as a share of full scale.
ALTER TABLE songs ADD COLUMN track_gain REAL;
ALTER TABLE songs ADD COLUMN track_peak REAL;
ALTER TABLE songs ADD COLUMN album_gain REAL;
ALTER TABLE songs ADD COLUMN album_peak REAL;
CREATE INDEX songs_by_album ON songs (album_key, folder_key);
-- Makes the next scan read the tags again.
UPDATE files SET size = -1;

-- Where a long song was left.
CREATE TABLE bookmarks (song_id INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE, position REAL NOT NULL);
