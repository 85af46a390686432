"""Find the commits that replaced decided or announced ones under a new subject.

A rewording is the only newly stored commit that has a lost one's author and author time, and is not
a rebased copy of an earlier commit.
"""

from bot.store.commits import count_commits
from bot.store.connection import Store

_SYNC_KEY = "last_commit_before_sync:"
# What is on a branch once the staged batches are published.
_ON_BRANCH = "entries e CROSS JOIN working_batches b ON b.id = e.batch_id"
_OLD_IS_LOST = (
    f"old.id <= ?1 AND NOT EXISTS (SELECT 1 FROM commits same CROSS JOIN {_ON_BRANCH} "
    "WHERE same.fingerprint = old.fingerprint AND e.commit_id = same.id)"
)
# The commits stored after the id ?1 that may be rewordings.
_WITH_NEW = (
    "WITH new AS MATERIALIZED ("
    "    SELECT n.id, n.sha, n.fingerprint, n.author_id, n.authored_at FROM commits n "
    f"    WHERE n.id > ?1 AND EXISTS (SELECT 1 FROM {_ON_BRANCH} WHERE e.commit_id = n.id) "
    "    AND NOT EXISTS (SELECT 1 FROM commits WHERE fingerprint = n.fingerprint AND id <= ?1) "
    "    GROUP BY n.author_id, n.authored_at HAVING count(*) = 1)"
)


def begin_sync(store: Store, repo_id: int) -> int:
    """Return the id of the last commit stored before this sync, or before an unfinished one."""
    key = f"{_SYNC_KEY}{repo_id}"
    store.execute("INSERT OR IGNORE INTO meta VALUES (?, ?)", [key, count_commits(store)])
    return int(store.meta(key))


def end_sync(store: Store, repo_id: int) -> None:
    store.execute("DELETE FROM meta WHERE key = ?", [f"{_SYNC_KEY}{repo_id}"])


def attached_decision_ids(store: Store) -> set[int]:
    """Return the ids of the decisions that have a commit on a branch."""
    return set(store.column("SELECT DISTINCT decision_id FROM item_decisions"))


def name_reworded_commits(store: Store, after_id: int) -> list[tuple[int, str]]:
    """Add to each decision the rewordings of its lost commits. Return (decision id, SHA)."""
    found = store.execute(
        f"{_WITH_NEW} SELECT DISTINCT m.decision_id, new.sha, new.fingerprint "
        "FROM decision_commits m "
        "CROSS JOIN commits old ON old.fingerprint = m.fingerprint "
        "JOIN new ON new.author_id = old.author_id AND new.authored_at = old.authored_at "
        f"WHERE {_OLD_IS_LOST} AND NOT EXISTS ("
        "    SELECT 1 FROM decision_commits WHERE decision_id = m.decision_id AND sha = new.sha)",
        [after_id],
    ).fetchall()
    # The old commit stays named, since a force push can bring it back.
    store.execute_many(
        "INSERT INTO decision_commits "
        "SELECT ?1, max(position) + 1, ?2, ?3 FROM decision_commits WHERE decision_id = ?1",
        found,
    )
    return [row[:2] for row in found]


def cover_reworded_commits(store: Store, after_id: int) -> None:
    """Add to each digest the rewordings of its lost commits, so that none is announced again."""
    reworded = store.execute(
        f"{_WITH_NEW} SELECT old.id, old.fingerprint, new.id, new.fingerprint, new.sha "
        "FROM commits old "
        "CROSS JOIN new ON new.author_id = old.author_id AND new.authored_at = old.authored_at "
        f"WHERE {_OLD_IS_LOST}",
        [after_id],
    ).fetchall()
    store.execute_many(
        "INSERT OR IGNORE INTO digest_commits "
        "SELECT delivery_id, ?, ?, place, month, kind, kind_source, confidence, fate, is_carried "
        "FROM digest_commits WHERE fingerprint = ?",
        [(fingerprint, sha, lost) for _, lost, _, fingerprint, sha in reworded],
    )
    store.execute_many(
        "UPDATE OR IGNORE posted_credits SET commit_id = ?1 WHERE commit_id = ?2 "
        "AND delivery_id IN (SELECT delivery_id FROM digest_commits WHERE fingerprint = ?3)",
        [(new_id, old_id, lost) for old_id, lost, new_id, _, _ in reworded],
    )
