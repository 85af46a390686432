-- Facts: written by sync, and readable again from their source.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE repos (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    source TEXT NOT NULL,                  -- a path, or a URL without credentials
    web_url TEXT NOT NULL DEFAULT '',
    forge TEXT NOT NULL DEFAULT '',
    head TEXT NOT NULL DEFAULT '',         -- what was last published
    shallow_edge TEXT NOT NULL DEFAULT '', -- a hash that changes when a shallow clone is deepened
    timezone TEXT NOT NULL DEFAULT '',     -- the zone in which its months were cut
    attributes TEXT NOT NULL DEFAULT '{}', -- JSON: .gitattributes by folder
    synced_at INTEGER,
    error TEXT NOT NULL DEFAULT '',
    notice TEXT NOT NULL DEFAULT '',
    removed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE mailmap (
    repo_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    commit_name TEXT NOT NULL,
    commit_email TEXT NOT NULL,
    PRIMARY KEY (repo_id, position)
) WITHOUT ROWID;

CREATE TABLE identities (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    person_id INTEGER                      -- derived; null without published work
);
CREATE INDEX identities_by_person ON identities (person_id);
CREATE INDEX identities_by_email ON identities (email COLLATE NOCASE);

-- Shared by all repositories. A commit counts only while a live batch holds it, so an
-- interrupted sync keeps what it has read.
CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    sha TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    parents TEXT NOT NULL,
    author_id INTEGER NOT NULL,
    coauthor_ids TEXT NOT NULL,            -- separated by spaces
    authored_at INTEGER NOT NULL,
    committed_at INTEGER NOT NULL,
    subject TEXT NOT NULL,
    topic INTEGER NOT NULL,                -- a hash of the subject, shared with its reverts
    undo_clue TEXT,                        -- for a revert or re-land, the SHAs that it names
    gap TEXT NOT NULL                      -- why its files are not all known
);
CREATE INDEX commits_by_fingerprint ON commits (fingerprint);
CREATE INDEX commits_by_topic ON commits (topic);
CREATE INDEX commits_that_undo ON commits (topic, undo_clue) WHERE undo_clue IS NOT NULL;
CREATE INDEX commits_with_gaps ON commits (gap) WHERE gap != '';

CREATE TABLE commit_details (
    commit_id INTEGER PRIMARY KEY,
    body TEXT NOT NULL,
    files TEXT NOT NULL                    -- JSON: [path, added, deleted] for each
);
