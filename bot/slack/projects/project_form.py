"""A project's Edit and Undo buttons."""

from collections.abc import Callable
from itertools import islice

from bot.actions.corrections.project_edits import (
    MAX_LENGTHS,
    NOT_SHOWN,
    actor_on_projects,
    add_to_project,
    join_projects,
    set_project_text,
)
from bot.actions.corrections.undo import undo
from bot.reports.items.work_items import item_id_of
from bot.reports.projects.history import items_of_decision
from bot.reports.projects.lookup import (
    authored_by,
    items_to_add,
    require_project,
)
from bot.slack.items.details_modal import ModalState
from bot.slack.items.tagging import after_saving
from bot.slack.profile.projects import ProjectScreen
from bot.slack.projects.forms import (
    chosen,
    entered,
    initial_text,
    open_when_built,
    optional_menu,
    profile_screen,
    project_options,
)
from bot.slack.runtime.blocks import MENU_OPTIONS, Block, input_block, modal, option, text_input
from bot.slack.runtime.request import Request

FORM = "edit_project"
_TITLE = "Edit project"
_MAX_ADDED = 20


def open_form(request: Request) -> None:
    screen = request.screens.decode(request.value)
    assert isinstance(screen, ProjectScreen)
    open_when_built(request, _TITLE, lambda: _view(request, screen))


def _view(request: Request, screen: ProjectScreen) -> Block:
    member = request.member
    with request.reading() as reader:
        scope = screen.scope(reader)
        found, work = require_project(reader, scope, screen.ref), scope.sorted_work(reader)
        name = text_input(found.name.text, MAX_LENGTHS["name"])
        outcome = text_input(found.outcome, MAX_LENGTHS["outcome"])
        blocks = [
            input_block(
                "name", "Name", name, "Leave it empty to restore the name found.", optional=True
            ),
            input_block("outcome", "What came of it", outcome, optional=True),
        ]
        if addable := items_to_add(reader, member, work, found, MENU_OPTIONS):
            options = [option(title, ref) for title, ref in addable]
            hint = "These are in no project. Any item can be moved in or out from its Details."
            menu = optional_menu("Choose items", options, _MAX_ADDED)
            blocks.append(input_block("add", "Move in", menu, hint, optional=True))
        others = (each for each in authored_by(reader, member, work.projects) if each is not found)
        if options := project_options(islice(others, MENU_OPTIONS)):
            menu = optional_menu("Choose a project", options, 1)
            blocks.append(input_block("join", "Join with", menu, optional=True))
    state = ModalState(ref=screen.ref, screen=screen.encode(), origin=request.origin)
    return modal(_TITLE, blocks, form=FORM, state=state.model_dump_json())


def save(request: Request) -> Callable[[], None]:
    """Return the step that records the form, since that may outlast the acknowledgement."""
    state, member = ModalState.of(request), request.member
    screen = profile_screen(request, state.screen)
    # Only what this member changed, so that nobody's edit since is overwritten.
    texts = {
        field: entered(request, field)
        for field in MAX_LENGTHS
        if entered(request, field) != initial_text(request, field)
    }

    def record() -> None:
        request.origin = state.origin
        with request.store.writing(), request.reading() as reader:
            scope = screen.scope(reader)
            found = require_project(reader, scope, state.ref)
            # The form offers the ticket's title for editing.
            own, ticket = found.item_ids, found.ticket.key if found.ticket else ""
            project = set(own)
            for ref in chosen(request, "join"):
                other = require_project(reader, scope, ref).item_ids
                join_projects(
                    request.store, own, other, actor_on_projects(reader, member, own, other)
                )
                project |= other
            for item_id in (item_id_of(reader, ref) for ref in chosen(request, "add")):
                if item_id not in project:
                    actor = actor_on_projects(reader, member, own, [item_id])
                    add_to_project(request.store, item_id, project, actor)
                    project.add(item_id)
            for field, text in texts.items():
                actor = actor_on_projects(reader, member, own)
                set_project_text(request.store, project, field, text, actor, ticket)
            is_shown = all(map(reader.privacy.may_describe, texts.values()))
        with after_saving(request):
            request.redraw(screen)
        if not is_shown:
            request.tell(NOT_SHOWN)

    return record


def undo_edit(request: Request) -> None:
    decision_id, _, encoded = request.value.partition(" ")
    member = request.member
    with request.store.writing(), request.reading() as reader:
        actor = actor_on_projects(reader, member, items_of_decision(reader, int(decision_id)))
        undo(request.store, request.settings, int(decision_id), actor)
    with after_saving(request):
        request.redraw(request.screens.decode(encoded))
