"""Render Jinja2 templates. A file in the `templates` setting's folder replaces a shipped one."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateError,
)

from bot.core.english import count_of, listing, percent, sentence_case, shorten, some_of
from bot.core.errors import ContribotError
from bot.core.package_files import shipped
from bot.core.text_files import read_text
from bot.periods import ReportingPeriod, month_label
from bot.reports.render import markdown, phrases
from bot.reports.render.html_chart import activity_bars, month_ticks
from bot.reports.render.template_cache import TemplateCache
from bot.settings import Settings


def render(settings: Settings, template: str, /, **context: object) -> str:
    return "".join(rendered_pieces(settings, template, **context))


def rendered_pieces(settings: Settings, template: str, /, **context: object) -> Iterator[str]:
    try:
        yield from _environment(settings.templates).get_template(template).generate(context)
    except ContribotError:
        raise
    except Exception as error:
        if settings.templates is None:
            raise
        # Jinja2 gives each template a frame in the traceback, under its file's name.
        frames = reversed(traceback.extract_tb(error.__traceback__))
        locations = (f"{f.filename}, line {f.lineno}" for f in frames if f.filename.endswith(".j2"))
        raise ContribotError(
            f"A template failed ({next(locations, template)}: {error}): correct or remove your "
            f"version in {settings.templates}."
        ) from None


def compile_narratives(settings: Settings) -> None:
    """Compile the narrative templates, so that the first answer does not wait for that.

    Errors are ignored here: the answer that needs a faulty template reports it.
    """
    with suppress(ContribotError, TemplateError, ValueError, OSError):
        environment = _environment(settings.templates)
        for path in shipped("templates").glob("narratives/*.j2"):
            environment.get_template(f"narratives/{path.name}")


class _OverrideLoader(FileSystemLoader):
    """Reads a team's templates as every other file that people edit is read."""

    def __init__(self, folder: Path) -> None:
        # Jinja2 only finds the file. Its own reading must not fail, and Latin-1 takes any bytes.
        super().__init__(folder, encoding="latin-1")

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        _, path, is_current = super().get_source(environment, template)
        return read_text(Path(path)), path, is_current


@cache
def _environment(overrides: Path | None) -> Environment:
    if overrides and not overrides.is_dir():
        raise ContribotError(f"{overrides} is not a folder: correct the `templates` setting.")
    own = [_OverrideLoader(overrides)] if overrides else []
    builtin = FileSystemLoader(shipped("templates"))
    environment = Environment(
        # An override can extend the file that it replaces, as "shipped/profile.html.j2".
        loader=ChoiceLoader([*own, builtin, PrefixLoader({"shipped": builtin})]),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        bytecode_cache=None if overrides else TemplateCache(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        count_of=count_of,
        listing=listing,
        month_label=month_label,
        period_title=lambda key: ReportingPeriod.from_key(key).title,
        percent=percent,
        shorten=shorten,
        number="{:,}".format,
        md=markdown.escape,
        md_link=markdown.link,
        md_prose=markdown.prose,
        web_address=markdown.web_address,
        activity_bars=activity_bars,
        coverage=phrases.coverage,
        head_count=phrases.head_count,
        month_ticks=month_ticks,
        sentence_case=sentence_case,
        month_span=phrases.month_span,
        review_count=phrases.review_count,
        small_print=phrases.small_print,
        some_of=some_of,
        tally=phrases.tally,
        ties=phrases.shared_work_counts,
    )
    return environment
