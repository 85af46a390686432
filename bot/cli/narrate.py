"""`contribot narrate`."""

from collections import Counter
from typing import Annotated

import typer

from bot.cli.common import Config, Db, InRepo, Since, Until, opened, tell
from bot.core.errors import ContribotError, UsageError


def register(app: typer.Typer) -> None:
    app.command()(narrate)


def narrate(
    name: Annotated[
        str | None,
        typer.Argument(help="Whose profile. Without one, everyone's summary and latest month."),
    ] = None,
    since: Since = None,
    until: Until = None,
    repo: InRepo = None,
    month: Annotated[
        str | None, typer.Option(metavar="YYYY-MM", help="This month's digest instead.")
    ] = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Have the language model write narratives now."""
    from bot.core import clock
    from bot.core.english import count_of
    from bot.llm import prefetch
    from bot.llm.writing import attempts, requests_left
    from bot.periods import period_between
    from bot.reports.narratives.request_queue import request_queue_for
    from bot.reports.reader import reading

    if month and (name or since or until):
        raise UsageError("--month is for a digest: leave out NAME, --since and --until.")
    period = period_between(since, until)
    with opened(db, config) as (store, settings):
        if not settings.llm_url:
            raise ContribotError(
                "No language model is set: give `llm_url` and `llm_model` in the settings. "
                "Narratives from templates need no command."
            )
        with reading(store, settings) as reader:
            if month:
                prefetch.queue_digest(reader, month, repo, clock.now().timestamp())
            else:
                prefetch.queue_profiles(reader, name, period, repo)
        pending = request_queue_for(settings.db)
        reasons: Counter[str] = Counter()
        written = asked = 0
        for prompt, verdict in attempts(store, settings):
            kept = len(verdict.kept.sentences)
            reasons.update(verdict.reasons)
            written, asked = written + bool(kept), asked + 1
            which = verdict.kept.name or " ".join(prompt.repos)
            tell(f"{prompt.form} {which}".strip() + f": {count_of(kept, 'sentence')} kept")
        print(f"Wrote {written:,} of {count_of(asked, 'narrative')}.")
        for reason in sorted(reasons, key=lambda each: (-reasons[each], each)):
            print(f"Dropped {reasons[reason]:,}: {reason}.")
        if pending and not requests_left(store, settings):
            print("Today's requests are used up: run this tomorrow, or raise `llm_daily_requests`.")
