"""Stage and publish the analysis of a month, amend it, and delete the batches that it replaces.

Only the holder of the sync lock may call the functions that write, except `mark_stale`.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, cast

from bot.store import quality, reviewers
from bot.store.batch_rows import TABLES, BatchRows, Row
from bot.store.connection import Store, as_list
from bot.store.ids import id_range

# Workers only read, and a trailer may name a new identity, so `fill` adds those reviews itself.
_ALL_TABLES = TABLES | {"trailer_reviews": "item_id"}
_ROWS_PER_TRANSACTION = 5_000
# Long enough for a click that is waiting to write to get its turn.
_PAUSE_SECONDS = 0.02
# Changes to be added up: (identity, repository, commits, co-authored commits).
Activity = list[tuple[int, int, int, int]]


class Batch(NamedTuple):
    id: int
    repo_id: int
    month: str
    analysis_version: str


def live_batches(store: Store, repo_id: int) -> dict[str, Batch]:
    query = "SELECT id, repo_id, month, recipe FROM live_batches WHERE repo_id = ? ORDER BY month"
    return {row[2]: Batch(*row) for row in store.execute(query, [repo_id])}


def signatures(store: Store, batch: Batch) -> set[int]:
    query = "SELECT signature FROM items WHERE id BETWEEN ? AND ?"
    return set(store.column(query, id_range(batch.id)))


def months_holding(
    store: Store, shas: Iterable[str], repo_ids: range
) -> list[tuple[str, int, str]]:
    """Return (SHA, repository, month) for each of these commits that these repositories hold."""
    in_range = "repo_id >= :start AND repo_id < :stop"
    bounds = {"start": repo_ids.start, "stop": repo_ids.stop}
    if not store.value(f"SELECT 1 FROM batches WHERE {in_range}", bounds):
        return []
    return store.execute(
        "SELECT sha, repo_id, month FROM json_each(:shas) j CROSS JOIN commits c ON sha = j.value "
        "CROSS JOIN entries e ON e.commit_id = c.id "
        f"CROSS JOIN working_batches b ON b.id = e.batch_id WHERE {in_range}",
        {"shas": as_list(shas), **bounds},
    ).fetchall()


def mark_stale(store: Store, months: Iterable[tuple[int, str]]) -> None:
    """Ask for (repository, month) to be analysed again. Anyone may call this."""
    with store.writing():
        store.execute_many("INSERT INTO stale_months (repo_id, month) VALUES (?, ?)", months)


def stale_months(store: Store) -> dict[tuple[int, str], int]:
    """Return the id of the latest stale mark on each (repository, month)."""
    query = "SELECT repo_id, month, max(id) FROM stale_months GROUP BY repo_id, month"
    return {(repo_id, month): mark for repo_id, month, mark in store.execute(query)}


def clear_stale(store: Store, marks: Mapping[tuple[int, str], int]) -> None:
    """Delete these stale marks and earlier ones. A mark that was made since stays."""
    store.execute_many(
        "DELETE FROM stale_months WHERE repo_id = ? AND month = ? AND id <= ?",
        [(*repo_month, mark) for repo_month, mark in marks.items()],
    )


def open_batch(store: Store, repo_id: int, month: str, analysis_version: str) -> Batch:
    """Create a staged batch, which no reader sees yet. Publishing it empty removes the month."""
    with store.writing():
        store.execute(
            "UPDATE batches SET state = 'retired' "
            "WHERE repo_id = ? AND month = ? AND state = 'staged'",
            [repo_id, month],
        )
        batch_id = store.value(
            "INSERT INTO batches (repo_id, month, state, recipe) VALUES (?, ?, 'staged', ?) "
            "RETURNING id",
            [repo_id, month, analysis_version],
        )
    return Batch(batch_id, repo_id, month, analysis_version)


def fill(store: Store, batch_rows: BatchRows) -> None:
    for table, rows in batch_rows.items():
        for start in range(0, len(rows), _ROWS_PER_TRANSACTION):
            with store.writing():
                store.execute_many(
                    f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})",
                    rows[start : start + _ROWS_PER_TRANSACTION],
                )
    reviewers.add_trailer_reviews(store, (row[0] for row in batch_rows["entries"]))
    for batch_id in {cast(int, row[1]) for row in batch_rows["entries"]}:
        quality.count_shapes(store, batch_id)


def amend(store: Store, batch: Batch, batch_rows: BatchRows) -> Activity:
    """Replace the rows of these entries, within the transaction that publishes them.

    An item has the id of its first entry, so the entries' ids also cover the items that held them.
    """
    among = "IN (SELECT value FROM json_each(?))"
    entry_ids = [as_list(row[0] for row in batch_rows["entries"])]
    gone = _activity_of(store, batch.repo_id, -1, f"item_id {among}", entry_ids)
    for table, column in (*_ALL_TABLES.items(), ("item_fates", "item_id")):
        store.execute(f"DELETE FROM {table} WHERE {column} {among}", entry_ids)
    fill(store, batch_rows)
    return gone + _activity_of(store, batch.repo_id, 1, f"item_id {among}", entry_ids)


def staged_activity(store: Store) -> Activity:
    """Return how publishing the staged batches will change the commit counts.

    An identity whose count stays the same is listed too, since its commits may be other ones.
    """
    commits: Counter[tuple[int, int]] = Counter()
    coauthored: Counter[tuple[int, int]] = Counter()
    for batch_id, repo_id, sign in _changing_batches(store):
        in_batch = _activity_of(store, repo_id, sign, "item_id BETWEEN ? AND ?", id_range(batch_id))
        for identity_id, _, authored, as_coauthor in in_batch:
            commits[identity_id, repo_id] += authored
            coauthored[identity_id, repo_id] += as_coauthor
    return [(*key, commits[key], coauthored[key]) for key in commits]


def _activity_of(
    store: Store, repo_id: int, sign: int, condition: str, parameters: Row
) -> Activity:
    return store.execute(
        "SELECT identity_id, ?, ? * (count(*) - count(helped_id)), ?2 * count(helped_id) "
        f"FROM credits WHERE {condition} GROUP BY identity_id",
        [repo_id, sign, *parameters],
    ).fetchall()


def _changing_batches(store: Store) -> list[tuple[int, int, int]]:
    """Return (batch, repository, sign): 1 for a staged batch, -1 for one that it replaces."""
    return store.execute(
        "SELECT id, repo_id, 1 FROM batches WHERE state = 'staged' UNION ALL "
        "SELECT id, repo_id, -1 FROM live_batches WHERE id NOT IN (SELECT id FROM working_batches)"
    ).fetchall()


def swap_in(store: Store, activity: Activity) -> None:
    """Make the staged batches live, within the caller's transaction."""
    changing = _changing_batches(store)
    for batch_id, _, sign in changing:
        has_entries = "SELECT 1 FROM entries WHERE id BETWEEN ? AND ?"
        state = "live" if sign > 0 and store.value(has_entries, id_range(batch_id)) else "retired"
        store.execute("UPDATE batches SET state = ? WHERE id = ?", [state, batch_id])
    store.execute_many(
        "INSERT INTO activity VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE "
        "SET commits = commits + excluded.commits, coauthored = coauthored + excluded.coauthored",
        activity,
    )
    for repo_id in {row[1] for row in (*changing, *activity)}:
        reviewers.mark_reviewers(store, repo_id)
    store.set_meta("generation", generation(store) + 1)


def generation(store: Store) -> int:
    """Return the number of publications, which tells a cache when item ids have changed."""
    return int(store.meta("generation") or 0)


def delete_dead_batches(store: Store) -> None:
    """Delete the batches that were replaced, and any that an interrupted sync left staged."""
    dead = store.column("SELECT id FROM batches WHERE state != 'live'")
    last_pause = time.monotonic()
    for batch_id in dead:
        for statement, parameters in _deletions(store, batch_id):
            store.execute(statement, parameters)
            if time.monotonic() - last_pause > 5 * _PAUSE_SECONDS:
                time.sleep(_PAUSE_SECONDS)
                last_pause = time.monotonic()


def _deletions(store: Store, batch_id: int) -> Iterator[tuple[str, Row]]:
    first, last = id_range(batch_id)
    used = store.value("SELECT max(id) FROM entries WHERE id BETWEEN ? AND ?", [first, last])
    yield "UPDATE batches SET state = 'retired' WHERE id = ?", [batch_id]
    # Entries were written first and go last, so they bound the other tables after any crash.
    for table, column in reversed(_ALL_TABLES.items()):
        for start in range(first, (used or first) + 1, _ROWS_PER_TRANSACTION):
            bounds = [start, min(start + _ROWS_PER_TRANSACTION - 1, last)]
            yield f"DELETE FROM {table} WHERE {column} BETWEEN ? AND ?", bounds
    yield "DELETE FROM batches WHERE id = ?", [batch_id]
