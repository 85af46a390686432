-- Facts that decide which lines someone wrote.

-- What a changed file's content shows and its name does not. Most files have no row.
CREATE TABLE file_contents (
    commit_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    is_generated INTEGER NOT NULL,
    language TEXT NOT NULL,
    written_lines INTEGER,                 -- of a notebook: the changed lines of its cells
    entry_kind TEXT,                       -- of a changelog: the kind of the entry that is added
    PRIMARY KEY (commit_id, path)
) WITHOUT ROWID;
CREATE INDEX file_contents_by_path ON file_contents (path, is_generated, language);

-- The commits that a repository lists in .git-blame-ignore-revs.
CREATE TABLE ignored_commits (
    repo_id INTEGER NOT NULL,
    sha TEXT NOT NULL,
    PRIMARY KEY (repo_id, sha)
) WITHOUT ROWID;
