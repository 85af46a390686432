"""The ledger of digests and notes: which messages are in Slack, which may be, and which are not."""

import json
import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.store.connection import Store

State = Literal["new", "sent", "posted", "unverified", "dropped"]
# Spelled as in the index `open_posts`, so that SQLite uses it.
_IS_OPEN = "(state IN ('new', 'sent') OR outdated OR recheck_at IS NOT NULL)"
_NEEDS_WORK = f"{_IS_OPEN} AND (state IN ('new', 'sent') OR outdated OR recheck_at <= :now)"
_DELIVERY_COLUMNS = (
    "id, place, month, edition, channel_id, token, backdrop, opened_by, subscription"
)


class Delivery(NamedTuple):
    id: int
    # A channel for a digest, or a member for a private note.
    destination_id: str
    # The key of its period.
    month: str
    edition: int
    channel_id: str
    token: str
    encoded_context: str
    opened_by: str
    # The subscription's name.
    subscription: str

    @property
    def is_note(self) -> bool:
        return self.destination_id != self.channel_id


class Covered(NamedTuple):
    """What one digest covered."""

    id: int
    month: str
    repo_ids: list[int]
    # The keys of the periods that it caught up on, and last of its own.
    periods: list[str]
    is_over: bool


class Post(NamedTuple):
    delivery_id: int
    part: int
    people: str
    state: State
    ts: str
    first_sent_at: float | None
    sent_at: float | None
    drawn: int | None
    outdated: bool
    recheck_at: float | None


class Destination(NamedTuple):
    not_before: float = 0
    problem: str = ""
    told: bool = True


def add_delivery(
    store: Store,
    destination_id: str,
    month: str,
    *,
    channel_id: str,
    now: float,
    encoded_context: str = "",
    thread: Sequence[Sequence[str]] = (),
    opened_by: str = "",
    subscription: str = "",
) -> int:
    """Record a delivery with its unsent posts, and return its id.

    `thread` has the identity keys of the people in each reply.
    """
    with store.writing():
        earlier = deliveries(store, destination_id, month)
        edition = 1 + max((d.edition for d in earlier if d.subscription == subscription), default=0)
        delivery_id: int = store.value(
            "INSERT INTO deliveries "
            "(place, month, edition, channel_id, token, backdrop, opened_by, opened_at, "
            "subscription) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            [
                destination_id,
                month,
                edition,
                channel_id,
                secrets.token_hex(8),
                encoded_context,
                opened_by,
                now,
                subscription,
            ],
        )
        store.execute_many(
            "INSERT INTO posts (delivery_id, part, people) VALUES (?, ?, ?)",
            [(delivery_id, part, " ".join(keys)) for part, keys in enumerate([(), *thread])],
        )
    return delivery_id


def mark_as_sent(store: Store, delivery_id: int, token: str, sent_at: float) -> None:
    """Record that the delivery's posts were sent with this token, with an unknown outcome."""
    store.execute("UPDATE deliveries SET token = ? WHERE id = ?", [token, delivery_id])
    store.execute(
        "UPDATE posts SET state = 'sent', first_sent_at = ?1, sent_at = ?1 WHERE delivery_id = ?2",
        [sent_at, delivery_id],
    )


def mark_unsent_as_unknown(store: Store) -> None:
    """Record every unsent post as perhaps sent, since a backup does not know what came after it."""
    store.execute(
        "UPDATE posts SET state = 'sent', first_sent_at = coalesce(first_sent_at, opened_at), "
        "sent_at = opened_at FROM deliveries WHERE id = delivery_id AND state = 'new'"
    )


def deliveries(store: Store, destination_id: str, month: str | None = None) -> list[Delivery]:
    """Return the deliveries to a channel or member, oldest first."""
    rows = store.execute(
        f"SELECT {_DELIVERY_COLUMNS} FROM deliveries "
        "WHERE place = ? AND coalesce(month = ?, true) ORDER BY id",
        [destination_id, month],
    )
    return list(map(Delivery._make, rows))


def coverage(store: Store, channel_id: str, subscription: str) -> list[Covered]:
    """Return what each of a subscription's digests covered, oldest first."""
    rows = store.execute(
        # Format 1 has `months` for `periods`.
        "SELECT id, month, json_extract(backdrop, '$.repo_ids', '$.periods', '$.months', "
        "'$.is_over') FROM deliveries WHERE place = ? AND subscription = ? AND backdrop != '' "
        "ORDER BY id",
        [channel_id, subscription],
    )
    return [
        Covered(delivery_id, month, repo_ids, periods or months, is_over)
        for delivery_id, month, values in rows
        for repo_ids, periods, months, is_over in [json.loads(values)]
    ]


def get_delivery(store: Store, delivery_id: int) -> Delivery:
    query = f"SELECT {_DELIVERY_COLUMNS} FROM deliveries WHERE id = ?"
    return Delivery._make(store.execute(query, [delivery_id]).fetchone())


def discard_unsent(store: Store, destination_id: str, subscription: str | None = None) -> None:
    """Delete deliveries that certainly did not reach Slack. The next digest takes their work."""
    with store.writing():
        unsent = store.column(
            "SELECT id FROM deliveries CROSS JOIN posts ON delivery_id = id AND part = 0 "
            "WHERE place = ? AND state = 'new' AND coalesce(subscription = ?, true)",
            [destination_id, subscription],
        )
        ids = [(each,) for each in unsent]
        store.execute_many("DELETE FROM posts WHERE delivery_id = ?", ids)
        store.execute_many("DELETE FROM digest_commits WHERE delivery_id = ?", ids)
        store.execute_many("DELETE FROM deliveries WHERE id = ?", ids)


def posts_of(store: Store, delivery_id: int) -> list[Post]:
    query = f"SELECT {', '.join(Post._fields)} FROM posts WHERE delivery_id = ? ORDER BY part"
    return list(map(Post._make, store.execute(query, [delivery_id])))


def next_post(store: Store, destination_id: str, now: float) -> Post | None:
    """Return the post to handle next, or None.

    One that may or may not be in Slack comes first, then unsent ones in order, then the newest that
    needs an update or a check.
    """
    row = store.execute(
        f"SELECT {', '.join(Post._fields)} FROM posts CROSS JOIN deliveries ON id = delivery_id "
        f"WHERE {_NEEDS_WORK} AND place = :place "
        "ORDER BY state != 'sent', state != 'new', iif(state = 'new', id, -id), part LIMIT 1",
        {"place": destination_id, "now": now},
    ).fetchone()
    return Post._make(row) if row else None


def unfinished_destinations(store: Store, now: float) -> list[str]:
    return store.column(
        "SELECT DISTINCT place FROM posts CROSS JOIN deliveries ON id = delivery_id "
        f"WHERE {_NEEDS_WORK}",
        {"now": now},
    )


def update_post(store: Store, post: Post, **columns: object) -> None:
    store.execute(
        f"UPDATE posts SET {', '.join(f'{name} = ?' for name in columns)} "
        "WHERE delivery_id = ? AND part = ?",
        [*columns.values(), post.delivery_id, post.part],
    )


def drop_unsent_posts(store: Store, delivery_id: int) -> None:
    query = "UPDATE posts SET state = 'dropped' WHERE delivery_id = ? AND state = 'new'"
    store.execute(query, [delivery_id])


def get_destination(store: Store, destination_id: str) -> Destination:
    query = "SELECT not_before, problem, told FROM places WHERE place = ?"
    return Destination(*store.execute(query, [destination_id]).fetchone() or ())


def update_destination(store: Store, destination_id: str, **columns: object) -> None:
    store.db.table("places").upsert({"place": destination_id, **columns}, pk="place")


def untold_problems(store: Store) -> dict[str, str]:
    return dict(store.execute("SELECT place, problem FROM places WHERE NOT told AND problem != ''"))


def mark_outdated(store: Store, restrictions: str) -> None:
    """Flag the posts of each digest that a new decision, or a change of `restrictions`, affects.

    A digest is also affected when one of its repositories is removed, or is back and synced.
    """
    summary = "count(*) || ' ' || total(x.id) || ' ' || count(x.undone_at)"
    absent = "SELECT group_concat(r.id || ':' || removed || (head = '')) FROM repos r"
    absent += " WHERE (removed OR head = '')"
    with store.snapshot():
        decided = store.value(f"SELECT {summary} FROM decisions x")
        everything = f"{restrictions} {decided} {store.value(absent)}"
        if store.meta("digests_saw") == everything:
            return
        about_people = store.value(
            f"SELECT {summary} FROM decisions x "
            "WHERE NOT EXISTS (SELECT 1 FROM decision_commits WHERE decision_id = x.id)"
        )
        about_items = dict(
            store.execute(
                f"SELECT h.delivery_id, {summary} FROM decision_commits d "
                "CROSS JOIN decisions x ON x.id = d.decision_id "
                "CROSS JOIN digest_commits h USING (fingerprint) GROUP BY h.delivery_id"
            )
        )
        rows = store.execute(
            f"SELECT id, decisions_seen, ({absent} AND r.id IN ("
            "    SELECT value FROM json_each(nullif(backdrop, ''), '$.repo_ids'))) "
            "FROM deliveries WHERE place = channel_id"
        )
        changed = []
        for delivery_id, seen, gone in rows:
            current = f"{restrictions} {gone} {about_people} {about_items.get(delivery_id)}"
            if current != seen:
                changed.append((current, delivery_id))
    with store.writing():
        store.execute_many("UPDATE deliveries SET decisions_seen = ? WHERE id = ?", changed)
        store.execute_many(
            "UPDATE posts SET outdated = 1 WHERE delivery_id = ? AND state IN ('sent', 'posted')",
            [(delivery_id,) for _, delivery_id in changed],
        )
        store.set_meta("digests_saw", everything)
