-- Derived: each batch's item_shapes, counted, so that a repository's own quality rates need not read
-- every item. A batch that format 1 wrote has no row, and its items are read.
CREATE TABLE batch_shapes (
    batch_id INTEGER PRIMARY KEY,
    first_written_at INTEGER NOT NULL,     -- these three are the extremes among its items
    last_written_at INTEGER NOT NULL,
    last_landed_at INTEGER NOT NULL,
    counts TEXT NOT NULL                   -- JSON: the number of items with each shape
);

CREATE TRIGGER drop_batch_shapes AFTER DELETE ON batches BEGIN
    DELETE FROM batch_shapes WHERE batch_id = old.id;
END;
