-- Derived data: a function of facts, decisions and settings.

-- One repository's one landing month. A sync stages new batches in short transactions and
-- swaps them in with a last one; a few new commits amend the live batch in that last one. The ids
-- of a batch's entries and items are its own id times 2^24 plus a position, so each batch is one
-- range of each table. An item has the id of its first entry.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL,
    month TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('staged', 'live', 'retired')),
    recipe TEXT NOT NULL                   -- a hash of the settings and models that made it
);
CREATE INDEX batches_by_month ON batches (repo_id, month);

CREATE VIEW live_batches AS SELECT * FROM batches WHERE state = 'live';

-- What will be live once the staged batches are published.
CREATE VIEW working_batches AS
SELECT * FROM batches b
WHERE state = 'staged' OR state = 'live' AND NOT EXISTS (
    SELECT 1 FROM batches s WHERE s.repo_id = b.repo_id AND s.month = b.month AND s.state = 'staged'
);

-- Months to analyse again, because of a decision or of news from a forge.
CREATE TABLE stale_months (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL,
    month TEXT NOT NULL
);

-- Every commit that landed, merges included, in landing order.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    batch_id INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    landed_at INTEGER NOT NULL,
    via TEXT,                              -- the SHA of the merge that brought it in
    item_id INTEGER                        -- null for a plain merge, or if counted in another repository
);
CREATE INDEX entries_by_commit ON entries (commit_id, batch_id, item_id);

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    batch_id INTEGER NOT NULL,
    repo_id INTEGER NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,                    -- before any tag
    kind_source TEXT NOT NULL,
    confidence REAL NOT NULL,
    reason TEXT NOT NULL,
    signature INTEGER NOT NULL,            -- a hash of what the classifier read
    grouped_by TEXT NOT NULL,
    pull_number INTEGER,
    ticket TEXT NOT NULL,
    branch TEXT NOT NULL,
    labels TEXT NOT NULL,                  -- JSON
    area TEXT NOT NULL,
    lines INTEGER NOT NULL,
    commit_count INTEGER NOT NULL,
    written_at INTEGER NOT NULL,           -- the latest author date
    landed_at INTEGER NOT NULL
);

-- A row for the author of each counted commit, and one for each co-author.
CREATE TABLE credits (
    item_id INTEGER NOT NULL,
    entry_id INTEGER NOT NULL,
    identity_id INTEGER NOT NULL,
    batch_id INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    helped_id INTEGER,                     -- on a co-author's row, the author's identity
    authored_at INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    excluded_lines INTEGER NOT NULL,
    facets TEXT NOT NULL,                  -- JSON: languages, area, skills and so on
    item_title TEXT NOT NULL,              -- these three are copies of its item's, for the index
    item_kind TEXT NOT NULL,
    item_area TEXT NOT NULL,
    PRIMARY KEY (item_id, entry_id, identity_id)
) WITHOUT ROWID;
-- It holds all that a profile reads, since one person's rows are scattered through the table.
CREATE INDEX credits_by_identity ON credits (
    identity_id, authored_at, commit_id, helped_id, lines, excluded_lines, facets,
    item_title, item_kind, item_area
);

-- Live credits, summed.
CREATE TABLE activity (
    identity_id INTEGER NOT NULL,
    repo_id INTEGER NOT NULL,
    commits INTEGER NOT NULL,
    coauthored INTEGER NOT NULL,
    PRIMARY KEY (identity_id, repo_id)
) WITHOUT ROWID;

CREATE TABLE people (
    id INTEGER PRIMARY KEY,                -- the lowest id among the person's identities
    key TEXT NOT NULL,                     -- the key of their main identity
    name TEXT NOT NULL,
    emails TEXT NOT NULL,                  -- JSON, the main one first
    is_bot INTEGER NOT NULL,
    is_ai INTEGER NOT NULL,
    hidden INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE person_terms (
    person_id INTEGER NOT NULL,
    term TEXT NOT NULL,
    PRIMARY KEY (person_id, term)
) WITHOUT ROWID;

CREATE TABLE reversals (
    repo_id INTEGER NOT NULL,
    topic INTEGER NOT NULL,                -- of the commit or merge that was reverted
    original_id INTEGER NOT NULL,          -- that commit, or one that the merge brought in
    commit_id INTEGER NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('revert', 'reland')),
    stands_reverted INTEGER NOT NULL,
    PRIMARY KEY (repo_id, topic, original_id, commit_id)
) WITHOUT ROWID;
CREATE INDEX reversals_by_original ON reversals (original_id);
CREATE INDEX reversals_by_commit ON reversals (commit_id);

CREATE TABLE item_fates (
    item_id INTEGER PRIMARY KEY,
    repo_id INTEGER NOT NULL,
    fate TEXT NOT NULL CHECK (fate IN ('reverted', 'partly reverted', 'relanded'))
);

-- Which decisions bear on each live item, and what they come to.
CREATE TABLE item_decisions (
    item_id INTEGER NOT NULL,
    decision_id INTEGER NOT NULL,
    position INTEGER NOT NULL,             -- of the first of the decision's commits in this item
    PRIMARY KEY (item_id, decision_id)
) WITHOUT ROWID;
CREATE INDEX item_decisions_by_decision ON item_decisions (decision_id, position);

CREATE TABLE item_edits (
    item_id INTEGER PRIMARY KEY,
    tag_id INTEGER,
    kind TEXT,
    title TEXT,
    note TEXT,
    highlight INTEGER NOT NULL,
    withheld INTEGER NOT NULL
);

-- Items as people see them.
CREATE VIEW live_items AS
SELECT i.id, i.batch_id, i.repo_id, b.month AS landed_month, i.landed_at, i.written_at,
    coalesce(nullif(e.title, ''), i.title) AS title,
    coalesce(e.kind, i.kind) AS kind,
    iif(e.kind IS NULL, i.kind_source, 'tag') AS kind_source,
    iif(e.kind IS NULL, i.confidence, 1.0) AS confidence,
    i.reason, e.tag_id,
    coalesce(e.note, '') AS note,
    coalesce(e.highlight, 0) AS highlight,
    coalesce(e.withheld, 0) AS withheld,
    coalesce(f.fate, '') AS fate,
    i.grouped_by, i.pull_number, i.ticket, i.branch, i.labels, i.area, i.lines, i.commit_count
FROM items i
CROSS JOIN batches b ON b.id = i.batch_id AND b.state = 'live'
LEFT JOIN item_edits e ON e.item_id = i.id
LEFT JOIN item_fates f ON f.item_id = i.id;

CREATE VIEW live_entries AS
SELECT e.*, b.repo_id, b.month
FROM entries e CROSS JOIN batches b ON b.id = e.batch_id AND b.state = 'live';
