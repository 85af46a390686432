"""`contribot project`: list a profile's projects, or show one."""

from typing import Annotated

import typer

from bot.cli.common import (
    AsList,
    Config,
    Db,
    ListFormat,
    Since,
    Until,
    print_json,
    print_table,
    tell,
    terminal_reader,
)
from bot.cli.project_choice import (
    InProject,
    OfPerson,
    OfRepo,
    OfTeam,
    ProfileChoice,
    project_holding,
)
from bot.cli.project_edit import add_edit_commands


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="List a profile's projects, or correct one.", no_args_is_help=True)
    group.command("list")(list_projects)
    group.command()(show)
    add_edit_commands(group)
    app.add_typer(group, name="project")


def list_projects(
    name: Annotated[str | None, typer.Argument(help="Whose projects.")] = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    output: AsList = ListFormat.text,
    db: Db = None,
    config: Config = None,
) -> None:
    """List the projects of a person, a team or a repository, with a commit of each."""
    from bot.reports.profile.projects import projects_of
    from bot.reports.render.phrases import month_span

    with terminal_reader(db, config) as reader:
        scope = ProfileChoice(name, team, repo, since, until).scope(reader)
        projects = projects_of(reader, scope)
        for note in scope.notes if team else ():
            tell(note)
        if output is ListFormat.json:
            print_json(projects)
        elif not projects:
            print(f"{scope.name} has no projects ({scope.period.label}).")
        else:
            rows = [
                [
                    p.commits[0][:10],
                    f"{p.items:,}",
                    month_span([p.first_month, p.last_month]),
                    p.name,
                ]
                for p in projects
            ]
            print_table(["Commit", "Items", "When", "Project"], rows)


def show(
    commit: InProject,
    person: OfPerson = None,
    team: OfTeam = None,
    repo: OfRepo = None,
    since: Since = None,
    until: Until = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Show a project's summary and items."""
    from bot.reports.items.work_items import load_items
    from bot.reports.profile.projects import project_of

    profile = ProfileChoice(person, team, repo, since, until)
    with terminal_reader(db, config) as reader:
        scope = profile.scope(reader, commit)
        found = project_holding(reader, scope, commit)
        project = project_of(reader, scope, found)
        item_ids = [item.id for item in reversed(found.group.items)]
        items = load_items(reader, item_ids, scope.work.identity_ids)
    print(project.name, project.summary, "", sep="\n")
    rows = [[item.month, item.kind, item.commits[0][:10], item.title] for item in items]
    print_table(["Month", "Kind", "Commit", "Title"], rows)
