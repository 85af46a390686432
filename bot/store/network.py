"""Read who worked beside whom: in which repositories, on which commits and in which files."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from bot.store.connection import Store, as_list
from bot.store.ids import batch_of, in_batch

_IDS_PER_QUERY = 2_000


class FileTouch(NamedTuple):
    item_id: int
    identity_id: int
    paths: list[str]
    commit_id: int
    excluded_lines: int


def bot_identity_ids(store: Store, *, with_agents: bool = True) -> set[int]:
    return set(
        store.column(
            "SELECT i.id FROM people p CROSS JOIN identities i ON i.person_id = p.id "
            "WHERE is_bot AND (? OR NOT is_ai)",
            [with_agents],
        )
    )


def all_search_terms(store: Store) -> list[tuple[int, str]]:
    """Return everyone's search terms. Hidden people are included, since teams count their work."""
    return list(store.many_rows(("person_id", "term"), "FROM person_terms"))


def people_with_term(store: Store, term: str) -> list[int]:
    return store.column("SELECT person_id FROM person_terms WHERE term = ?", [term])


def authors_in(store: Store, repo_ids: Collection[int], start: int, end: int) -> list[int]:
    """Return the people who wrote a commit in these repositories between the two times."""
    (person_ids,) = store.many_columns(
        ["DISTINCT person_id"],
        "FROM identities i WHERE i.id IN (SELECT identity_id "
        "    FROM activity WHERE commits AND repo_id IN (SELECT value FROM json_each(:repos))) "
        "AND EXISTS (SELECT 1 FROM credits c "
        f"   CROSS JOIN live_batches b ON b.id = {batch_of('c.item_id')} "
        "    WHERE c.identity_id = i.id AND c.authored_at >= :start AND c.authored_at < :end "
        "    AND b.repo_id IN (SELECT value FROM json_each(:repos)) AND c.helped_id IS NULL)",
        {"repos": as_list(repo_ids), "start": start, "end": end},
    )
    return person_ids


def partners_in(store: Store, item_ids: Collection[int]) -> set[tuple[int, int]]:
    """Return (commit, identity) for everyone credited with these items' co-authored commits."""
    rows = store.many_rows(
        ("c.commit_id", "p.identity_id"),
        "FROM json_each(?) j "
        "CROSS JOIN credits c ON c.item_id = j.value AND c.helped_id IS NOT NULL "
        "CROSS JOIN credits p ON p.item_id = c.item_id AND p.entry_id = c.entry_id",
        [as_list(sorted(item_ids))],
    )
    return set(rows)


def touches_in_batch(store: Store, batch_id: int, start: int, end: int) -> list[FileTouch]:
    """Return the paths of each of the batch's commits that was written between the two times."""
    rows = store.many_rows(
        ("item_id", "identity_id", "json(files)", "c.commit_id", "excluded_lines"),
        "FROM credits c CROSS JOIN commit_details d ON d.commit_id = c.commit_id "
        f"WHERE {in_batch('item_id', '?1')} AND helped_id IS NULL "
        "AND authored_at >= ?2 AND authored_at < ?3",
        [batch_id, start, end],
    )
    return [
        FileTouch(item, identity, _paths(files), *rest) for item, identity, files, *rest in rows
    ]


def paths_of(store: Store, commit_ids: Collection[int]) -> Iterator[tuple[int, list[str]]]:
    for some in _in_parts(commit_ids):
        for commit_id, files in store.many_rows(
            ("commit_id", "json(files)"),
            "FROM json_each(?) j CROSS JOIN commit_details ON commit_id = j.value",
            [as_list(some)],
        ):
            yield commit_id, _paths(files)


def _in_parts(ids: Collection[int]) -> list[list[int]]:
    ordered = sorted(ids)
    return [ordered[start : start + _IDS_PER_QUERY] for start in range(0, len(ids), _IDS_PER_QUERY)]


def _paths(files: list[list[Any]]) -> list[str]:
    return [change[0] for change in files]
