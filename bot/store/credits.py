"""Read who is credited with which commits. Every report's numbers start here."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from pydantic_core import from_json

from bot.core.records import Kind
from bot.store.connection import Store, as_list
from bot.store.ids import POSITION_BITS, batch_of, in_batch, position_of

if TYPE_CHECKING:
    from bot.analysis.commits.commit_features import CommitFeatures


class Facets(NamedTuple):
    """What a commit shows about its author. See `CommitFeatures`."""

    area: str
    languages: tuple[str, ...]
    skills: tuple[str, ...]
    skill_hints: tuple[str, ...]


class Credit(NamedTuple):
    """One identity's part in one commit, with the state of the commit's item."""

    identity_id: int
    item_id: int
    # The commit's position in its month's landing order, which no rebuild changes.
    position: int
    commit_id: int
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
        """Return the id of the batch, which identifies the repository and the landing month."""
        return self.item_id >> POSITION_BITS

    @property
    def entry_id(self) -> int:
        return (self.item_id >> POSITION_BITS << POSITION_BITS) + self.position

    @property
    def facets(self) -> Facets:
        return decode_facets(self.encoded_facets)


_PUBLISHED = (
    *("c.item_id", position_of("c.entry_id"), "c.commit_id", "c.helped_id"),
    *("c.authored_at", "c.lines", "c.excluded_lines", "c.facets"),
)
_TITLE = "c.item_title"
_UNEDITED = ("b.repo_id", _TITLE, "c.item_kind", "c.item_area")
_EDITED = ("i.repo_id", "i.title", "i.kind", "i.area", "i.fate", "i.highlight", "i.withheld")
_ITEM = "CROSS JOIN live_items i ON i.id = c.item_id"
_OF_IDENTITIES = "FROM json_each(:identities) j CROSS JOIN credits c ON c.identity_id = j.value"
_IN_BATCH = in_batch("c.item_id")
_OF_BATCHES = f"FROM live_batches b CROSS JOIN credits c ON {_IN_BATCH}"
_IN_REPOS = "repo_id IN (SELECT value FROM json_each(:repos))"
_IN_PERIOD = "c.authored_at >= :start AND c.authored_at < :end"
# An item is dated by its last commit, so its commits after the period are read too.
_NOT_PAST_PERIOD = (
    "(c.authored_at < :end OR EXISTS (SELECT 1 FROM credits e "
    "WHERE e.item_id = c.item_id AND e.authored_at >= :start AND e.authored_at < :end))"
)
_NEEDED_FOR_PERIOD = f"c.authored_at >= :start AND {_NOT_PAST_PERIOD}"


def credits_by_identity(
    store: Store, identity_ids: Collection[int], repo_ids: Collection[int], start: int, end: int
) -> Iterator[list[Credit]]:
    """Yield each identity's credits between the two times, with later ones of the same items."""
    source = (
        f"FROM credits c {_ITEM} WHERE identity_id = :id AND {_NEEDED_FOR_PERIOD} AND {_IN_REPOS}"
    )
    for identity_id in identity_ids:
        yield _credits(store, source, id=identity_id, repos=as_list(repo_ids), start=start, end=end)


def credits_by_batch(
    store: Store, repo_ids: Collection[int], start: int, end: int
) -> Iterator[list[Credit]]:
    """Yield each batch's credits between the two times, with later ones of the same items."""
    source = f"{_OF_BATCHES} {_ITEM} WHERE b.id = :batch AND {_NEEDED_FOR_PERIOD}"
    for batch_id in store.column(
        f"SELECT id FROM live_batches b WHERE {_IN_REPOS} "
        f"AND EXISTS (SELECT 1 FROM credits c WHERE {_IN_BATCH} AND {_IN_PERIOD})",
        {"repos": as_list(repo_ids), "start": start, "end": end},
    ):
        yield _credits(store, source, batch=batch_id, start=start, end=end)


def unedited_credits(
    store: Store, identity_ids: Collection[int], repo_ids: Collection[int], start: int, end: int
) -> list[Credit]:
    """Return the credits of `credits_by_identity` as if no item were edited or reverted.

    These can be cached until the next publication. `with_edits` applies the edits and reverts.
    """
    columns = store.many_columns(
        ("c.identity_id", *_PUBLISHED, *_UNEDITED),
        f"{_OF_IDENTITIES} CROSS JOIN live_batches b ON b.id = {batch_of('c.item_id')} "
        f"WHERE {_NEEDED_FOR_PERIOD} AND +b.{_IN_REPOS}",
        {
            "identities": as_list(identity_ids),
            "repos": as_list(repo_ids),
            "start": start,
            "end": end,
        },
        seldom_equal=[_TITLE],
    )
    return _as_credits(zip(*columns, repeat(""), repeat(False), repeat(False), strict=False))


def with_edits(store: Store, plain: list[Credit]) -> list[Credit]:
    """Return a copy of the credits with their items' edits and reverts applied."""
    (touched,) = store.many_columns(
        ["item_id"],
        "FROM (SELECT item_id FROM item_edits UNION ALL SELECT item_id FROM item_fates)",
    )
    is_touched = map(set(touched).__contains__, map(attrgetter("item_id"), plain))
    indexes = list(compress(count(), is_touched))
    fresh = credits_of_items(store, {plain[index].item_id for index in indexes})
    by_key = {(each.entry_id, each.identity_id): each for each in fresh}
    credits = plain.copy()
    for index in indexes:
        credits[index] = by_key[plain[index].entry_id, plain[index].identity_id]
    return credits


def has_more_commits_than(
    store: Store,
    most: int,
    repo_ids: Collection[int],
    bounds: tuple[int, int],
    identity_ids: Collection[int] | None = None,
) -> bool:
    """Return whether these identities, or all, wrote more than `most` commits within the bounds."""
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


def credits_landed_in(
    store: Store, repo_ids: Collection[int], month: str, start: int = -(2**62), end: int = 2**62
) -> list[Credit]:
    """Return the credits of the month's commits that landed from `start` and before `end`."""
    return _credits(
        store,
        f"{_OF_BATCHES} {_ITEM} WHERE b.{_IN_REPOS} AND b.month = :month AND EXISTS ("
        "    SELECT 1 FROM entries WHERE id = c.entry_id "
        "    AND landed_at >= :start AND landed_at < :end)",
        repos=as_list(repo_ids),
        month=month,
        start=start,
        end=end,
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
    return _as_credits(
        store.many_rows(("c.identity_id", *_PUBLISHED, *_EDITED), source, parameters)
    )


def _as_credits(rows: Iterator[tuple[object, ...]]) -> list[Credit]:
    # As `Credit._make` does, without a call into Python for each row.
    return list(map(tuple.__new__, repeat(Credit), rows))


def encode_facets(features: "CommitFeatures") -> str:
    return _encode(Facets(features.area, features.languages, features.skills, features.skill_hints))


@lru_cache(maxsize=20_000)
def _encode(facets: Facets) -> str:
    return json.dumps(facets, ensure_ascii=False, separators=(",", ":"))


def languages_of(encoded_facets: Collection[str]) -> list[list[str]]:
    """Return the languages in each of the facets, in order.

    Parsing them all at once is several times faster than parsing each.
    """
    return [languages for _, languages, _, _ in from_json(f"[{','.join(encoded_facets)}]")]


@lru_cache(maxsize=20_000)
def decode_facets(encoded: str) -> Facets:
    area, languages, skills, hints = from_json(encoded)
    return Facets(area, tuple(languages), tuple(skills), tuple(hints))
