-- The window looks for offline files every few seconds.
CREATE INDEX offline_files ON files (folder_id) WHERE NOT online;
