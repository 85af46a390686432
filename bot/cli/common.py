"""What every command shares: options, settings, the database and printing.

A command imports the rest of the product inside its function, so that `--help` stays quick.
"""

import getpass
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.core.decisions import Actor

if TYPE_CHECKING:
    from pydantic import BaseModel

    from bot.reports.reader import Reader
    from bot.settings import Settings
    from bot.store import Store


class ListFormat(StrEnum):
    text = "text"
    json = "json"


class PageFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    html = "html"


Db = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="The database [default: contribot.db].")
]
Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The settings [default: contribot.toml]."),
]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="From this month or day: 2025-03 or 2025-03-09.")
]
Until = Annotated[
    str | None, typer.Option(metavar="DATE", help="Up to this month or day, inclusive.")
]
InRepo = Annotated[str | None, typer.Option("--repo", metavar="NAME", help="One repository only.")]
AsList = Annotated[ListFormat, typer.Option("--format", help="How to print it.")]
AsPage = Annotated[PageFormat, typer.Option("--format", help="How to print it.")]


def settings_from(db: Path | None, config: Path | None) -> "Settings":
    from bot.settings.loading import load_settings

    return load_settings(config, db=db)


@contextmanager
def opened(db: Path | None, config: Path | None) -> Iterator[tuple["Store", "Settings"]]:
    """Yield the open database and the settings, for a command that writes."""
    from bot.store import open_store

    settings = settings_from(db, config)
    with open_store(settings.db) as store:
        yield store, settings


@contextmanager
def terminal_reader(db: Path | None, config: Path | None) -> Iterator["Reader"]:
    """Yield a reader for the terminal's audience, for a command that only reads."""
    from bot.reports.reader import reading

    with opened(db, config) as (store, settings), reading(store, settings) as reader:
        yield reader


def pass_to_subcommand(context: typer.Context, db: Path | None, config: Path | None) -> None:
    """Make the options that were given before a subcommand its defaults."""
    given = {name: path for name, path in (("db", db), ("config", config)) if path}
    context.default_map = {context.invoked_subcommand or "": given}


def terminal_actor() -> Actor:
    try:
        login = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        login = "terminal"
    return Actor(login, "terminal", login)


def print_json(value: "BaseModel | Sequence[BaseModel]") -> None:
    data = (
        [each.model_dump(mode="json") for each in value]
        if isinstance(value, Sequence)
        else value.model_dump(mode="json")
    )
    print(json.dumps(data, indent=2, ensure_ascii=False))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print plain columns, which `grep` and `less` can work with. The last is not padded."""
    from rich.cells import cell_len

    lines = [headings, *rows]
    widths = [max(cell_len(line[n]) for line in lines) for n in range(len(headings) - 1)]
    for *cells, last in lines:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(cells, widths, strict=True))
        print("  ".join([*padded, last]).rstrip())


def tell(sentence: str) -> None:
    """Print progress, a notice or an error on stderr, leaving stdout to the result."""
    print(sentence, file=sys.stderr)
