"""The form in which a person edits their summary, keeps it, or turns the model's text off."""

from collections.abc import Callable

from bot.actions.corrections.achievements import actor_on_person
from bot.actions.corrections.summary_edits import MAX_LENGTH, keep_summary, use_model
from bot.reports.profile.summary_draft import summary_draft, summary_sources
from bot.slack.items.details_modal import ModalState, from_opener
from bot.slack.items.tagging import after_saving
from bot.slack.profile.base import ProfileScreen
from bot.slack.projects.forms import entered, initial_text, open_when_built, profile_screen
from bot.slack.runtime.blocks import Block, input_block, modal, option, text_input
from bot.slack.runtime.request import Request

FORM = "edit_summary"
_TITLE = "Edit the summary"
_CHOICES = {
    "keep": "Keep the text below",
    "model": "Let the language model write",
    "off": "Use no model-written text on this profile",
}
_HINT = (
    "Editing it keeps it. It then shows as written by you, wherever all the work that it cites may "
    "be seen."
)


def open_form(request: Request) -> None:
    screen = profile_screen(request, request.value)
    open_when_built(request, _TITLE, lambda: _view(request, screen))


def _view(request: Request, screen: ProfileScreen) -> Block:
    with request.reading() as reader:
        draft = summary_draft(reader, screen.scope(reader))
    options = {key: option(label, key) for key, label in _CHOICES.items()}
    if not draft.text:
        del options["keep"]
    current = "keep" if draft.is_kept else "off" if draft.is_model_off else "model"
    menu = {
        "type": "static_select",
        "options": list(options.values()),
        "initial_option": options[current],
    }
    blocks = [input_block("choice", "Who writes it", menu)]
    if draft.text:
        field = text_input(draft.text[:MAX_LENGTH], MAX_LENGTH) | {"multiline": True}
        blocks.append(input_block("text", "Summary", field, _HINT, optional=True))
    state = ModalState(ref=",".join(draft.shas), screen=screen.encode(), origin=request.origin)
    return modal(_TITLE, blocks, form=FORM, state=state.model_dump_json())


def save(request: Request) -> Callable[[], None]:
    state, member = ModalState.of(request), request.member
    screen = profile_screen(request, state.screen)
    choice, text = entered(request, "choice"), entered(request, "text")
    is_edited = bool(text) and text != initial_text(request, "text")
    with from_opener(request, state), request.store.writing(), request.reading() as reader:
        person = reader.person_by_key(screen.who)
        actor = actor_on_person(reader, member, person)
        if choice == "keep" or (choice == "model" and is_edited):
            sources = summary_sources(reader, screen.scope(reader))
            keep_summary(reader, person, text, state.ref.split(","), sources, actor)
        else:
            use_model(reader, person, actor, is_on=choice == "model")

    def show_result() -> None:
        request.origin = state.origin
        with after_saving(request):
            request.redraw(screen)

    return show_result
