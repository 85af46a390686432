"""Deliver what is due, each time that the scheduler checks."""

import logging
from collections.abc import Collection, Mapping
from functools import partial
from threading import Event

from slack_sdk import WebClient

from bot.actions.subscriptions import save_settings_subscription
from bot.core.fingerprints import short_hash
from bot.reports.digest.coverage import Coverage
from bot.reports.digest.notes import coming_notes, unsent_notes
from bot.reports.reader import reading
from bot.reports.subscriptions import effective_subscriptions, team_problem
from bot.schedule import Subscription
from bot.settings import Settings
from bot.slack.delivery.enqueue import enqueue_digest, enqueue_notes
from bot.slack.delivery.retries import DELIVERY_ERRORS, SCHEDULED_RETRIES, failure_of
from bot.slack.delivery.sender import Sender
from bot.slack.delivery.subscribers import subscriber_of
from bot.slack.delivery.timers import RealTimer, Timer
from bot.slack.runtime.blocks import SlackPage, escape, section
from bot.slack.runtime.sending import send_direct_message
from bot.slack.runtime.terminal_commands import with_who_can_run
from bot.store import Store, deliveries, open_store, subscriptions, tracker_reads
from bot.store.locks import exclusive

logger = logging.getLogger(__name__)

# Under the minute between checks. The next check goes on where this one ends.
_SECONDS_PER_CHECK = 45


def deliver_due(settings: Settings, client: WebClient, *, stop: Event | None = None) -> None:
    """Post due digests and notes, and redraw old ones. Once `stop` is set, return between posts."""
    if settings.db.exists():
        run_delivery_check(settings, client, RealTimer(stop))


def run_delivery_check(settings: Settings, client: WebClient, timer: Timer) -> None:
    with open_store(settings.db) as store:
        sender, now = Sender(store, settings, client, timer, SCHEDULED_RETRIES), timer.now()
        save_settings_subscription(store, settings, now)
        subscribed = effective_subscriptions(store, settings, now)
        stopped = _queue_what_is_due(sender, subscribed.values(), now)
        _cancel_and_mark_outdated(store, settings, subscribed, now)
        _send_and_retry_in_turn(sender, now + _SECONDS_PER_CHECK)
        for destination, problem in deliveries.untold_problems(store).items():
            if timer.wait(0):
                # The one that is held up, or else any of the channel's.
                waiting = list(sender.to_enqueue.get(destination, ()))
                here = [each for each in subscribed.values() if each.channel_id == destination]
                held = max(here, key=lambda each: each.name in waiting[:1], default=None)
                _notify_subscriber(sender, destination, problem, held)
        for subscription, period, problem in stopped:
            if timer.wait(0):
                _notify_of_missing_team(sender, subscription, period, problem)


def _queue_what_is_due(
    sender: Sender, subscribed: Collection[Subscription], now: float
) -> list[tuple[Subscription, str, str]]:
    """Queue what is due. Return the digests whose team is unusable, with their period and problem.

    Those are not tried, since a failure would make the channel's other digests wait.
    """
    store, settings = sender.store, sender.settings
    with reading(store, settings) as reader:
        problems = {each.key: team_problem(reader, each) for each in subscribed}
    stopped = []
    for each in subscribed:
        digest = Coverage(store, each, settings.zone).next_digest(now)
        if each.state != "active" or digest.due_at > now:
            continue
        if problems[each.key]:
            stopped.append((each, digest.period.key, problems[each.key]))
        else:
            enqueue = partial(enqueue_digest, sender, each, digest.period)
            sender.to_enqueue.setdefault(each.channel_id, {})[each.name] = enqueue
    if member_ids := subscriptions.note_subscribers(store):
        due = [
            each for each in coming_notes(store, settings, subscribed, now) if each.due_at <= now
        ]
        for member_id in member_ids:
            if notes := unsent_notes(store, member_id, due):
                enqueue = partial(enqueue_notes, sender, member_id, notes)
                sender.to_enqueue[member_id] = {"": enqueue}
    return stopped


def _cancel_and_mark_outdated(
    store: Store, settings: Settings, subscribed: Mapping[str, Subscription], now: float
) -> None:
    limits = sorted((name, each.channels, each.members) for name, each in settings.repos.items())
    with reading(store, settings) as reader:
        # Forgetting records no decision. It hides the person, and then rewrites titles.
        privacy = reader.privacy.version, store.meta("forgetting")
    limits_hash = short_hash(repr((limits, privacy, tracker_reads.withdrawals(store))))
    with exclusive(store.path, "delivery"):
        # A digest that waited out a 429 must not be posted after its channel unsubscribed.
        for destination in deliveries.unfinished_destinations(store, now):
            by_name = {d.subscription: d for d in deliveries.deliveries(store, destination)}
            for name, latest in by_name.items():
                owner = subscribed.get(Subscription(destination, name=name).key)
                if not ((owner and owner.state == "active") or latest.is_note or latest.opened_by):
                    deliveries.discard_unsent(store, destination, name)
        deliveries.mark_outdated(store, str(limits_hash))


def _send_and_retry_in_turn(sender: Sender, deadline: float) -> None:
    """Take a step for each destination in turn, so that a long thread or 429 delays no other."""
    timer = sender.timer
    turns: dict[str, int] = {}
    while destinations := {
        *sender.to_enqueue,
        *deliveries.unfinished_destinations(sender.store, timer.now()),
    }:
        now = timer.now()
        ready_at, turn, destination = min(
            (max(sender.ready_at(each), now), turns.get(each, 0), each) for each in destinations
        )
        if ready_at > deadline or not timer.wait(ready_at - now):
            return
        sender.step(destination)
        turns[destination] = turn + 1


def _notify_subscriber(
    sender: Sender, destination: str, problem: str, subscription: Subscription | None
) -> None:
    """Tell the subscriber of the problem, once. Retry only if Slack certainly did not post it."""
    member_id = subscription and subscriber_of(sender.settings, subscription)
    with exclusive(sender.store.path, "delivery"):
        if deliveries.get_destination(sender.store, destination).told:
            return
        if member_id and sender.ready_at(member_id) > sender.timer.now():
            return
        deliveries.update_destination(sender.store, destination, told=True)
        if member_id and not _tell(sender, member_id, destination, problem):
            deliveries.update_destination(sender.store, destination, told=False)


def _notify_of_missing_team(
    sender: Sender, subscription: Subscription, period: str, problem: str
) -> None:
    """Tell the subscriber, once for each period, that its digest waits for a team."""
    store, member_id = sender.store, subscriber_of(sender.settings, subscription)
    told = f"team_missing {subscription.key}"
    with exclusive(store.path, "delivery"):
        if store.meta(told) == period:
            return
        if member_id and sender.ready_at(member_id) > sender.timer.now():
            return
        store.set_meta(told, period)
        logger.warning("A delivery to %s has stopped: %s", subscription.key, problem)
        if member_id and not _tell(sender, member_id, subscription.channel_id, problem):
            store.set_meta(told, "")


def _tell(sender: Sender, member_id: str, channel_id: str, problem: str) -> bool:
    """Send the problem to the member. Return False if that is to be tried again."""
    text = f"The digest for <#{channel_id}> needs you. {escape(with_who_can_run(problem))}"
    try:
        send_direct_message(sender.client, member_id, SlackPage(problem, [section(text)]))
    except DELIVERY_ERRORS as error:
        failure = failure_of(error)
        logger.warning("The subscriber of %s was not told: %s", channel_id, failure.sentence)
        if failure.had_no_effect and not failure.is_permanent:
            sender.pause(member_id, failure.retry_after or 0)
            return False
    return True
