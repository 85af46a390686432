"""Render a profile as terminal text, Markdown or one HTML page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from bot.reports.activity import Bar, in_bars
from bot.reports.profile.build import Profile
from bot.reports.reader import Reader
from bot.reports.render.templating import rendered_pieces

_TEMPLATES = {"markdown": "profile.md.j2", "html": "profile.html.j2"}
_MAX_BRIEF_BARS = 12
_MAX_STEM_LENGTH = 80
_COLOURS = {"bold": "1", "dim": "2", "feature": "34", "bug": "33", "upkeep": "2"}
# The shades tell the kinds apart where there is no colour.
_SHADES = {"feature": "█", "bug": "▒", "upkeep": "░"}


@dataclass(frozen=True)
class Console:
    """The wrapping, colours and bars that the text template uses."""

    width: int = 100
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self.colour and text else text

    def heading(self, text: str) -> str:
        rule = "─" * (self.width - len(text) - 1)
        return f"{self.paint(text, 'bold')} {self.paint(rule, 'dim')}"

    def wrap(self, text: str, first: str = "", indent: int = 0, style: str = "") -> str:
        """Wrap the text with a hanging `indent`, and put `first` at the start of the first line."""
        from rich.cells import cell_len, chop_cells

        room = max(self.width - indent, 20)
        lines, used = [""], 0
        for whole in text.split():
            # Scripts without spaces make long words of wide characters.
            for word in chop_cells(whole, room) if 2 * len(whole) > room else (whole,):
                width = len(word) if word.isascii() and word.isprintable() else cell_len(word)
                if lines[-1] and used + 1 + width > room:
                    lines.append("")
                used = used + 1 + width if lines[-1] else width
                lines[-1] += f" {word}" if lines[-1] else word
        painted = (self.paint(line, style) if style else line for line in lines)
        return first + " " * (indent - cell_len(first)) + f"\n{' ' * indent}".join(painted)

    def shade(self, kind: str, cells: int = 1) -> str:
        return self.paint(_SHADES[kind] * cells, kind)

    def bar(self, bar: Bar, bars: Sequence[Bar]) -> str:
        """Draw one bar. Each kind that has an item gets at least one cell."""
        scale = min((self.width - 24) / max(1, *(each.items for each in bars)), 2)
        counts = {"feature": bar.features, "bug": bar.bugs, "upkeep": bar.upkeep}
        return "".join(
            self.shade(kind, max(round(n * scale), 1)) for kind, n in counts.items() if n
        )


def render_profile(reader: Reader, profile: Profile, form: Literal["markdown", "html"]) -> str:
    return "".join(page_pieces(reader, profile, form))


def page_pieces(
    reader: Reader, profile: Profile, form: Literal["markdown", "html"]
) -> Iterator[str]:
    years = groupby(profile.months, lambda month: month.month[:4])
    return _render(
        reader,
        _TEMPLATES[form],
        profile,
        years={year: list(months) for year, months in years},
        totals_by_month={month.month: month.totals for month in profile.months},
    )


def text_pieces(reader: Reader, profile: Profile, console: Console, *, full: bool) -> Iterator[str]:
    """Yield the profile as terminal text. Unless `full`, it is cut to about a screen or two."""
    max_bars = max(len(profile.activity), _MAX_BRIEF_BARS) if full else _MAX_BRIEF_BARS
    unit, bars = in_bars(profile.activity, max_bars)
    return _render(
        reader, "profile.txt.j2", profile, console=console, full=full, unit=unit, bars=bars
    )


def file_stem(profile: Profile) -> str:
    """Return a file name without its extension, such as `ada-lovelace-q2-2025`."""
    from anyascii import anyascii

    words = anyascii(
        f"{profile.name[: _MAX_STEM_LENGTH // 2]} {profile.repo or ''} {profile.period}"
    )
    return "-".join(re.findall("[a-z0-9]+", words.lower()))[:_MAX_STEM_LENGTH]


def _render(reader: Reader, template: str, profile: Profile, **more: object) -> Iterator[str]:
    return rendered_pieces(
        reader.settings,
        template,
        profile=profile,
        featured=[
            *profile.highlights,
            *(item for item in profile.noted if not item.highlight),
        ],
        today=reader.today,
        timezone=reader.settings.timezone,
        **more,
    )
