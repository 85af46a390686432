"""Ask the model for the queued texts, within the daily limit, and store what the checker keeps."""

import logging
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from bot.core import clock
from bot.core.errors import ContribotError
from bot.llm.checker import Verdict, check
from bot.llm.prefetch import queue_coming_digests
from bot.reports.narratives.model_text import cached_reply, privacy_version
from bot.reports.narratives.prompt import Prompt
from bot.reports.narratives.request_queue import request_queue_for
from bot.reports.reader import reading
from bot.settings import Settings
from bot.store import Store, narratives, open_store

_ROUND_SECONDS = 45
_LOOK_AHEAD_SECONDS = 3600

logger = logging.getLogger(__name__)


class Attempt(NamedTuple):
    prompt: Prompt
    verdict: Verdict


def rewrite_pending(settings: Settings) -> None:
    """Run one round of requests. A failure is logged, and the templates' texts stay in use."""
    if not settings.llm_url:
        return
    pending, now = request_queue_for(settings.db), clock.now().timestamp()
    looks_ahead = abs(now - pending.looked_ahead_at) >= _LOOK_AHEAD_SECONDS
    if not (pending or looks_ahead):
        return
    deadline = time.monotonic() + _ROUND_SECONDS
    try:
        with open_store(settings.db) as store:
            if looks_ahead:
                pending.looked_ahead_at = now
                queue_coming_digests(store, settings, now)
            for attempt in attempts(store, settings):
                if reasons := attempt.verdict.reasons:
                    logger.info("Dropped from a model's text: %s.", ", ".join(reasons))
                if time.monotonic() > deadline:
                    break
    except ContribotError as error:
        logger.warning("%s", error)


def requests_left(store: Store, settings: Settings) -> int:
    return max(0, settings.llm_daily_requests - narratives.requests_on(store, _today(settings)))


def attempts(store: Store, settings: Settings) -> Iterator[Attempt]:
    """Ask until the queue is empty or the daily limit is reached, and yield each result.

    No database lock is held during a request.
    """
    # Imported here so that a bot without a language model does not load httpx for it.
    from bot.llm.endpoint import UnreachableError

    pending = request_queue_for(settings.db)
    while requests_left(store, settings) and (queued := pending.take()):
        request, version = queued
        prompt, cached = request.progress(partial(cached_reply, store, settings))
        if cached is not None:
            continue
        try:
            text = _ask(store, settings, prompt, version, with_room=False)
            if text == "":
                text = _ask(store, settings, prompt, version, with_room=True)
        except UnreachableError:
            pending.add(request, version)
            raise
        verdict = check(prompt, text or "")
        with store.writing():
            # Someone may have been forgotten while the model wrote.
            if _is_outdated(store, settings, version):
                continue
            if text is not None:
                key, kept = prompt.key(settings.llm_model), verdict.kept.model_dump_json()
                narratives.save_model_reply(store, key, kept, is_answer=verdict.is_answer)
        if text is None or prompt.form != request.prompt.form:
            pending.add(request, version)
        if text is not None:
            yield Attempt(prompt, verdict)


def _ask(
    store: Store, settings: Settings, prompt: Prompt, version: str, *, with_room: bool
) -> str | None:
    """Return the model's reply, or None if the budget is spent or the prompt is outdated."""
    from bot.llm.endpoint import UnreachableError, complete

    day = _today(settings)
    with store.writing():
        if _is_outdated(store, settings, version) or not requests_left(store, settings):
            return None
        narratives.count_requests(store, day, 1)
    try:
        return complete(settings, prompt, with_room=with_room)
    except UnreachableError:
        with store.writing():
            narratives.count_requests(store, day, -1)
        raise


def _is_outdated(store: Store, settings: Settings, version: str) -> bool:
    with reading(store, settings) as reader:
        return privacy_version(reader) != version


def _today(settings: Settings) -> str:
    return clock.now().astimezone(settings.zone).date().isoformat()
