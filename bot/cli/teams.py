"""`contribot teams`: list, make and remove teams."""

from typing import Annotated

import typer

from bot.cli.common import (
    AsList,
    Config,
    Db,
    ListFormat,
    opened,
    pass_to_subcommand,
    print_json,
    terminal_actor,
    terminal_reader,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The team's name.")]


def register(app: typer.Typer) -> None:
    teams = typer.Typer()
    teams.callback(invoke_without_command=True)(list_teams)
    teams.command("set")(set_team)
    teams.command("remove")(remove_team)
    app.add_typer(teams, name="teams")


def list_teams(
    context: typer.Context, output: AsList = ListFormat.text, db: Db = None, config: Config = None
) -> None:
    """List the teams, and whom or what they miss."""
    if context.invoked_subcommand:
        pass_to_subcommand(context, db, config)
        return
    from bot.reports.people.team_list import listed_team, team_names

    with terminal_reader(db, config) as reader:
        listed = [listed_team(reader, name) for name in team_names(reader)]
    if output is ListFormat.json:
        print_json(listed)
    elif not listed:
        print("No teams are set up: `contribot teams set NAME` makes one.")
    else:
        for team in listed:
            origin = " (in the settings)" if team.defined_in == "settings" else ""
            print(f"{team.name}{origin}: {team.summary}", *team.notes, sep="\n  ")


def set_team(
    name: Name,
    group: Annotated[
        list[str] | None, typer.Option(metavar="HANDLE", help="A Slack user group. Repeatable.")
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name or an address. Repeatable.")
    ] = None,
    repo: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A repository, or a pattern with *. Repeatable."),
    ] = None,
    path: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="As in .gitignore. Repeatable.")
    ] = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Make a team, or replace the one of that name."""
    from bot.actions import teams
    from bot.reports.people.team_list import listed_team
    from bot.reports.people.teams import team_named
    from bot.reports.reader import reading
    from bot.settings import Team

    team = Team(groups=group or [], people=person or [], repos=repo or [], paths=path or [])
    with opened(db, config) as (store, settings):
        if group and settings.slack_bot_token.get_secret_value():
            from bot.slack.directory_copy import DirectoryCopier

            DirectoryCopier(settings).copy_now()
        with store.writing(), reading(store, settings) as reader:
            decision_id = teams.set_team(reader, name, team, terminal_actor())
        with reading(store, settings) as reader:
            made = listed_team(reader, team_named(reader, " ".join(name.split())))
    print(f"{made.name}: {made.summary}", *made.notes, sep="\n  ")
    print(f"`contribot undo {decision_id}` takes that back.")


def remove_team(name: Name, db: Db = None, config: Config = None) -> None:
    """Remove a team that an admin made."""
    from bot.actions import teams
    from bot.reports.reader import reading

    with (
        opened(db, config) as (store, settings),
        store.writing(),
        reading(store, settings) as reader,
    ):
        decision_id = teams.remove_team(reader, name, terminal_actor())
    print(f"Removed the team. `contribot undo {decision_id}` brings it back.")
