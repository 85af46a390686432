"""Read live work items and their commits."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.core.decisions import CommitMark
from bot.core.records import Kind
from bot.store.connection import Store, as_list
from bot.store.decisions import ITEMS_WITH_COMMIT
from bot.store.ids import batch_of, in_batch, position_of

# The sources of a kind that are neither a tag nor an explicit signal.
GUESSED_SOURCES = "('model', 'keyword')"
_MANY_AUTHORS = 5


class ItemRow(NamedTuple):
    """An item with people's decisions applied. Its id lasts only until the next publication."""

    id: int
    repo_id: int
    landed_month: str
    landed_at: int
    written_at: int
    title: str
    kind: Kind
    kind_source: str
    confidence: float
    reason: str
    tag_id: int | None
    note: str
    highlight: bool
    withheld: bool
    fate: str
    grouped_by: str
    pull_number: int | None
    ticket: str
    area: str
    lines: int
    commit_count: int


class ItemCommit(NamedTuple):
    item_id: int
    commit_id: int
    sha: str
    fingerprint: str
    subject: str
    authored_at: int
    lines: int
    identity_id: int
    person_id: int
    # The name of the AI agent that wrote it, if one did.
    agent: str | None

    @property
    def mark(self) -> CommitMark:
        return CommitMark(self.sha, self.fingerprint)


def agent_name(entry_id: str) -> str:
    """Return SQL for the name of the AI agent that wrote the commit `c`, which is null if none."""
    return (
        "(SELECT agent.name FROM ai_entries ai CROSS JOIN identities agent "
        f"ON agent.id = c.author_id WHERE ai.entry_id = {entry_id} AND is_by_agent)"
    )


def items_by_id(store: Store, item_ids: Collection[int]) -> dict[int, ItemRow]:
    columns = ", ".join(f"i.{column}" for column in ItemRow._fields)
    rows = store.execute(
        f"SELECT {columns} FROM json_each(?) j CROSS JOIN live_items i ON i.id = j.value",
        [as_list(item_ids)],
    )
    return {row[0]: ItemRow._make(row) for row in rows}


class HeldCommits:
    """One item's commits in landing order, from which an author's are found without a scan."""

    def __init__(self, commits: list[ItemCommit]) -> None:
        self.all = commits
        self._positions: dict[int, list[int]] = {}
        for position, commit in enumerate(commits):
            self._positions.setdefault(commit.identity_id, []).append(position)
        # The authors, in the order of their first commits.
        self.person_ids = list(dict.fromkeys(commit.person_id for commit in commits))

    @property
    def has_many_authors(self) -> bool:
        return len(self.person_ids) >= _MANY_AUTHORS

    def by(self, identity_ids: Collection[int] | None) -> list[ItemCommit]:
        """Return these identities' commits or, if there are none, all."""
        own = (
            position for each in identity_ids or () for position in self._positions.get(each, ())
        )
        return [self.all[position] for position in sorted(own)] or self.all


def commits_of_items(store: Store, item_ids: Collection[int]) -> dict[int, list[ItemCommit]]:
    """Return each item's commits in landing order. The lists may be shared, so never change one."""
    return {item_id: held.all for item_id, held in held_commits(store, item_ids).items()}


def held_commits(store: Store, item_ids: Collection[int]) -> dict[int, HeldCommits]:
    """Return each item's commits.

    A digest asks for an item once for each of its authors, so one with many is read once in a
    snapshot.
    """
    cached: dict[int, HeldCommits] = store.cache_for(HeldCommits)
    unread = _read_commits(store, [each for each in item_ids if each not in cached])
    read = {item_id: HeldCommits(commits) for item_id, commits in unread.items()}
    cached |= {key: held for key, held in read.items() if held.has_many_authors}
    return {item_id: read.get(item_id) or cached[item_id] for item_id in item_ids}


def _read_commits(store: Store, item_ids: Collection[int]) -> dict[int, list[ItemCommit]]:
    commits: dict[int, list[ItemCommit]] = {item_id: [] for item_id in item_ids}
    for row in store.execute(
        "SELECT item_id, commit_id, sha, fingerprint, subject, c.authored_at, lines, identity_id, "
        f"person_id, {agent_name('credits.entry_id')} "
        "FROM json_each(?) j CROSS JOIN credits ON item_id = j.value "
        "CROSS JOIN commits c ON c.id = commit_id CROSS JOIN identities i ON i.id = identity_id "
        "WHERE helped_id IS NULL ORDER BY entry_id",
        [as_list(commits)],
    ):
        commits[row[0]].append(ItemCommit._make(row))
    return commits


def item_holding(store: Store, mark: CommitMark) -> int | None:
    found: int | None = store.value(
        f"SELECT e.item_id FROM (SELECT ? AS sha, ? AS fingerprint) d {ITEMS_WITH_COMMIT} "
        "ORDER BY e.repo_id, e.month, e.id",
        mark,
    )
    return found


def items_by_sha_prefix(store: Store, prefix: str) -> dict[str, int | None]:
    """Return up to five live SHAs with this prefix, each with its item.

    A copy has its original's, and a plain merge has none.
    """
    return dict(
        store.execute(
            "SELECT sha, max(coalesce(e.item_id, ("
            "    SELECT max(item_id) FROM live_entries WHERE commit_id = e.original_id))) "
            "FROM commits c CROSS JOIN live_entries e ON commit_id = c.id "
            "WHERE sha >= ?1 AND sha < ?1 || 'g' GROUP BY sha LIMIT 5",
            [prefix],
        )
    )


def people_of_items(store: Store, item_ids: Collection[int]) -> dict[int, set[int]]:
    """Return each item's authors and co-authors."""
    people: dict[int, set[int]] = {item_id: set() for item_id in item_ids}
    for item_id, person_id in store.execute(
        "SELECT item_id, person_id FROM json_each(?) j CROSS JOIN credits ON item_id = j.value "
        "CROSS JOIN identities i ON i.id = identity_id",
        [as_list(people)],
    ):
        people[item_id].add(person_id)
    return people


def items_of_same_month(store: Store, item_id: int) -> list[int]:
    """Return the other items of the same repository and month, nearest in landing order first."""
    return store.column(
        f"SELECT id FROM items WHERE {in_batch('id', batch_of('?1'))} "
        "AND id != ?1 ORDER BY abs(id - ?1), id",
        [item_id],
    )


def newest_items(store: Store, repo_ids: Collection[int], start: int, end: int) -> Iterator[int]:
    """Return the items last written between the two times, in the reverse of `Work`'s order."""
    rows = store.execute(
        f"SELECT i.id FROM live_batches b CROSS JOIN items i ON {in_batch('i.id')} "
        "WHERE b.repo_id IN (SELECT value FROM json_each(?)) "
        "AND written_at >= ? AND written_at < ? "
        f"ORDER BY written_at DESC, b.repo_id DESC, (SELECT max({position_of('entry_id')}) "
        "    FROM credits WHERE item_id = i.id AND authored_at = written_at) DESC, b.month DESC",
        [as_list(repo_ids), start, end],
    )
    return (item_id for (item_id,) in rows)


def guessed_items(
    store: Store, identity_ids: Collection[int], repo_ids: Collection[int]
) -> list[int]:
    """Return these authors' items whose kind no tag or signal gave, the least certain first."""
    return store.column(
        "SELECT i.id FROM live_items i WHERE i.id IN ("
        "    SELECT item_id FROM json_each(?) j CROSS JOIN credits ON identity_id = j.value "
        "    WHERE helped_id IS NULL) "
        f"AND i.kind_source IN {GUESSED_SOURCES} "
        "AND +i.repo_id IN (SELECT value FROM json_each(?)) "
        "ORDER BY i.confidence, i.landed_at DESC, i.repo_id, i.id",
        [as_list(identity_ids), as_list(repo_ids)],
    )
