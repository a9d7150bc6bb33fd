-- Why a listen has no label, where its ending does not tell.
ALTER TABLE listens ADD COLUMN excuse TEXT;
