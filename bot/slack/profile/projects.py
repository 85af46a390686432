"""A profile's projects: on its card, as a list, and one at a time."""

from collections.abc import Sequence
from typing import Self

from bot.actions.corrections.project_edits import actor_on_projects
from bot.actions.corrections.undo import may_undo
from bot.core.english import count_of, listing
from bot.reports.items.decision_log import events_of
from bot.reports.items.work_items import load_items
from bot.reports.profile.projects import name_by_model, project_notes, project_of
from bot.reports.profile.scopes import Scope
from bot.reports.projects.found import FoundProject
from bot.reports.projects.history import project_decisions
from bot.reports.projects.lookup import find_project, items_named_by
from bot.reports.projects.routine_counts import routine_counts
from bot.reports.reader import Reader
from bot.reports.render.phrases import month_span
from bot.slack.items.item_blocks import item_blocks
from bot.slack.profile.base import ProfileScreen, name_list
from bot.slack.runtime.blocks import (
    Block,
    SlackPage,
    actions,
    asking_first,
    button,
    context,
    divider,
    escape,
    link,
    prose,
    section,
)
from bot.slack.runtime.paging import page_start
from bot.slack.runtime.screens import show_button

EDIT_PROJECT, UNDO_PROJECT_EDIT = "edit_project", "undo_project_edit"

_ON_CARD, _PROJECTS_PER_PAGE, _ITEMS_PER_PAGE = 5, 8, 8
_MAX_PEOPLE, _MAX_REPOS, _MAX_CHANGES = 8, 3, 3
_REGROUPED = "These items are no longer grouped as a project in this profile."
_GONE = "That project is not available here any more."


class ProjectsScreen(ProfileScreen):
    name = "projects"
    skip: int = 0

    def first_page(self) -> Self:
        return self.model_copy(update={"skip": 0})

    def page(self, reader: Reader, scope: Scope) -> SlackPage:
        found = scope.sorted_work(reader).projects
        skip = page_start(self.skip, len(found))
        blocks = self.heading(reader, scope, "Projects")
        for each in found[skip : skip + _PROJECTS_PER_PAGE]:
            project = project_of(reader, scope, each)
            text = f"*{escape(project.name)}*\n{prose(project.narrative)}"
            blocks.append(section(text, _open_button(self, each)))
        if not found:
            blocks.append(section("No projects here: Work history lists every item."))
        blocks += self.pager(skip, _PROJECTS_PER_PAGE, len(found))
        blocks += _routine_line(reader, scope)
        blocks += [context(escape(note)) for note in project_notes(reader, scope)]
        return SlackPage(f"{scope.name}: Projects", blocks + self.footer(reader, scope))


class ProjectScreen(ProfileScreen):
    name = "project"
    # See `FoundProject.ref`. It is too long for a menu's action id, so this screen has no menus.
    ref: str
    skip: int = 0

    def page(self, reader: Reader, scope: Scope) -> SlackPage:
        blocks = self.heading(reader, scope, "Project")
        if found := find_project(reader, scope, self.ref):
            # Its buttons follow the project, whichever of its items are moved out next.
            screen = self.model_copy(update={"ref": found.ref})
            blocks += screen._project_blocks(reader, scope, found)
        else:
            named = items_named_by(reader, self.ref)
            blocks.append(section(_REGROUPED if named else _GONE))
            blocks += self._item_blocks(reader, scope, named)
        title = name_by_model(reader, scope, found) or found.name.text if found else "Project"
        return SlackPage(
            f"{scope.name}: {title}", [*blocks, divider(), actions(*self.tabs(reader, scope))]
        )

    def _project_blocks(self, reader: Reader, scope: Scope, found: FoundProject) -> list[Block]:
        project, member = project_of(reader, scope, found), reader.audience.member
        actor = actor_on_projects(reader, member, found.item_ids) if member else None
        edit = button("Edit", EDIT_PROJECT, self.encode())
        name = link(project.name, found.ticket_url if project.ticket else None)
        facts = [
            f"*People:* {name_list(project.people, _MAX_PEOPLE)}" * bool(project.people),
            f"*In:* {name_list(project.repos, _MAX_REPOS)}",
            _GROUPINGS[project.grouped_by].format(ticket=escape(project.ticket)),
        ]
        blocks = [
            section(
                f"*{name}*\n{prose(project.narrative)}",
                edit if actor and actor.role != "member" else None,
            ),
            context(" · ".join(filter(None, facts))),
        ]
        decided = project_decisions(reader, found.item_ids, _MAX_CHANGES)
        for decision, event in zip(decided, events_of(reader, decided), strict=True):
            text = f"{event.at.day} {event.at:%b %Y} · {escape(event.sentence)}"
            undo = button("Undo", UNDO_PROJECT_EDIT, f"{decision.id} {self.encode()}")
            # The next change takes this one's place, where a double click would undo it too.
            undo = asking_first(undo, "Undo this?", event.sentence)
            is_undoable = actor and may_undo(decision, actor)
            blocks.append(section(text, undo) if is_undoable else context(text))

        item_ids = [item.id for item in reversed(found.group.items)]
        skip = page_start(self.skip, len(item_ids))
        blocks.append(divider())
        blocks += self._item_blocks(reader, scope, item_ids[skip : skip + _ITEMS_PER_PAGE])
        return blocks + self.pager(skip, _ITEMS_PER_PAGE, len(item_ids))

    def _item_blocks(self, reader: Reader, scope: Scope, item_ids: Sequence[int]) -> list[Block]:
        blocks, with_repo = [], len(scope.work.commits_by_repo) > 1
        for item in load_items(reader, item_ids, scope.work.identity_ids):
            text, buttons = item_blocks(item, self, with_repo=with_repo, with_month=True)
            is_signed = scope.person is None and item.authors
            authors = [context(f"By {name_list(item.authors, 3)}")] if is_signed else []
            blocks += [text, *authors, buttons]
        return blocks


_GROUPINGS = {
    "decision": "Corrected by a person",
    "ticket": "Grouped by the ticket {ticket}",
    "similarity": "Grouped by likeness, which is a guess",
}


def leading_projects(reader: Reader, scope: Scope, card: ProfileScreen) -> list[Block]:
    """Return the card's first projects, and its line of routine work."""
    found = scope.sorted_work(reader).projects
    shown = found[:_ON_CARD]
    count = f" ({len(shown)} of {len(found):,})" if len(found) > len(shown) else ""
    blocks = [context(f"*Projects*{count}")] if shown else []
    blocks += [section(_in_brief(reader, scope, each), _open_button(card, each)) for each in shown]
    return blocks + _routine_line(reader, scope)


def _in_brief(reader: Reader, scope: Scope, found: FoundProject) -> str:
    kinds = found.kinds
    counts = (
        (kinds["feature"], "feature", "features"),
        (kinds["bug"], "fix", "fixes"),
        (kinds["upkeep"], "upkeep", "upkeep"),
    )
    facts = [month_span(found.months), *(count_of(*count) for count in counts if count[0])]
    outcome = f"\n>{escape(found.outcome)}" if found.outcome else ""
    if name := name_by_model(reader, scope, found):
        facts.append("_Model-written name_")
    return f"*{escape(name or found.name.text)}*\n{' · '.join(facts)}{outcome}"


def _open_button(origin: ProfileScreen, found: FoundProject) -> Block:
    screen = ProjectScreen.model_validate(origin.profile_fields() | {"ref": found.ref})
    return show_button("Open", screen)


def _routine_line(reader: Reader, scope: Scope) -> list[Block]:
    counts = [each.text for each in routine_counts(scope.sorted_work(reader))]
    return [context(f"*Routine work:* {listing(counts)}")] if counts else []
