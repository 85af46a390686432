"""`contribot repos`: list repositories, and remove them."""

from contextlib import closing
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    AsList,
    Config,
    Db,
    ListFormat,
    opened,
    pass_to_subcommand,
    print_json,
    print_table,
    tell,
    terminal_reader,
)
from bot.core.errors import ContribotError, UsageError

if TYPE_CHECKING:
    from bot.reports.reader import Reader
    from bot.store.repos import Repo


def register(app: typer.Typer) -> None:
    group = typer.Typer(rich_markup_mode=None)
    group.callback(invoke_without_command=True)(repos)
    group.command()(remove)
    app.add_typer(group, name="repos")


def repos(
    context: typer.Context, output: AsList = ListFormat.text, db: Db = None, config: Config = None
) -> None:
    """List the repositories, with each one's last sync and last error."""
    if context.invoked_subcommand:
        pass_to_subcommand(context, db, config)
        return
    from bot.reports.repo_status import repo_statuses
    from bot.store.orgs import all_orgs

    with terminal_reader(db, config) as reader:
        statuses, orgs = repo_statuses(reader), all_orgs(reader.store)
    if output is ListFormat.json:
        print_json(statuses)
        return
    rows = [
        (
            each.name,
            f"{each.synced_at:%Y-%m-%d %H:%M}" if each.synced_at else "never",
            "some" if each.restricted else "all",
            each.remarks or "ok",
        )
        for each in statuses
    ]
    print_table(("Repository", "Last sync", "Seen by", "State"), rows)
    for org in orgs:
        flags = [f"--include '{each}'" for each in org.include]
        flags += [f"--exclude '{each}'" for each in org.exclude] + ["--forks"] * org.forks
        print(
            " ".join(["Following", org.option, org.name, *flags]) + (org.error and f": {org.error}")
        )


def remove(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Names, or patterns with *.")
    ] = None,
    org: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Stop picking up this organisation's new repositories."),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="PATH", help="Stop picking up this group's new projects.")
    ] = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Stop following repositories. Their tags are kept for their return."""
    from bot.cli.progress import TerminalProgress
    from bot.reports.reader import reading
    from bot.store import orgs
    from bot.store.repos import update_repo
    from bot.sync.removal import finish_removals
    from bot.sync.run import sources_lock

    owners = {forge: name for forge, name in (("github", org), ("gitlab", group)) if name}
    if not (names or owners):
        raise UsageError("Name a repository to remove, or give --org or --group.")
    with opened(db, config) as (store, settings):
        with store.writing(), reading(store, settings) as reader:
            chosen = {repo.id: repo for name in names or () for repo in _matching(reader, name)}
            for forge, owner in owners.items():
                if not orgs.remove_org(store, owner, forge):
                    raise ContribotError(
                        f"{owner} is not followed: `contribot repos` lists what is."
                    )
            for repo_id in chosen:
                update_repo(store, repo_id, removed=True)
        for owner in owners.values():
            tell(f"New repositories of {owner} are no longer picked up.")
        for repo in chosen.values():
            tell(f"Removed {repo.name}. Its tags return if you sync {repo.source} again.")
        with closing(TerminalProgress()) as progress, sources_lock(store, progress):
            finish_removals(store, settings, progress)


def _matching(reader: "Reader", name: str) -> list["Repo"]:
    found = [r for r in reader.repos.values() if fnmatchcase(r.name.lower(), name.lower())]
    return found or [reader.repo_named(name)]
