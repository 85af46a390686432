"""`contribot sync`."""

from contextlib import closing
from typing import Annotated

import typer

from bot.cli.common import Config, Db, settings_from
from bot.core.errors import UsageError

_MAX_NAME_LENGTH = 200


def register(app: typer.Typer) -> None:
    app.command()(sync)


def sync(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Folders, git URLs or owner/repo. None refreshes all."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option(metavar="OWNER/REPO", help="What to call the one SOURCE.")
    ] = None,
    org: Annotated[
        str | None, typer.Option(metavar="NAME", help="Follow a GitHub organisation or user.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="PATH", help="Follow a GitLab group and its subgroups.")
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Follow only names like this. Repeatable."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Follow no names like this. Repeatable."),
    ] = None,
    forks: Annotated[
        bool | None,
        typer.Option("--forks/--no-forks", help="Follow an organisation's or group's forks."),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Analyse everything again. Decisions are kept.")
    ] = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Add repositories, or read what is new in them."""
    from bot.cli.progress import TerminalProgress
    from bot.store import open_store, repos
    from bot.sync.child_process import unwinding_on_sigterm
    from bot.sync.learning import suggest_learning
    from bot.sync.repo_sections import section_warnings
    from bot.sync.run import Failed, OrgChoice, run_sync

    if name is not None:
        name = name.strip()
        if len(sources or ()) != 1:
            raise UsageError("--name names one repository: give exactly one SOURCE with it.")
        if not (0 < len(name) <= _MAX_NAME_LENGTH and name.isprintable()):
            raise UsageError(f"--name takes 1 to {_MAX_NAME_LENGTH} characters, such as acme/app.")
    if org is not None and group is not None:
        raise UsageError("Give --org or --group: follow the other with a second `sync`.")
    filters = (_patterns(include), _patterns(exclude), forks)
    choice = None
    if org is not None:
        choice = OrgChoice(org, *filters)
    elif group is not None:
        choice = OrgChoice(group.strip("/"), *filters, forge="gitlab")
    elif include or exclude or forks is not None:
        raise UsageError(
            "--include, --exclude and --forks choose within --org NAME or --group PATH: add one."
        )
    settings = settings_from(db, config)
    is_first = not settings.db.exists()
    with unwinding_on_sigterm(), closing(TerminalProgress()) as progress:
        results = run_sync(settings, progress, sources or (), name, choice, rebuild=rebuild)
        if (settings.repos or is_first) and settings.db.exists():
            with open_store(settings.db) as store:
                for sentence in section_warnings(settings, repos.all_repos(store)):
                    progress.note(f"Warning: {sentence}")
                if is_first:
                    suggest_learning(store, settings, progress)
    if any(isinstance(result, Failed) for result in results):
        raise typer.Exit(1)


def _patterns(given: list[str] | None) -> tuple[str, ...] | None:
    if not given:
        return None
    return tuple(part.strip() for each in given for part in each.split(",") if part.strip())
