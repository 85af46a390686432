"""Cache a busy person's credits for the clicks that follow their profile.

Published rows change only with the generation, and people's edits are read again at every use.
"""

import time
from collections.abc import Collection
from threading import Lock
from typing import NamedTuple

from bot.store.batches import generation
from bot.store.connection import Store
from bot.store.credits import Credit, unedited_credits, with_edits

# Shorter lists are not cached, since reading them takes a few milliseconds.
MIN_CACHED = 2_000
# In all lists together, which then take about 100 MB.
_MAX_CREDITS = 250_000
# Entries expire soon, since generation numbers repeat after a backup is restored.
_MAX_AGE_SECONDS = 300


class _CacheEntry(NamedTuple):
    generation: int
    until: float
    credits: list[Credit]


_lock = Lock()
_cache: dict[object, _CacheEntry] = {}


def cached_credits(
    store: Store, identity_ids: Collection[int], repo_ids: Collection[int], start: int, end: int
) -> list[Credit]:
    """Return the credits of `credits_by_identity` in one list, from the cache if possible."""
    with store.snapshot():
        key = (store.path.absolute(), frozenset(identity_ids), frozenset(repo_ids), start, end)
        current = generation(store)
        entry = _valid_entries(current).get(key) or _CacheEntry(
            current,
            time.monotonic() + _MAX_AGE_SECONDS,
            unedited_credits(store, identity_ids, repo_ids, start, end),
        )
        if len(entry.credits) >= MIN_CACHED:
            _add_to_cache(key, entry)
        return with_edits(store, entry.credits)


def _valid_entries(current: int) -> dict[object, _CacheEntry]:
    """Evict the entries that are expired or of another generation, and return the rest."""
    with _lock:
        for key, entry in list(_cache.items()):
            if entry.generation != current or entry.until < time.monotonic():
                del _cache[key]
        return dict(_cache)


def _add_to_cache(key: object, entry: _CacheEntry) -> None:
    with _lock:
        _cache.pop(key, None)
        _cache[key] = entry
        while len(_cache) > 1 and sum(len(each.credits) for each in _cache.values()) > _MAX_CREDITS:
            del _cache[next(iter(_cache))]
