"""`contribot summary`: keep or edit a person's summary, or turn the model's text off for them."""

from typing import Annotated

import typer

from bot.cli.common import Config, Db, InRepo, Since, Until, opened, terminal_actor
from bot.core.errors import ContribotError

Name = Annotated[str, typer.Argument(help="A name, part of one, an address or a login.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Choose who writes a person's summary.", no_args_is_help=True)
    for command in (keep, on, off):
        group.command()(command)
    app.add_typer(group, name="summary")


def keep(
    name: Name,
    text: Annotated[str | None, typer.Option(help="An edited text, to keep in its place.")] = None,
    since: Since = None,
    until: Until = None,
    repo: InRepo = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Keep the summary that the language model wrote, so that it no longer changes."""
    from bot.actions.corrections.summary_edits import keep_summary
    from bot.periods import period_between
    from bot.reports.profile.scopes import person_scope
    from bot.reports.profile.summary_draft import summary_draft, summary_sources
    from bot.reports.reader import reading

    period = period_between(since, until)
    with opened(db, config) as (store, settings):
        with reading(store, settings) as reader:
            person = reader.person_named(name)
            scope = person_scope(reader, person, period, repo)
            draft, sources = summary_draft(reader, scope), summary_sources(reader, scope)
        if not draft.text:
            raise ContribotError(
                f"No model has written this summary of {person.name}: run `contribot narrate` "
                "with the same name and options first."
            )
        with store.writing(), reading(store, settings) as reader:
            kept = draft.text if text is None else text
            person = reader.person_named(name)
            keep_summary(reader, person, kept, draft.shas, sources, terminal_actor())
    print(f"Kept the summary of {person.name}. `contribot summary on` hands it back to the model.")


def on(name: Name, db: Db = None, config: Config = None) -> None:
    """Let the language model write a person's profile, and drop any kept summary."""
    print(f"The language model, if one is set, writes for {_switch(name, db, config, is_on=True)}.")


def off(name: Name, db: Db = None, config: Config = None) -> None:
    """Use only the templates for a person's profile, and drop any kept summary."""
    print(f"Only the templates write for {_switch(name, db, config, is_on=False)}.")


def _switch(name: str, db: Db, config: Config, *, is_on: bool) -> str:
    from bot.actions.corrections.summary_edits import use_model
    from bot.reports.reader import reading

    with (
        opened(db, config) as (store, settings),
        store.writing(),
        reading(store, settings) as reader,
    ):
        person = reader.person_named(name)
        use_model(reader, person, terminal_actor(), is_on=is_on)
    return person.name
