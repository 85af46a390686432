"""Give each request to its feature's handler: acknowledged, checked, and with errors explained."""

import logging
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from slack_bolt import Ack, App

from bot.core.errors import ContribotError
from bot.settings import Settings
from bot.slack.runtime import command_parser
from bot.slack.runtime.client import explaining_slack
from bot.slack.runtime.directory import Directory
from bot.slack.runtime.keyed_executor import KeyedExecutor
from bot.slack.runtime.request import Request
from bot.slack.runtime.screens import Screens
from bot.slack.runtime.terminal_commands import with_who_can_run

logger = logging.getLogger(__name__)

Body = dict[str, Any]
Handler = Callable[[Request], None]
# It gets what follows its word, still in Slack's escaping. See `command_parser`.
CommandHandler = Callable[[Request, str], None]
# It records what was entered and returns a last step, which runs once the form has closed.
FormHandler = Callable[[Request], Callable[[], None]]

_ANSWER_THREADS, _URGENT_THREADS = 6, 32
_NO_GUESTS = (
    "Contribot answers full members of this workspace only: ask an admin about its "
    "`allow_guests` setting."
)
_UNEXPECTED = "Something went wrong in Contribot: try again, and tell whoever runs it if it recurs."


class FormError(ContribotError):
    """A mistake that is shown under one input of a form."""

    def __init__(self, block_id: str, sentence: str) -> None:
        super().__init__(sentence)
        self.block_id = block_id


class _Command(NamedTuple):
    handler: CommandHandler
    urgent: bool


class Router:
    """The handlers of commands, buttons, events and forms, and the threads that run them.

    An `urgent` handler runs at once, ahead of other answers, since it opens a modal.
    """

    def __init__(self, app: App, settings: Settings) -> None:
        self.app = app
        self.settings = settings
        self.screens = Screens()
        self.directory = Directory(app.client, settings)
        # For the help screen: how to type each command, and what it does.
        self.usage: dict[str, str] = {}
        self._commands: dict[str, _Command] = {}
        self._answers = KeyedExecutor(_ANSWER_THREADS, "answer")
        self._urgent = ThreadPoolExecutor(_URGENT_THREADS, "urgent")
        app.command(settings.command)(self._on_command)

    def command(
        self, word: str, handler: CommandHandler, usage: Mapping[str, str], *, urgent: bool = False
    ) -> None:
        """Register the handler of a word in `command_parser.RESERVED`, or of "" for other text."""
        self._commands[word] = _Command(handler, urgent)
        self.usage |= usage

    def action(self, name: str, handler: Handler, *, urgent: bool = False) -> None:
        """Register a handler for action ids that are `name`, alone or followed by a space."""

        def listener(ack: Ack, body: Body) -> None:
            ack()
            self._start(body, body["user"]["id"], handler, urgent)

        self.app.action(re.compile(rf"^{re.escape(name)}( |$)"))(listener)

    def message_shortcut(self, callback_id: str, handler: Handler) -> None:
        def listener(ack: Ack, body: Body) -> None:
            ack()
            self._start(body, body["user"]["id"], handler, urgent=False)

        self.app.message_shortcut(callback_id)(listener)

    def event(self, name: str, handler: Handler) -> None:
        def listener(body: Body) -> None:
            self._start(body, body["event"]["user"], handler, urgent=False)

        self.app.event(name)(listener)

    def workspace_event(self, name: str, handler: Callable[[], None]) -> None:
        """Register a quick handler for an event that no member sent, and that needs no answer."""

        def listener() -> None:
            handler()

        self.app.event(name)(listener)

    def form(self, name: str, handler: FormHandler) -> None:
        """Register a form's handler. It runs before the acknowledgement, so errors keep it open."""

        def listener(ack: Ack, body: Body) -> None:
            request = self._request(body, body["user"]["id"])
            try:
                with request.resources, explaining_slack():
                    self._refuse_guests(request)
                    last_step = handler(request)
            except Exception as error:
                first = next(each for each in body["view"]["blocks"] if each["type"] == "input")
                block_id = error.block_id if isinstance(error, FormError) else first["block_id"]
                ack(response_action="errors", errors={block_id: _explain(error)})
                return
            ack()
            self._urgent.submit(self._serve, request, last_step)

        self.app.view(name)(listener)

    def has_empty_acknowledgement(self, body: Body) -> bool:
        """Return whether a request can be acknowledged before any listener has seen it."""
        if body.get("command") == self.settings.command:
            return not _is_too_long(body)
        return body.get("type") in ("block_actions", "message_action", "event_callback")

    def finish(self) -> None:
        """Wait until every request that was received has been answered."""
        self._urgent.shutdown()
        self._answers.finish()

    def _on_command(self, ack: Ack, body: Body) -> None:
        if _is_too_long(body):
            limit = command_parser.MAX_COMMAND
            ack(f"That is longer than {limit:,} characters: shorten it and try again.")
            return
        ack()
        text = body.get("text") or ""
        word, rest = command_parser.split_word(text)
        if word not in self._commands:
            # Reserved for a later version. Until then it may be someone's name.
            word, rest = "", text.strip()
        handler, urgent = self._commands[word]
        self._start(body, body["user_id"], lambda request: handler(request, rest), urgent)

    def _start(self, body: Body, member_id: str, handler: Handler, urgent: bool) -> None:
        request = self._request(body, member_id)

        def answer() -> None:
            self._refuse_guests(request)
            handler(request)

        job, origin = partial(self._serve, request, answer), request.origin
        if urgent:
            self._urgent.submit(job)
        else:
            is_message = origin.surface in ("message", "ephemeral")
            self._answers.submit(
                origin.channel_id + origin.container_id if is_message else member_id, job
            )

    def _request(self, body: Body, member_id: str) -> Request:
        return Request(
            self.settings, self.app.client, self.directory, self.screens, member_id, body
        )

    def _refuse_guests(self, request: Request) -> None:
        if request.member.is_outsider and not self.settings.allow_guests:
            raise ContribotError(_NO_GUESTS)

    def _serve(self, request: Request, step: Callable[[], None]) -> None:
        try:
            with request.resources, explaining_slack():
                step()
        except Exception as error:
            self._tell_error(request, _explain(error))

    def _tell_error(self, request: Request, sentence: str) -> None:
        try:
            with explaining_slack():
                request.tell(sentence)
        except ContribotError as error:
            logger.warning("An answer was not delivered: %s", error)


def _is_too_long(command: Body) -> bool:
    return len(command.get("text") or "") > command_parser.MAX_COMMAND


def _explain(error: Exception) -> str:
    """Log a failure, and return what the member is told of it."""
    if isinstance(error, ContribotError):
        logger.info("Refused a request: %r", str(error))
        return with_who_can_run(str(error))
    logger.error("A request failed", exc_info=error)
    return _UNEXPECTED
