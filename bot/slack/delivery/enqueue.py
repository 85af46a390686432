"""Add a digest or a note to the ledger. The caller holds the delivery lock."""

import logging
from collections.abc import Iterable
from datetime import date

from slack_sdk.errors import SlackApiError

from bot.core.errors import ContribotError
from bot.periods import Period, ReportingPeriod
from bot.reports.digest.build import DigestWriter
from bot.reports.digest.coverage import Coverage
from bot.reports.digest.notes import ComingNote, concerns_member, unsent_notes
from bot.reports.digest.posting import select_for_posting
from bot.reports.reader import Audience, reading
from bot.schedule.due import ONE_OFF, Subscription
from bot.slack.delivery.api_calls import FoundDigest, find_digests
from bot.slack.delivery.retries import failure_of
from bot.slack.delivery.sender import Sender
from bot.slack.digest.screens import split_into_replies
from bot.store import deliveries, digest_commits
from bot.store.deliveries import Delivery

logger = logging.getLogger(__name__)

# Work may yet land, so a member who has none is considered again.
_SECONDS_BETWEEN_NOTE_CHECKS = 6 * 3600


def digest_covering(
    sender: Sender, scope: Subscription, period: ReportingPeriod
) -> Delivery | None:
    """Return the subscription's latest digest for the period, or another that included it."""
    delivery_id = Coverage(sender.store, scope, sender.settings.zone).delivery_id(period)
    return deliveries.get_delivery(sender.store, delivery_id) if delivery_id else None


def enqueue_digest(
    sender: Sender,
    scope: Subscription,
    period: ReportingPeriod,
    *,
    again: bool = False,
    opened_by: str = "",
) -> None:
    store, destination = sender.store, scope.channel_id
    if not again and digest_covering(sender, scope, period):
        return
    sender.check_channel(destination)
    deliveries.discard_unsent(store, destination, scope.name)
    found = {} if again else _unrecorded_digests(sender, scope, period)
    for each in sorted(found, key=lambda each: found[each].posted_at):
        logger.info("Found the digest for %s in %s, and did not post it again", each.key, scope.key)
        _add_digest(sender, scope, each, found=found[each])
    if again or not digest_covering(sender, scope, period):
        _add_digest(sender, scope, period, again=again, opened_by=opened_by)


def _unrecorded_digests(
    sender: Sender, scope: Subscription, period: ReportingPeriod
) -> dict[ReportingPeriod, FoundDigest]:
    """Return the subscription's digests up to `period` that are in Slack, not in the ledger."""
    coverage = Coverage(sender.store, scope, sender.settings.zone)
    missed = coverage.missed(sender.timer.now(), before=period.first)
    first = min(each.first for each in (*missed, period, coverage.days_of(period)))
    found = _find_posted(sender, scope.channel_id, scope.name, first)
    return {
        each: digest
        for key, digest in found.items()
        for each in [ReportingPeriod.from_key(key)]
        if (each == period or scope.name != ONE_OFF)
        and first <= each.last
        and each.first <= period.last
        and not coverage.delivery_id(each)
    }


def _find_posted(
    sender: Sender, channel_id: str, subscription: str, first: date
) -> dict[str, FoundDigest]:
    """Return what was posted from the day `first` on. Without a right to look, that is nothing."""
    since, _ = Period(first).bounds(sender.settings.zone)
    try:
        return find_digests(sender.client, channel_id, subscription, since)
    except SlackApiError as error:
        if not failure_of(error).is_permanent:
            raise
        return {}


def _add_digest(
    sender: Sender,
    scope: Subscription,
    period: ReportingPeriod,
    *,
    again: bool = False,
    opened_by: str = "",
    found: FoundDigest | None = None,
) -> None:
    """Record a digest. One that was `found` is recorded as sent, so its messages are looked for."""
    store, destination, now = sender.store, scope.channel_id, sender.timer.now()
    with reading(store, sender.settings, Audience(channel_id=destination)) as reader:
        contents, seen = select_for_posting(reader, period, scope, now, again=again)
        thread = [
            [each.key for each in reply]
            for reply in split_into_replies(DigestWriter(contents).people)
        ]
    if found and any(not each.failed for each in contents.context.stale):
        # The ledger would lack work that the digest shows, and the next digest would repeat it.
        raise ContribotError(
            f"The digest for {period.label} is in the channel already, but the database is "
            f"older than that {period.noun}'s end: run `contribot sync`."
        )
    with store.writing():
        delivery_id = deliveries.add_delivery(
            store,
            destination,
            period.key,
            channel_id=destination,
            now=now,
            encoded_context=contents.context.model_dump_json(),
            thread=thread,
            opened_by=opened_by,
            subscription=scope.name,
        )
        if found:
            deliveries.mark_as_sent(store, delivery_id, found.token, found.posted_at)
        shown = {credit.commit_id for credit in contents.credits}
        digest_commits.record_covered(store, delivery_id, destination, seen, shown)


def enqueue_notes(sender: Sender, member_id: str, notes: Iterable[ComingNote]) -> None:
    """Record one note for each period in whose digests the member has work.

    One that Slack already has, as after a restore, is recorded as sent.
    """
    store, member, now = sender.store, sender.directory.member(member_id), sender.timer.now()
    with reading(store, sender.settings, Audience(member)) as reader:
        unsent = unsent_notes(store, member_id, notes)
        periods = {e.period.key: e.period for e in unsent if concerns_member(reader, e, now)}
    if not periods:
        sender.pause(member_id, _SECONDS_BETWEEN_NOTE_CHECKS if unsent else 0)
        return
    channel_id = sender.client.conversations_open(users=member_id)["channel"]["id"]
    found = _find_posted(sender, channel_id, "", min(each.first for each in periods.values()))
    with store.writing():
        for key in sorted(periods):
            note_id = deliveries.add_delivery(store, member_id, key, channel_id=channel_id, now=now)
            if key in found:
                deliveries.mark_as_sent(store, note_id, found[key].token, found[key].posted_at)
