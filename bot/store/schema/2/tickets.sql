-- Reading tickets from forges and trackers. A ticket that is missing has a row with only its key.

ALTER TABLE tickets ADD COLUMN tracker TEXT NOT NULL DEFAULT '';
ALTER TABLE tickets ADD COLUMN read_at INTEGER NOT NULL DEFAULT 0;  -- 0 once known to have changed
ALTER TABLE tickets ADD COLUMN description TEXT NOT NULL DEFAULT '';  -- as `llm_reads` asks

CREATE TABLE trackers (
    name TEXT PRIMARY KEY,
    state TEXT,                            -- where looking for changes resumes
    problem TEXT NOT NULL DEFAULT '',
    paused_until INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- A hash of the tickets' types that the item was analysed with, or 0 for none.
ALTER TABLE item_tickets ADD COLUMN types_hash INTEGER NOT NULL DEFAULT 0;
