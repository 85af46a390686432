-- What its author said of a pull request. Empty unless `llm_reads` is "descriptions".
ALTER TABLE pulls ADD COLUMN description TEXT NOT NULL DEFAULT '';

-- The tickets whose titles or descriptions a kept summary may repeat.
CREATE TABLE summary_tickets (
    decision_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (decision_id, key)
) WITHOUT ROWID;
