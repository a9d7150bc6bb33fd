-- From now on `speech` is what the tags other than the genre say, so that a corrected genre counts.
-- conversions.py does the rest, and converts the searches of release 0.1.
UPDATE files SET stale = 1 WHERE id IN (SELECT file_id FROM songs WHERE speech);
CREATE INDEX songs_by_genre ON songs (genre_key);
