"""Store each repository's releases, and read where their commits landed."""

from collections.abc import Collection, Iterable
from itertools import starmap
from typing import NamedTuple

from bot.store.connection import Store, as_list
from bot.store.ids import in_batch, position_of

# A commit's landing month and its position in that month, which give the order of landing.
Place = tuple[str, int]
BEFORE_ALL: Place = ("", -1)
_PLACED = (
    f"c.id, c.sha, e.month, {position_of('e.id')}, e.landed_at, "
    "e.via IS NULL AND e.imported_to IS NULL, c.parents"
)


class ReleaseRow(NamedTuple):
    repo_id: int
    name: str
    sha: str
    released_at: int
    # The place of its newest ancestor on the first-parent line.
    base: Place


class PlacedCommit(NamedTuple):
    id: int
    sha: str
    place: Place
    landed_at: int
    is_on_first_parent_line: bool
    parents: list[str]


def releases_of(
    store: Store, repo_ids: Collection[int], start: int = -(2**62), end: int = 2**62
) -> list[ReleaseRow]:
    """Return these repositories' releases from `start` and before `end`, oldest first."""
    rows = store.execute(
        "SELECT r.repo_id, r.name, r.sha, r.released_at, ("
        f"    SELECT e.month || {position_of('e.id')} FROM commits c "
        "    CROSS JOIN live_entries e ON e.commit_id = c.id "
        "    WHERE c.sha = r.base_sha AND e.repo_id = r.repo_id) "
        "FROM json_each(?) j CROSS JOIN releases r ON r.repo_id = j.value "
        "WHERE r.released_at >= ? AND r.released_at < ? ORDER BY r.released_at, r.name",
        [as_list(repo_ids), start, end],
    )
    return [
        ReleaseRow._make((*row, (base[:7], int(base[7:])) if base else BEFORE_ALL))
        for *row, base in rows
    ]


def other_shas(store: Store, release: ReleaseRow) -> set[str]:
    """Return the commits that a release holds besides those up to its base."""
    query = "SELECT other_shas FROM releases WHERE repo_id = ? AND name = ?"
    return set(store.value(query, [release.repo_id, release.name]).split())


def placed_commit(store: Store, repo_id: int, sha: str) -> PlacedCommit | None:
    """Return where the commit landed in the repository, or None if it has not."""
    return next(iter(placed_commits(store, repo_id, [sha])), None)


def placed_commits(store: Store, repo_id: int, shas: Iterable[str]) -> list[PlacedCommit]:
    """Return where these commits landed in the repository, without those that have not."""
    rows = store.execute(
        f"SELECT {_PLACED} FROM json_each(?) j CROSS JOIN commits c ON c.sha = j.value "
        "CROSS JOIN live_entries e ON e.commit_id = c.id WHERE e.repo_id = ?",
        [as_list(shas), repo_id],
    )
    return list(starmap(_placed, rows))


def commits_between(store: Store, repo_id: int, after: Place, last: Place) -> list[PlacedCommit]:
    rows = store.execute(
        f"SELECT {_PLACED} FROM live_batches b CROSS JOIN live_entries e ON {in_batch('e.id')} "
        "CROSS JOIN commits c ON c.id = e.commit_id "
        "WHERE b.repo_id = ? AND b.month BETWEEN ? AND ?",
        [repo_id, after[0], last[0]],
    )
    return [each for each in starmap(_placed, rows) if after < each.place <= last]


def _placed(
    commit_id: int, sha: str, month: str, position: int, at: int, on_line: int, parents: str
) -> PlacedCommit:
    return PlacedCommit(commit_id, sha, (month, position), at, bool(on_line), parents.split())


def shas_with_fingerprint(store: Store, fingerprint: str) -> list[str]:
    return store.column("SELECT sha FROM commits WHERE fingerprint = ?", [fingerprint])


def replace_releases(
    store: Store,
    repo_id: int,
    kept_names: Collection[str],
    added: Iterable[tuple[str, str, int, str, str]] = (),
) -> None:
    """Delete the repository's releases except `kept_names`, and add rows in the table's order."""
    store.execute(
        "DELETE FROM releases WHERE repo_id = ? AND name NOT IN (SELECT value FROM json_each(?))",
        [repo_id, as_list(kept_names)],
    )
    store.execute_many(
        "INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?)", ((repo_id, *row) for row in added)
    )
