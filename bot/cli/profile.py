"""`contribot profile`."""

import os
import shutil
import sys
from typing import Annotated

import typer

from bot.cli.common import (
    AsPage,
    Config,
    Db,
    InRepo,
    PageFormat,
    Since,
    Until,
    terminal_reader,
)
from bot.core.english import listing
from bot.core.errors import UsageError
from bot.core.gc_pause import gc_paused

_MAX_WIDTH = 100


def register(app: typer.Typer) -> None:
    app.command()(profile)


@gc_paused()
def profile(
    name: Annotated[
        str | None, typer.Argument(help="A name, part of one, an address or a login.")
    ] = None,
    since: Since = None,
    until: Until = None,
    repo: InRepo = None,
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="A team from the settings, with no name.")
    ] = None,
    output: AsPage = PageFormat.text,
    full: Annotated[
        bool | None,
        typer.Option(
            "--full/--brief",
            help="Whether text lists everything [default: brief on a terminal, else full].",
        ),
    ] = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show what a person built, or with no name, a repository or a team."""
    from bot.periods import period_between
    from bot.reports.people.namesakes import others_called
    from bot.reports.profile.build import profile_of
    from bot.reports.profile.scopes import person_scope, repo_scope, team_scope
    from bot.reports.reader import with_addresses
    from bot.reports.render.profile_documents import Console, page_pieces, text_pieces
    from bot.reports.render.streaming import json_pieces

    if name and team:
        raise UsageError("A profile is a person's or a team's: give a name or --team, not both.")
    if not (name or team or repo):
        raise UsageError(
            "Say whose profile: give a name from `contribot people`, --repo or --team."
        )
    period = period_between(since, until)
    with terminal_reader(db, config) as reader:
        if name:
            person = reader.person_named(name)
            if others := with_addresses(others_called(reader, name, person)):
                print(f"That name could also mean {listing(others, 'or')}.", file=sys.stderr)
            scope = person_scope(reader, person, period, repo)
        elif team:
            scope = team_scope(reader, team, period, repo)
        else:
            scope = repo_scope(reader, repo or "", period)
        # Someone's own template may use the profile's lists in ways that only a real list allows.
        scope.is_lazy = output is PageFormat.text and reader.settings.templates is None
        report = profile_of(reader, scope, None if scope.kind == "repo" else repo)
        if output is PageFormat.json:
            sys.stdout.writelines(json_pieces(report))
            print()
        elif output is PageFormat.text:
            is_terminal = sys.stdout.isatty()
            width = (
                min(shutil.get_terminal_size().columns, _MAX_WIDTH) if is_terminal else _MAX_WIDTH
            )
            is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
            console = Console(width, colour=is_terminal and not is_plain)
            is_full = not is_terminal if full is None else full
            sys.stdout.writelines(text_pieces(reader, report, console, full=is_full))
        elif output is PageFormat.html:
            sys.stdout.writelines(page_pieces(reader, report, "html"))
        else:
            sys.stdout.writelines(page_pieces(reader, report, "markdown"))
