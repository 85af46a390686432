"""Name a project, say what came of it, move items in and out, and join two.

A project is given as the ids of the items that its editor sees in it. Find them and decide in one
`store.writing()`.
"""

from collections.abc import Collection
from typing import Literal

from bot.actions.corrections.item_edits import checked_line
from bot.core.decisions import Actor, CommitMark, ProjectEdit, Role
from bot.core.errors import ContribotError
from bot.core.records import Member
from bot.reports.privacy import PrivacyFilter
from bot.reports.projects.found import MAX_NAME_LENGTH
from bot.reports.projects.lookup import is_author_of_any
from bot.reports.reader import Reader
from bot.store import Store, decisions, items, projects, tickets

ProjectText = Literal["name", "outcome"]

MAX_LENGTHS: dict[ProjectText, int] = {"name": MAX_NAME_LENGTH, "outcome": 300}
NOT_SHOWN = (
    "Saved, but a text that names a hidden person or repeats a withheld title is not shown: "
    "reword it."
)
_ACTIONS: dict[ProjectText, ProjectEdit] = {"name": "name_project", "outcome": "project_outcome"}


def actor_on_projects(reader: Reader, member: Member, *edited: Collection[int]) -> Actor:
    """Return the member as an actor, who is an author if they have an item in each project."""
    role: Role = "admin" if member.is_admin else "member"
    if not member.is_admin and all(is_author_of_any(reader, member, each) for each in edited):
        role = "author"
    return Actor(member.id, role, member.name, member.email)


def set_project_text(
    store: Store,
    project: Collection[int],
    field: ProjectText,
    text: str,
    actor: Actor,
    ticket: str = "",
) -> int:
    """Record a project's name or outcome. Empty text removes it.

    `ticket` is the key of a ticket whose title the text may repeat.
    """
    line = checked_line(text, f"A project's {field}", MAX_LENGTHS[field])
    _require_editor(actor, "Only a project's authors and admins may change it")
    _require_eligible(store, project)
    return _record_text(store, _ACTIONS[field], line, project, actor, ticket)


def start_project(store: Store, item_id: int, name: str, actor: Actor) -> int:
    """Move an item into a new project with this name."""
    if not (line := checked_line(name, "A project's name", MAX_LENGTHS["name"])):
        raise ContribotError("A new project needs a name: give it one.")
    _require_editor(actor, "Only an item's authors and admins may start a project with it")
    _require_eligible(store, [item_id])
    return _record_text(store, "start_project", line, [item_id], actor)


def add_to_project(store: Store, item_id: int, project: Collection[int], actor: Actor) -> int:
    """Move an item into a project. Pass the actor with the lesser of their roles on the two."""
    _require_editor(actor, "Only an admin, or an author of both, may move an item into a project")
    if item_id in project:
        raise ContribotError("That item is in that project already: choose another.")
    _require_eligible(store, [item_id, *project])
    return _record_move(store, "add_to_project", [item_id], project, actor)


def remove_from_project(store: Store, item_id: int, project: Collection[int], actor: Actor) -> int:
    """Move an item out of its project. It then stays out of all, until it is moved into one."""
    _require_editor(actor, "Only a project's authors and admins may change it")
    return _record_move(store, "remove_from_project", [item_id], set(project) - {item_id}, actor)


def join_projects(
    store: Store, project: Collection[int], other: Collection[int], actor: Actor
) -> int:
    """Make one project of two. Pass the actor with the lesser of their roles on the two."""
    _require_editor(actor, "Only an admin, or an author of both, may join two projects")
    if not set(project).isdisjoint(other):
        raise ContribotError("Those are one project already: choose another.")
    return _record_move(store, "join_projects", other, project, actor)


def _record_text(
    store: Store,
    action: ProjectEdit,
    text: str,
    project: Collection[int],
    actor: Actor,
    ticket: str = "",
) -> int:
    with store.writing():
        decision_id = decisions.record(store, action, text, actor, commits=_marks(store, project))
        projects.record_text_repos(store, decision_id, tickets.repos_of_tickets(store, [ticket]))
    return decision_id


def _record_move(
    store: Store,
    action: ProjectEdit,
    moved: Collection[int],
    project: Collection[int],
    actor: Actor,
) -> int:
    first = _marks(store, moved)
    marks = first + _marks(store, project)
    return decisions.record(store, action, str(len(first)), actor, commits=marks)


def _marks(store: Store, item_ids: Collection[int]) -> list[CommitMark]:
    held = items.commits_of_items(store, sorted(item_ids))
    return [commit.mark for commits in held.values() for commit in commits]


def _require_eligible(store: Store, item_ids: Collection[int]) -> None:
    privacy = PrivacyFilter(store)
    for row in items.items_by_id(store, item_ids).values():
        if row.fate == "reverted":
            raise ContribotError("A reverted item is in no project: give it a note instead.")
        if privacy.is_withheld(row.id) or not privacy.may_describe(row.title):
            raise ContribotError(
                "An item that is withheld, or whose title names hidden or withheld work, is in no "
                "project: stop withholding it, or retitle it."
            )


def _require_editor(actor: Actor, rule: str) -> None:
    if actor.role == "member":
        raise ContribotError(f"{rule}: ask one of them.")
