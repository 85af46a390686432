"""Find the commits that replaced decided or announced ones under a new subject.

A rewording is the only newly stored commit that has a lost one's author and author time, and is not
a rebased copy of an earlier commit.
"""

from bot.store.commits import count_commits
from bot.store.connection import Store
from bot.store.decisions import ITEMS_WITH_COMMIT

_SYNC_KEY = "last_commit_before_sync:"
# The commits stored after the id ?1 that may be rewordings.
_WITH_NEW = (
    "WITH new AS MATERIALIZED ("
    "    SELECT n.id, n.sha, n.fingerprint, n.author_id, n.authored_at FROM commits n "
    "    WHERE n.id > ?1 AND EXISTS (SELECT 1 FROM live_entries WHERE commit_id = n.id) "
    "    AND NOT EXISTS (SELECT 1 FROM commits WHERE fingerprint = n.fingerprint AND id <= ?1) "
    "    GROUP BY n.author_id, n.authored_at HAVING count(*) = 1)"
)


def begin_sync(store: Store, repo_id: int) -> None:
    """Record which commits are older than this sync, so that the next knows if it is killed."""
    with store.writing():
        store.set_meta(f"{_SYNC_KEY}{repo_id}", count_commits(store))


def end_sync(store: Store, repo_id: int) -> None:
    with store.writing():
        store.execute("DELETE FROM meta WHERE key = ?", [f"{_SYNC_KEY}{repo_id}"])


def unfinished_syncs(store: Store) -> dict[int, int]:
    """Return, by repository id, the id of the last commit stored before its sync began."""
    rows = store.execute("SELECT key, value FROM meta WHERE key GLOB ?", [f"{_SYNC_KEY}*"])
    return {int(key.removeprefix(_SYNC_KEY)): last_id for key, last_id in rows}


def attached_decision_ids(store: Store) -> set[int]:
    """Return the ids of the decisions that have a commit on a branch."""
    return set(store.column("SELECT DISTINCT decision_id FROM item_decisions"))


def name_reworded_commits(store: Store, after_id: int) -> list[tuple[int, int]]:
    """Add to each decision the rewordings of its lost commits. Return (decision id, commit id)."""
    found = store.execute(
        f"{_WITH_NEW} SELECT DISTINCT m.decision_id, new.id, new.sha, new.fingerprint "
        "FROM decision_commits m "
        "CROSS JOIN commits old ON old.fingerprint = m.fingerprint AND old.id <= ?1 "
        "JOIN new ON new.author_id = old.author_id AND new.authored_at = old.authored_at "
        "WHERE NOT EXISTS ("
        f"    SELECT 1 FROM decision_commits d {ITEMS_WITH_COMMIT} "
        "    AND d.decision_id = m.decision_id AND d.position = m.position) "
        "AND NOT EXISTS ("
        "    SELECT 1 FROM decision_commits WHERE decision_id = m.decision_id AND sha = new.sha)",
        [after_id],
    ).fetchall()
    # The old commit stays named, since a force push can bring it back.
    store.execute_many(
        "INSERT INTO decision_commits "
        "SELECT ?1, max(position) + 1, ?2, ?3 FROM decision_commits WHERE decision_id = ?1",
        [(decision_id, sha, fingerprint) for decision_id, _, sha, fingerprint in found],
    )
    return [row[:2] for row in found]


def cover_reworded_commits(store: Store, after_id: int) -> None:
    """Add to each digest the rewordings of its lost commits, so that none is announced again."""
    reworded = store.execute(
        f"{_WITH_NEW} SELECT old.id, old.fingerprint, new.id, new.fingerprint, new.sha "
        "FROM commits old "
        "CROSS JOIN new ON new.author_id = old.author_id AND new.authored_at = old.authored_at "
        "WHERE old.id <= ?1 AND NOT EXISTS (SELECT 1 FROM commits same "
        "    CROSS JOIN live_entries e ON e.commit_id = same.id "
        "    WHERE same.fingerprint = old.fingerprint)",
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
