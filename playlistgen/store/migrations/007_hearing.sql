-- What the model heard: words between spaces, such as "mood:calm sounds:jazz", and energy from 1 to 100.
ALTER TABLE songs ADD COLUMN heard TEXT NOT NULL DEFAULT '';
ALTER TABLE songs ADD COLUMN energy INTEGER;

-- A BPM tag wins over the tempo that was measured.
ALTER TABLE songs RENAME COLUMN tempo TO measured_tempo;
ALTER TABLE songs ADD COLUMN bpm REAL;
ALTER TABLE songs ADD COLUMN tempo REAL AS (coalesce(bpm, measured_tempo));
