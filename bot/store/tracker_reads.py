"""Store what was read from trackers, and how far each has been read."""

from collections.abc import Collection, Iterable
from itertools import starmap
from typing import NamedTuple

from bot.core.tickets import Ticket
from bot.store import descriptions
from bot.store.connection import Store, as_list
from bot.store.forgotten import Forgotten
from bot.store.ticket_keys import TicketKeys

_AMONG = "IN (SELECT value FROM json_each(?))"


class TrackerState(NamedTuple):
    state: str | None = None
    problem: str = ""
    paused_until: int = 0


class StoredTicket(NamedTuple):
    tracker: str
    repo_id: int | None
    # 0 if it has changed since.
    read_at: int
    parent: str
    milestone: str


def tracker_states(store: Store) -> dict[str, TrackerState]:
    rows = store.execute("SELECT name, state, problem, paused_until FROM trackers ORDER BY name")
    return {row[0]: TrackerState._make(row[1:]) for row in rows}


def update_tracker(store: Store, name: str, **columns: object) -> None:
    store.db.table("trackers").upsert({"name": name, **columns}, pk="name")


def stored_tickets(store: Store) -> dict[str, StoredTicket]:
    rows = store.execute(f"SELECT key, {', '.join(StoredTicket._fields)} FROM tickets")
    return {row[0]: StoredTicket._make(row[1:]) for row in rows}


def ticket_outlines(store: Store) -> list[tuple[object, ...]]:
    """Return what decides which tickets are kept and which types they give, in order of key."""
    columns = "key, tracker, repo_id, type, parent, milestone, title = ''"
    return store.execute(f"SELECT {columns} FROM tickets ORDER BY key").fetchall()


def named_keys(store: Store, keys: TicketKeys) -> set[str]:
    """Return the full keys that the items of followed repositories name."""
    rows = store.execute(
        "SELECT DISTINCT i.repo_id, t.keys FROM item_tickets t "
        "CROSS JOIN items i ON i.id = t.item_id CROSS JOIN batches b ON b.id = i.batch_id "
        "CROSS JOIN repos r ON r.id = i.repo_id WHERE b.state = 'live' AND NOT r.removed"
    )
    return {keys.full(key, repo_id) for repo_id, named in rows for key in named.split()}


def mark_changed(store: Store, tracker: str, keys: Collection[str]) -> None:
    store.execute(
        f"UPDATE tickets SET read_at = 0 WHERE tracker = ? AND key {_AMONG}",
        [tracker, as_list(keys)],
    )


def save_tickets(
    store: Store, tracker: str, found: Iterable[Ticket], keys: TicketKeys, now: int
) -> None:
    """Store tickets without forgotten people's names, within the caller's transaction."""
    forgotten = Forgotten(store)
    found = [
        t._replace(description=descriptions.to_keep(store, forgotten, t.description)) for t in found
    ]
    _count_withdrawal(store, [each.key for each in found if not each.title])
    columns = (*Ticket._fields, "repo_id", "tracker", "read_at")
    store.execute_many(
        f"INSERT OR REPLACE INTO tickets ({', '.join(columns)}) "
        f"VALUES ({', '.join('?' * len(columns))})",
        [
            (*_redacted(forgotten, each), min(keys.repo_ids(each.key), default=None), tracker, now)
            for each in found
        ],
    )


def drop_tickets(store: Store, keys: Collection[str]) -> None:
    _count_withdrawal(store, keys)
    store.execute(f"DELETE FROM tickets WHERE key {_AMONG}", [as_list(keys)])


def withdrawals(store: Store) -> int:
    """Return how often stored titles were taken away, as when a ticket became confidential."""
    return int(store.meta("ticket_withdrawals") or 0)


def _count_withdrawal(store: Store, keys: Collection[str]) -> None:
    if store.value(f"SELECT 1 FROM tickets WHERE title != '' AND key {_AMONG}", [as_list(keys)]):
        store.set_meta("ticket_withdrawals", withdrawals(store) + 1)


def erase_from_tickets(store: Store, forgotten: Forgotten) -> None:
    """Remove forgotten people's names from the stored tickets."""
    with store.writing():
        rows = store.execute("SELECT key, title, url, type FROM tickets").fetchall()
        store.execute_many(
            "UPDATE tickets SET title = ?, url = ?, type = ? WHERE key = ?",
            [
                (after.title, after.url, after.type, after.key)
                for before in starmap(Ticket, rows)
                if (after := _redacted(forgotten, before)) != before
            ],
        )


def _redacted(forgotten: Forgotten, ticket: Ticket) -> Ticket:
    if not forgotten:
        return ticket
    title = forgotten.redact(ticket.title)
    # An address may repeat the title's words.
    url = ticket.url if title == ticket.title else ""
    return ticket._replace(title=title, url=url, type=forgotten.redact(ticket.type))
