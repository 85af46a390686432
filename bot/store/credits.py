"""Read who is credited with which commits. Every report's numbers start here."""

import json
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from pydantic_core import from_json

from bot.records import Kind
from bot.store.connection import Store, as_list
from bot.store.ids import POSITION_BITS, batch_of, in_batch, position_of

if TYPE_CHECKING:
    from bot.analysis.traits import Traits


class Facets(NamedTuple):
    """What a commit shows about its author. See `Traits`."""

    area: str
    languages: tuple[str, ...]
    skills: tuple[str, ...]
    skill_hints: tuple[str, ...]


class Credit(NamedTuple):
    """One identity's part in one commit, with the state of the commit's item."""

    item_id: int
    # The commit's place in its month's landing order, which no rebuild changes.
    position: int
    commit_id: int
    identity_id: int
    # For a co-author, the author's identity.
    helped_id: int | None
    authored_at: int
    lines: int
    excluded_lines: int
    encoded_facets: str
    repo_id: int
    title: str
    kind: Kind
    area: str
    # "reverted", "partly reverted", "relanded" or empty.
    fate: str
    highlight: bool
    withheld: bool

    @property
    def batch_id(self) -> int:
        """Stands for the commit's repository and landing month."""
        return self.item_id >> POSITION_BITS

    @property
    def entry_id(self) -> int:
        return (self.batch_id << POSITION_BITS) + self.position

    @property
    def facets(self) -> Facets:
        return decode_facets(self.encoded_facets)


_COLUMNS = (
    *("c.item_id", position_of("c.entry_id"), "c.commit_id", "c.identity_id", "c.helped_id"),
    *("c.authored_at", "c.lines", "c.excluded_lines", "c.facets"),
    *("i.repo_id", "i.title", "i.kind", "i.area", "i.fate", "i.highlight", "i.withheld"),
)
_ITEM = "CROSS JOIN live_items i ON i.id = c.item_id"
_OF_IDENTITIES = "FROM json_each(:identities) j CROSS JOIN credits c ON c.identity_id = j.value"
_IN_BATCH = in_batch("c.item_id")
_OF_BATCHES = f"FROM live_batches b CROSS JOIN credits c ON {_IN_BATCH}"
_IN_REPOS = "repo_id IN (SELECT value FROM json_each(:repos))"
_IN_PERIOD = "c.authored_at >= :start AND c.authored_at < :end"
# A later commit dates its item, so an item that reaches into the period is read to its end.
_BEARS_ON_PERIOD = (
    "c.authored_at >= :start AND (c.authored_at < :end OR EXISTS (SELECT 1 FROM credits e "
    "WHERE e.item_id = c.item_id AND e.authored_at >= :start AND e.authored_at < :end))"
)


def credits_of_identities(
    store: Store, identity_ids: Collection[int], repo_ids: Collection[int], start: int, end: int
) -> list[Credit]:
    """Those written between the two times, and the later ones of the same items."""
    return _credits(
        store,
        f"{_OF_IDENTITIES} {_ITEM} WHERE {_BEARS_ON_PERIOD} AND {_IN_REPOS}",
        identities=as_list(identity_ids),
        repos=as_list(repo_ids),
        start=start,
        end=end,
    )


def credits_of_repos(store: Store, repo_ids: Collection[int], start: int, end: int) -> list[Credit]:
    """Those written between the two times, and the later ones of the same items."""
    batch_ids = store.column(
        f"SELECT id FROM live_batches b WHERE {_IN_REPOS} "
        f"AND EXISTS (SELECT 1 FROM credits c WHERE {_IN_BATCH} AND {_IN_PERIOD})",
        {"repos": as_list(repo_ids), "start": start, "end": end},
    )
    source = f"{_OF_BATCHES} {_ITEM} WHERE b.id = :batch AND {_BEARS_ON_PERIOD}"
    return [
        credit
        for batch_id in batch_ids
        for credit in _credits(store, source, batch=batch_id, start=start, end=end)
    ]


def has_more_commits_than(
    store: Store,
    most: int,
    repo_ids: Collection[int],
    bounds: tuple[int, int],
    identity_ids: Collection[int] | None = None,
) -> bool:
    """Written within the bounds, by these identities or by anyone."""
    by_them = f"{_OF_IDENTITIES} CROSS JOIN live_batches b ON b.id = {batch_of('c.item_id')}"
    found = store.value(
        f"SELECT 1 {_OF_BATCHES if identity_ids is None else by_them} "
        f"WHERE {_IN_REPOS} AND {_IN_PERIOD} AND c.helped_id IS NULL LIMIT 1 OFFSET :most",
        {
            "identities": as_list(identity_ids or ()),
            "repos": as_list(repo_ids),
            "start": bounds[0],
            "end": bounds[1],
            "most": most,
        },
    )
    return found is not None


def credits_landed_in(store: Store, repo_ids: Collection[int], month: str) -> list[Credit]:
    return _credits(
        store,
        f"{_OF_BATCHES} {_ITEM} WHERE b.{_IN_REPOS} AND b.month = :month",
        repos=as_list(repo_ids),
        month=month,
    )


def credits_of_items(store: Store, item_ids: Collection[int]) -> list[Credit]:
    return _credits(
        store,
        f"FROM json_each(:items) j CROSS JOIN credits c ON c.item_id = j.value {_ITEM}",
        items=as_list(item_ids),
    )


def shas_of(store: Store, commit_ids: Sequence[int]) -> list[str]:
    query = "SELECT sha FROM json_each(?) j CROSS JOIN commits c ON c.id = j.value ORDER BY j.key"
    return store.column(query, [as_list(commit_ids)])


def _credits(store: Store, source: str, **parameters: object) -> list[Credit]:
    # As `Credit._make` does, without a call into Python for each row.
    return list(map(tuple.__new__, repeat(Credit), store.many_rows(_COLUMNS, source, parameters)))


def encode_facets(traits: "Traits") -> str:
    return _encode(Facets(traits.area, traits.languages, traits.skills, traits.skill_hints))


@lru_cache(maxsize=20_000)
def _encode(facets: Facets) -> str:
    return json.dumps(facets, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=20_000)
def decode_facets(encoded: str) -> Facets:
    area, languages, skills, hints = from_json(encoded)
    return Facets(area, tuple(languages), tuple(skills), tuple(hints))
