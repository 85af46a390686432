"""`/profile subscribe`, `subscriptions` and `unsubscribe`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from pydantic import TypeAdapter
from slack_sdk.errors import SlackApiError

from bot.actions.subscriptions import (
    set_private_note,
    set_state,
    subscribe,
    subscribe_again,
    subscription_name,
)
from bot.core import clock
from bot.core.errors import ContribotError
from bot.periods.reporting import CADENCES
from bot.reports.items.work_items import name_of_actor
from bot.reports.reader import Audience, Reader
from bot.reports.subscriptions import (
    changeable_subscriptions,
    channel_subscription,
    channel_subscriptions,
    delivery_problem,
    describe,
    describe_next,
    gets_private_note,
    has_subscriptions,
    may_change_subscription,
)
from bot.schedule import Subscription
from bot.schedule.due import State
from bot.slack.delivery.subscribers import subscriber_of
from bot.slack.digest.subscription_form import form_view, read_form
from bot.slack.runtime.blocks import (
    Block,
    SlackPage,
    actions,
    asking_first,
    button,
    context,
    escape,
    header,
    section,
)
from bot.slack.runtime.client import error_code
from bot.slack.runtime.command_parser import as_typed
from bot.slack.runtime.paging import page_buttons, page_start
from bot.slack.runtime.request import Origin, Request
from bot.slack.runtime.screens import Screen
from bot.slack.runtime.terminal_commands import with_who_can_run

CHANGE, SET_STATE, SET_NOTES = "subscription-change", "subscription-state", "subscription-notes"
AGAIN, ADD = "subscription-again", "subscription-add"
_PER_PAGE = 15
_STATES: dict[str, State] = {"Pause": "paused", "Resume": "active", "Unsubscribe": "ended"}
_VERBS: dict[State, str] = {"paused": "paused", "active": "resumed", "ended": "ended"}
_CADENCE_OF_NAME = {name: each for each in CADENCES for name in (each, f"{each}ly")}
_ENDING = "The channel gets this digest no more, and whoever subscribed it is told."
_INVITE = "Contribot is not in this channel: invite it with `/invite @Contribot`"


class SubscriptionsScreen(Screen):
    name = "subscriptions"
    page: int = 0

    def draw(self, reader: Reader) -> SlackPage:
        now, (member, here, _) = clock.now().timestamp(), reader.audience
        listed = changeable_subscriptions(reader)
        blocks = [header("Digests")]
        if all(each.channel_id != here for each in listed):
            blocks.append(section(f"None here: `{reader.settings.command} subscribe` starts one."))
        else:
            blocks.append(actions(button("Add another digest here", ADD, here)))
        if member and member.is_admin and reader.settings.digest_problem:
            blocks.append(context(f"⚠️ {escape(reader.settings.digest_problem)}"))
        start = page_start(self.page * _PER_PAGE, len(listed))
        for each in listed[start : start + _PER_PAGE]:
            blocks += _subscription_blocks(reader, each, now)
        if paging := page_buttons(self, "page", start, _PER_PAGE, len(listed)):
            blocks.append(actions(*paging))
        if member:
            is_on = gets_private_note(reader)
            sentence = f"You get {'a' if is_on else 'no'} private note before the digest."
            toggle = ("Stop my notes", "off") if is_on else ("Send me one", "on")
            blocks.append(section(sentence, button(toggle[0], SET_NOTES, toggle[1])))
        return SlackPage("Digests", blocks)


def _subscription_blocks(reader: Reader, subscription: Subscription, now: float) -> list[Block]:
    key = subscription.key
    lines = [describe(reader, subscription), describe_next(reader, subscription, now)]
    blocks = [section(f"{_place(subscription)}  " + "\n".join(map(escape, lines)))]
    if problem := delivery_problem(reader, subscription):
        blocks.append(context(f"⚠️ {escape(with_who_can_run(problem))}"))
    labels = ("Resume" if subscription.state == "paused" else "Pause", "Unsubscribe")
    buttons = [button(label, f"{SET_STATE} {_STATES[label]}", key) for label in labels]
    buttons[-1] = asking_first(buttons[-1], "End this digest?", _ENDING)
    return [*blocks, actions(button("Change", CHANGE, key), *buttons)]


def _place(subscription: Subscription) -> str:
    name = f" ({escape(subscription.name)})" if subscription.name else ""
    return f"<#{subscription.channel_id}>{name}"


def on_subscribe(request: Request, text: str) -> None:
    if text.lower() == "me":
        _set_notes(request, wanted=True)
        request.tell(
            "Two days before each digest you will get a private note with your work, to correct "
            f"it first. `{request.settings.command} unsubscribe me` stops that."
            + _why_no_note(request)
        )
    else:
        _open_form(request, request.origin.channel_id, _typed_name(text))


def on_unsubscribe(request: Request, text: str) -> None:
    if text.lower() == "me":
        _set_notes(request, wanted=False)
        request.tell("You will get no more notes before the digest.")
    else:
        ended = Subscription(request.origin.channel_id, name=_typed_name(text))
        with _setting_state(request, ended.key, "ended"):
            with request.reading() as reader:
                has_others = bool(channel_subscriptions(reader))
            outcome = (
                "That digest has ended, and this channel's others go on."
                if has_others
                else "This channel gets no more digests."
            )
            request.tell(f"{outcome} Those already posted stay.")


def on_subscriptions(request: Request, _: str) -> None:
    request.show(SubscriptionsScreen())


def on_change(request: Request) -> None:
    _require_may_change(request, request.value)
    channel_id, _, name = request.value.partition(" ")
    _open_form(request, channel_id, name)


def on_add(request: Request) -> None:
    _require_may_change(request, request.value)
    _open_form(request, request.value, None)


def on_set_state(request: Request) -> None:
    states = {f"{SET_STATE} {state}": state for state in _STATES.values()}
    with _setting_state(request, request.value, states[request.action["action_id"]]):
        request.show(SubscriptionsScreen())


def on_subscribe_again(request: Request) -> None:
    now = clock.now().timestamp()
    subscribe_again(request.store, request.settings, request.value, request.member, now)
    request.show(SubscriptionsScreen())


def on_set_notes(request: Request) -> None:
    _set_notes(request, wanted=request.value == "on")
    request.show(SubscriptionsScreen())


def on_submit(request: Request) -> Callable[[], None]:
    view, now = request.body["view"], clock.now().timestamp()
    # The form of a channel's first subscription has no name.
    channel_id, opener, *names = json.loads(view["private_metadata"])
    with request.reading(Audience(channel_id=channel_id)) as reader:
        wanted = read_form(reader, view, request.member_id, "".join(names))
        before = channel_subscription(reader, wanted.name)
    origin = TypeAdapter(Origin).validate_python(opener)
    # The `subscribe` command resumes a paused digest, and the Change button does not.
    resume = origin.surface == "command"
    saved = subscribe(
        request.store, request.settings, wanted, request.member_id, now, resume=resume
    )

    def confirm() -> None:
        request.origin = origin
        with request.reading(Audience(channel_id=channel_id)) as reader:
            text = f"{describe(reader, saved)}.\n{describe_next(reader, saved, now)}"
        blocks = [section(f"{_place(saved)} is subscribed. {escape(text)}")]
        if not _is_invited(request, channel_id):
            blocks.append(section(f"⚠️ {_INVITE} before then."))
        page = SlackPage(f"Subscribed. {text}", blocks)
        try:
            request.show_page(page)
        except ContribotError:  # A form can stay open longer than its response URL lasts.
            request.message(request.member_id, page)
        if before:
            _tell_subscriber(request, before, "changed")

    return confirm


def _open_form(request: Request, channel_id: str, name: str | None) -> None:
    """Open the form of the subscription with that name. With None, the form asks for a new name."""
    if channel_id.startswith("D"):
        command = request.settings.command
        raise ContribotError(
            f"A digest goes to a channel: run this there, or `{command} subscribe me` for a "
            "private note before it."
        )
    request.directory.require_internal(channel_id)
    zone = request.member.timezone or request.settings.timezone
    state = json.dumps([channel_id, asdict(request.origin), *([name] if name else [])])
    with request.reading(Audience(channel_id=channel_id)) as reader:
        current = None if name is None else channel_subscription(reader, name)
        new = Subscription(channel_id, timezone=zone, name=name or "")
        new = new._replace(every=_CADENCE_OF_NAME.get(new.name, "month"))
        view = form_view(reader, current or new, state, own_zone=zone, asks_name=name is None)
    request.open_modal(view)


def _is_invited(request: Request, channel_id: str) -> bool:
    try:
        channel = request.client.conversations_info(channel=channel_id)["channel"] or {}
        return bool(channel.get("is_member"))
    except SlackApiError as error:
        return error_code(error) != "channel_not_found"


def _typed_name(text: str) -> str:
    """Return the name after the command, which people also write as in the terminal."""
    return subscription_name(as_typed(text).removeprefix("--name").strip('="“” '))


def _why_no_note(request: Request) -> str:
    with request.reading() as reader:
        if not reader.people_of_member(request.member):
            return f" No commits are linked to you yet: see `{request.settings.command} link`."
        if not has_subscriptions(reader):
            return " No channel gets a digest yet, so there is none to wait for."
    return ""


def _set_notes(request: Request, *, wanted: bool) -> None:
    set_private_note(request.store, request.member_id, clock.now().timestamp(), wanted=wanted)


@contextmanager
def _setting_state(request: Request, key: str, state: State) -> Iterator[None]:
    """Set the state, let the block answer the member, and then tell the subscriber."""
    _require_may_change(request, key)
    now, (channel_id, _, name) = clock.now().timestamp(), key.partition(" ")
    with request.store.writing(), request.reading(Audience(channel_id=channel_id)) as reader:
        before = channel_subscription(reader, name)
        set_state(request.store, request.settings, key, state, request.member_id, now)
    try:
        yield
    finally:
        if before and before.state != state:
            _tell_subscriber(request, before, _VERBS[state])


def _tell_subscriber(request: Request, before: Subscription, verb: str) -> None:
    """Tell the subscriber what another member did to their subscription."""
    subscriber = subscriber_of(request.settings, before)
    if subscriber in ("", request.member_id):
        return
    with request.reading(Audience(channel_id=before.channel_id)) as reader:
        name, was = name_of_actor(reader, request.actor), describe(reader, before)
    text = f"{escape(name)} {verb} the digest in {_place(before)}. It was: {escape(was)}."
    again = button("Subscribe again", AGAIN, before.key) if verb == "ended" else None
    request.message(subscriber, SlackPage(f"{name} {verb} a digest.", [section(text, again)]))


def _require_may_change(request: Request, key: str) -> None:
    with request.reading() as reader:
        may_change = may_change_subscription(reader, key)
    if not may_change:
        raise ContribotError("That digest is another channel's: change it from that channel.")
