"""The arguments by which `contribot project` chooses a profile, and a project in it."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from bot.core.errors import ContribotError, UsageError

if TYPE_CHECKING:
    from bot.reports.profile.scopes import Scope
    from bot.reports.projects.found import FoundProject
    from bot.reports.reader import Reader

InProject = Annotated[str, typer.Argument(help="The SHA of a commit in the project, or its start.")]
OfPerson = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="As in this person's profile [default: the author's]."),
]
OfTeam = Annotated[str | None, typer.Option(metavar="NAME", help="As in this team's profile.")]
OfRepo = Annotated[
    str | None, typer.Option(metavar="NAME", help="As in this repository's profile.")
]


class ProfileChoice(NamedTuple):
    """The options that choose a profile, since each profile groups its own items."""

    person: str | None
    team: str | None
    repo: str | None
    since: str | None
    until: str | None

    def scope(self, reader: "Reader", commit: str | None = None) -> "Scope":
        from bot.actions.corrections.tags import find_commit
        from bot.periods import period_between
        from bot.reports.profile.scopes import person_scope, repo_scope, team_scope
        from bot.reports.projects.lookup import scope_of_author

        period = period_between(self.since, self.until)
        if self.person and self.team:
            raise UsageError("A profile is a person's or a team's: give one of them, not both.")
        if self.person:
            return person_scope(reader, reader.person_named(self.person), period, self.repo)
        if self.team:
            return team_scope(reader, self.team, period, self.repo)
        if self.repo:
            return repo_scope(reader, self.repo, period)
        if commit is None:
            raise UsageError(
                "Say whose projects: give a name from `contribot people`, --repo or --team."
            )
        sha, item_id = find_commit(reader.store, commit)
        return scope_of_author(reader, item_id, period, sha)

    def project(self, reader: "Reader", commit: str) -> "FoundProject":
        return project_holding(reader, self.scope(reader, commit), commit)


def project_holding(reader: "Reader", scope: "Scope", commit: str) -> "FoundProject":
    from bot.actions.corrections.tags import item_of_commit

    found = scope.sorted_work(reader).project_holding(item_of_commit(reader.store, commit))
    if found is None:
        raise ContribotError(
            f"{commit} is in no project of {scope.name} ({scope.period.label}): `contribot project "
            "list` gives a commit of each, and `contribot project start` makes a new one."
        )
    return found
