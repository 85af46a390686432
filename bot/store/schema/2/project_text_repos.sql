-- The repositories that a project had when its name or outcome was written. The text may describe
-- their work, also after they are removed or those commits are gone. The same for a kept summary.
CREATE TABLE project_text_repos (
    decision_id INTEGER NOT NULL,
    repo_id INTEGER NOT NULL,
    PRIMARY KEY (decision_id, repo_id)
) WITHOUT ROWID;
