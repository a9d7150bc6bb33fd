-- From now on `speech` is what the tags other than the genre say, so that a corrected genre counts.
-- conversions.py does the rest, and converts the searches of release 0.1.
UPDATE files SET stale = 1 WHERE id IN (SELECT file_id FROM songs WHERE speech);

-- These may have been given a tempo without a steady beat, or been called instrumental though the singing starts late.
UPDATE songs SET analyser = 0
WHERE instr(heard, 'voice:none') OR instr(heard, 'sounds:classical') OR instr(heard, 'feel:atmospheric');
