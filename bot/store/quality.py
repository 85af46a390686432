"""Read what the quality metrics count, for a few items or for whole repositories."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pydantic_core import from_json

from bot.store.connection import Store, as_list
from bot.store.ids import batch_of, in_batch, position_of

# It is part of the stored counts, so a new value needs a new `ANALYSIS_VERSION`.
REVIEWABLE_LINES = 500


class ItemFacts(NamedTuple):
    repo_id: int
    # JSON, or empty for an item that changes no code.
    components: str
    has_tests_or_docs: bool
    is_reviewable: bool
    is_performance: bool
    is_old_enough: bool
    was_undone: bool


class QualityThresholds(NamedTuple):
    """The values against which an item is compared to get its facts."""

    landed_by: int
    blamed_ids: Collection[int]


class WorkFilter(NamedTuple):
    """All the work in some repositories between two times, except that of some identities."""

    repo_ids: Collection[int]
    start: int
    end: int
    left_out_ids: Collection[int]
    is_all_time: bool


_UNDONE = "(SELECT item_id FROM item_fates UNION SELECT value FROM json_each(:blamed))"
# Facts are a text: the flags as the bits of one character, then the components. Python counts such
# texts several times faster than SQLite groups rows, which it does by sorting them. A shape is the
# facts of an item that is old enough and was not undone, so it lasts as long as the item.
_NO_FLAGS, _FLAG_COUNT = ord("@"), 5
_LASTING_BITS = (
    f"{_NO_FLAGS} + s.has_tests_or_docs + 2 * (i.lines <= {REVIEWABLE_LINES}) "
    "+ 4 * s.is_performance"
)
_SHAPE = f"char({_LASTING_BITS} + 8) || s.components"
_FACTS = (
    f"char({_LASTING_BITS} + 8 * (i.landed_at <= :landed_by) + 16 * (i.id IN {_UNDONE})) "
    "|| s.components"
)
_ITEMS = "items i CROSS JOIN item_shapes s ON s.item_id = i.id"
_SHAPE_COUNTS = (
    f"SELECT json_group_object(shape, n) FROM (SELECT {_SHAPE} AS shape, count(*) AS n "
    f"FROM {_ITEMS} WHERE {in_batch('i.id')} GROUP BY 1)"
)
_COUNTED_BATCHES = "live_batches b LEFT JOIN batch_shapes q ON q.batch_id = b.id"
_IN_REPOS = "b.repo_id IN (SELECT value FROM json_each(:repos))"
_LEFT_OUT = "(SELECT value FROM json_each(:left_out))"


def count_shapes(store: Store, batch_id: int) -> None:
    """Store the counts of the batch's shapes. Call it whenever its items have changed."""
    with store.writing():
        store.execute("DELETE FROM batch_shapes WHERE batch_id = ?", [batch_id])
        store.execute(
            "INSERT INTO batch_shapes SELECT b.id, min(written_at), max(written_at), "
            f"max(landed_at), ({_SHAPE_COUNTS}) FROM batches b "
            f"CROSS JOIN items ON {in_batch('items.id')} WHERE b.id = ? GROUP BY b.id",
            [batch_id],
        )


def facts_of_items(
    store: Store, item_ids: Sequence[int], thresholds: QualityThresholds
) -> list[ItemFacts]:
    """Return the facts of each item, in the order given."""
    rows = store.many_rows(
        ("j.key", "i.repo_id", _FACTS),
        "FROM json_each(:items) j CROSS JOIN items i ON i.id = j.value "
        "CROSS JOIN item_shapes s ON s.item_id = i.id",
        {"items": as_list(item_ids), **_threshold_parameters(thresholds)},
    )
    decoded = cache(_decoded)
    return [decoded(repo_id, encoded) for _, repo_id, encoded in sorted(rows)]


def facts_in(
    store: Store, window: WorkFilter, thresholds: QualityThresholds
) -> dict[ItemFacts, int]:
    """Return how many items have each set of facts.

    A batch whose items are all in the window and old enough is taken from its stored counts.
    """
    parameters = _window_parameters(window) | _threshold_parameters(thresholds)
    is_whole = (
        "q.first_written_at >= :start AND q.last_written_at < :end "
        "AND q.last_landed_at <= :landed_by"
    )
    is_outside = "q.last_written_at < :start OR q.first_written_at >= :end"
    counts = _shapes_in(store, window.repo_ids, is_whole, parameters)
    for repo_id, lines in store.execute(
        f"SELECT repo_id, (SELECT group_concat({_FACTS}, char(10)) FROM {_ITEMS} "
        f"    WHERE {in_batch('i.id')} AND i.written_at >= :start AND i.written_at < :end "
        f"    AND s.author_id NOT IN {_LEFT_OUT}) "
        f"FROM {_COUNTED_BATCHES} WHERE {_IN_REPOS} AND ({is_whole} OR {is_outside}) IS NOT TRUE",
        parameters,
    ):
        counts[repo_id].update(lines.split("\n") if lines else ())
    # The stored counts know nothing of which items were undone, or of who is left out.
    exceptions = store.many_rows(
        ("b.repo_id", _SHAPE, f"iif(s.author_id IN {_LEFT_OUT}, NULL, {_FACTS})"),
        f"FROM (SELECT * FROM {_UNDONE} UNION SELECT item_id FROM credits "
        f"    WHERE identity_id IN {_LEFT_OUT} AND entry_id = item_id AND helped_id IS NULL) e "
        f"CROSS JOIN live_batches b ON b.id = {batch_of('e.item_id')} "
        "CROSS JOIN batch_shapes q ON q.batch_id = b.id "
        f"CROSS JOIN {_ITEMS} WHERE i.id = e.item_id AND {_IN_REPOS} AND {is_whole}",
        parameters,
    )
    for (repo_id, shape, facts), count in Counter(exceptions).items():
        counts[repo_id][shape] -= count
        if facts:
            counts[repo_id][facts] += count
    return {
        _decoded(repo_id, encoded): count
        for repo_id, found in counts.items()
        for encoded, count in found.items()
        if count
    }


def component_sets(store: Store, repo_ids: Collection[int]) -> dict[int, Counter[str]]:
    """Return, for each repository, how many of its items changed each set of components."""
    sets: dict[int, Counter[str]] = defaultdict(Counter)
    for repo_id, shapes in _all_shapes(store, repo_ids).items():
        for shape, count in shapes.items():
            if components := shape[1:]:
                sets[repo_id][components] += count
    return sets


def blamed_items(store: Store, repo_ids: Collection[int]) -> dict[int, int]:
    """Return each item that a later bug fix in its repository names, with the first such fix."""
    rows = store.execute(
        "WITH fixes AS MATERIALIZED (SELECT f.id, f.repo_id, f.landed_at, target "
        f"    FROM live_batches b CROSS JOIN blames ON {in_batch('item_id')} "
        f"    CROSS JOIN live_items f ON f.id = item_id WHERE {_IN_REPOS} AND f.kind = 'bug'), "
        "numbers AS (SELECT repo_id, substr(target, 2) + 0 AS number FROM fixes "
        "    WHERE target GLOB '[#!]*'), "
        "pulls AS MATERIALIZED (SELECT i.id, i.repo_id, "
        "    iif(r.forge = 'gitlab', '!', '#') || pull_number AS target "
        "    FROM live_batches b CROSS JOIN repos r ON r.id = b.repo_id "
        f"    CROSS JOIN items i ON {in_batch('i.id')} "
        "    WHERE b.repo_id IN (SELECT repo_id FROM numbers) "
        "    AND pull_number IN (SELECT number FROM numbers)), "
        "named AS (SELECT p.id AS item_id, f.* FROM fixes f JOIN pulls p USING (repo_id, target) "
        "    UNION ALL SELECT e.item_id, f.* FROM fixes f "
        "    CROSS JOIN commits c ON c.sha >= target AND c.sha < target || 'g' "
        "    CROSS JOIN live_entries e ON e.commit_id = c.id AND e.repo_id = f.repo_id) "
        "SELECT item_id, n.id FROM named n CROSS JOIN items i ON i.id = item_id "
        f"WHERE (i.landed_at, {position_of('i.id')}) < (n.landed_at, {position_of('n.id')}) "
        f"ORDER BY n.landed_at DESC, {position_of('n.id')} DESC",
        {"repos": as_list(repo_ids)},
    )
    return dict(rows)


def ai_entry_ids(store: Store, repo_ids: Collection[int]) -> set[int]:
    source = (
        f"FROM live_batches b CROSS JOIN ai_entries ON {in_batch('entry_id')} WHERE {_IN_REPOS}"
    )
    return {each for (each,) in store.many_rows(["entry_id"], source, {"repos": as_list(repo_ids)})}


def ai_commits_in(store: Store, window: WorkFilter) -> tuple[int, int]:
    """Return how many commits declare an AI tool, and how many commits there are."""
    counted = (
        f"{_IN_REPOS} AND helped_id IS NULL AND authored_at >= :start AND authored_at < :end "
        f"AND identity_id NOT IN {_LEFT_OUT}"
    )
    declared = (
        f"SELECT count(*) FROM live_batches b CROSS JOIN ai_entries a ON {in_batch('a.entry_id')} "
        "CROSS JOIN entries e ON e.id = a.entry_id "
        f"CROSS JOIN credits c ON c.item_id = e.item_id AND c.entry_id = e.id WHERE {counted}"
    )
    total = (
        f"SELECT total(commits) FROM activity b WHERE {_IN_REPOS} "
        f"AND identity_id NOT IN {_LEFT_OUT}"
        if window.is_all_time
        else f"SELECT count(*) FROM {_COUNTED_BATCHES} CROSS JOIN credits ON {in_batch('item_id')} "
        f"WHERE (q.last_written_at < :start) IS NOT TRUE AND {counted}"
    )
    k, n = store.execute(f"SELECT ({declared}), ({total})", _window_parameters(window)).fetchone()
    return k, int(n)


def _shapes_in(
    store: Store, repo_ids: Collection[int], condition: str, parameters: Mapping[str, object]
) -> dict[int, Counter[str]]:
    """Return `_summed`. If most batches meet the condition, the others are taken from the total."""
    share = f"SELECT avg(({condition}) IS TRUE) FROM {_COUNTED_BATCHES} WHERE {_IN_REPOS}"
    if (store.value(share, parameters) or 0) <= 0.5:
        return _summed(store, condition, parameters)
    others = _summed(store, f"({condition}) IS NOT TRUE", parameters)
    total = _all_shapes(store, repo_ids)
    return {repo_id: total[repo_id] - others[repo_id] for repo_id in repo_ids}


def _all_shapes(store: Store, repo_ids: Collection[int]) -> dict[int, Counter[str]]:
    """Return the shapes of all items, which are added up once in a snapshot. Never change them."""
    repos = as_list(repo_ids)
    cached: dict[str, dict[int, Counter[str]]] = store.cache_for(_all_shapes)
    if repos not in cached:
        cached[repos] = _summed(store, "TRUE", {"repos": repos})
    return cached[repos]


def _summed(
    store: Store, condition: str, parameters: Mapping[str, object]
) -> dict[int, Counter[str]]:
    """Add up by repository the shapes of the live batches that meet the condition."""
    counts = f"coalesce(q.counts, ({_SHAPE_COUNTS}))"
    source = f"FROM {_COUNTED_BATCHES} WHERE {_IN_REPOS} AND {condition}"
    sums: dict[int, dict[str, int]] = defaultdict(dict)
    for repo_id, encoded in store.execute(f"SELECT repo_id, {counts} {source}", parameters):
        summed = sums[repo_id]
        for shape, count in from_json(encoded).items():
            summed[shape] = summed.get(shape, 0) + count
    return defaultdict(Counter, {repo_id: Counter(each) for repo_id, each in sums.items()})


def _decoded(repo_id: int, encoded: str) -> ItemFacts:
    bits = ord(encoded[0]) - _NO_FLAGS
    return ItemFacts(repo_id, encoded[1:], *(bool(bits >> bit & 1) for bit in range(_FLAG_COUNT)))


def _threshold_parameters(thresholds: QualityThresholds) -> dict[str, object]:
    landed_by, blamed_ids = thresholds
    return {"landed_by": landed_by, "blamed": as_list(blamed_ids)}


def _window_parameters(window: WorkFilter) -> dict[str, object]:
    repo_ids, start, end, left_out, _ = window
    return {"repos": as_list(repo_ids), "start": start, "end": end, "left_out": as_list(left_out)}
