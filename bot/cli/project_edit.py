"""The commands of `contribot project` that correct a project."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import Config, Db, Since, Until, opened, tell, terminal_actor
from bot.cli.project_choice import InProject, OfPerson, OfRepo, OfTeam, ProfileChoice
from bot.core.english import shorten

if TYPE_CHECKING:
    from bot.actions.corrections.project_edits import ProjectText
    from bot.reports.reader import Reader

InItem = Annotated[str, typer.Argument(help="The SHA of a commit of the item, or its start.")]
Line = Annotated[str, typer.Argument(help='One line. "" removes it.')]


def add_edit_commands(group: typer.Typer) -> None:
    for command in (rename, outcome, add, remove, join, start):
        group.command()(command)


def rename(
    commit: InProject,
    text: Line,
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Give a project another name."""
    _set_text(db, config, ProfileChoice(person, team, repo, since, until), commit, "name", text)


def outcome(
    commit: InProject,
    text: Line,
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Say in one line what came of a project."""
    _set_text(db, config, ProfileChoice(person, team, repo, since, until), commit, "outcome", text)


def add(
    commit: InProject,
    item: InItem,
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Move an item into a project."""
    from bot.actions.corrections.project_edits import add_to_project
    from bot.actions.corrections.tags import item_of_commit

    def decide(reader: "Reader") -> tuple[str, int]:
        found = ProfileChoice(person, team, repo, since, until).project(reader, commit)
        item_id = item_of_commit(reader.store, item)
        return found.name.text, add_to_project(
            reader.store, item_id, found.item_ids, terminal_actor()
        )

    _decide(db, config, decide)


def remove(
    item: InItem,
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Move an item out of its project."""
    from bot.actions.corrections.project_edits import remove_from_project
    from bot.actions.corrections.tags import item_of_commit

    def decide(reader: "Reader") -> tuple[str, int]:
        found = ProfileChoice(person, team, repo, since, until).project(reader, item)
        item_id = item_of_commit(reader.store, item)
        return found.name.text, remove_from_project(
            reader.store, item_id, found.item_ids, terminal_actor()
        )

    _decide(db, config, decide)


def join(
    commit: InProject,
    other: Annotated[str, typer.Argument(help="A commit of the other project.")],
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Make one project of two."""
    from bot.actions.corrections.project_edits import join_projects

    def decide(reader: "Reader") -> tuple[str, int]:
        profile = ProfileChoice(person, team, repo, since, until)
        one, two = profile.project(reader, commit), profile.project(reader, other)
        return one.name.text, join_projects(
            reader.store, one.item_ids, two.item_ids, terminal_actor()
        )

    _decide(db, config, decide)


def start(
    item: InItem,
    name: Annotated[str, typer.Argument(help="The new project's name.")],
    db: Db = None,
    config: Config = None,
) -> None:
    """Move an item into a new project."""
    from bot.actions.corrections.project_edits import start_project
    from bot.actions.corrections.tags import item_of_commit

    def decide(reader: "Reader") -> tuple[str, int]:
        item_id = item_of_commit(reader.store, item)
        return "", start_project(reader.store, item_id, name, terminal_actor())

    _decide(db, config, decide, name)


def _set_text(
    db: Path | None,
    config: Path | None,
    profile: ProfileChoice,
    commit: str,
    field: "ProjectText",
    text: str,
) -> None:
    from bot.actions.corrections.project_edits import set_project_text

    def decide(reader: "Reader") -> tuple[str, int]:
        found = profile.project(reader, commit)
        return found.name.text, set_project_text(
            reader.store, found.item_ids, field, text, terminal_actor()
        )

    _decide(db, config, decide, text)


def _decide(
    db: Path | None,
    config: Path | None,
    decide: Callable[["Reader"], tuple[str, int]],
    text: str = "",
) -> None:
    """Run `decide`, which returns the project's name before it and the decision's id."""
    from bot.actions.corrections.project_edits import NOT_SHOWN
    from bot.reports.items.decision_log import events_of
    from bot.reports.reader import reading
    from bot.store import decisions

    with opened(db, config) as (store, settings):
        with store.writing(), reading(store, settings) as reader:
            name, decision_id = decide(reader)
        with reading(store, settings) as reader:
            (event,) = events_of(reader, decisions.by_id(store, [decision_id]))
            if not reader.privacy.may_describe(text):
                tell(NOT_SHOWN)
    opening = f'"{shorten(name, 60)}": you' if name else "You"
    print(f"{opening} {event.deed}. `contribot undo {event.id}` takes it back.")
