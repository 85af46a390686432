"""The pages of a digest's whole lists, and the menu of its releases."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.core.english import shorten
from bot.reports.digest.build import DigestWriter
from bot.reports.digest.changes import other_subjects
from bot.reports.digest.models import Digest
from bot.reports.releases.listing import by_importance
from bot.slack.digest.news import ListName, item_line, project_line, release_line
from bot.slack.runtime.blocks import MENU_OPTIONS, Block, escape, option
from bot.slack.runtime.paging import page_start
from bot.slack.runtime.screens import Screen, picker

LIST_TITLES: dict[ListName, str] = {
    "releases": "releases",
    "breaking": "breaking changes",
    "security": "security fixes",
    "projects": "projects",
    "changes": "all changes",
}
_LINES_PER_PAGE, _PROJECTS_PER_PAGE = 40, 10
# For the subjects of an item's other commits: on one page, and for one item.
_MAX_SUBJECT_CHARACTERS, _MAX_SUBJECTS, _MAX_SUBJECT_LENGTH = 3_000, 12, 70
# Slack's limits on a menu: the screen in its action id, and an option's value.
_MAX_SCREEN_LENGTH, _MAX_VALUE_LENGTH = 229, 150


class ListPage(NamedTuple):
    lines: list[str]
    start: int
    size: int
    total: int


def list_page(writer: DigestWriter, digest: Digest, name: ListName, page: int) -> ListPage:
    size = _PROJECTS_PER_PAGE if name == "projects" else _LINES_PER_PAGE
    total = {
        "releases": len(digest.releases),
        "breaking": len(digest.breaking),
        "security": len(digest.security),
        "projects": len(digest.projects) + digest.more_projects,
        "changes": writer.change_count,
    }[name]
    start = page_start(page * size, total)
    return ListPage(_lines(writer, digest, name, slice(start, start + size)), start, size, total)


def release_menu(digest: Digest, screen: Screen) -> list[Block]:
    """Return a menu, if there are releases, that sets the screen's `release` to `TAG REPO`."""
    options = [
        option(f"{tag} of {each.repo}" if digest.spans_repos else tag, value)
        for each in by_importance(digest.releases)
        for tag in each.tags
        if len(value := f"{tag} {each.repo}") <= _MAX_VALUE_LENGTH
    ]
    if not options or digest.reporting_period.release or len(screen.encode()) > _MAX_SCREEN_LENGTH:
        return []
    return [picker("What a release brought", screen, "release", options=options[:MENU_OPTIONS])]


def _lines(writer: DigestWriter, digest: Digest, name: ListName, shown: slice) -> list[str]:
    match name:
        case "releases":
            return [release_line(digest, each) for each in digest.releases[shown]]
        case "breaking":
            return [item_line(digest, each) for each in digest.breaking[shown]]
        case "security":
            return [item_line(digest, each) for each in digest.security[shown]]
        case "projects":
            return [
                line
                for project in writer.projects(shown)
                for line in (
                    project_line(project),
                    *(f"      {item_line(digest, each)}" for each in project.key_items),
                )
            ]
    return list(_change_lines(writer, digest, shown))


def _change_lines(writer: DigestWriter, digest: Digest, shown: slice) -> Iterator[str]:
    """Yield the items under their headings. While there is room, each has its other commits."""
    room = _MAX_SUBJECT_CHARACTERS
    for heading, items in writer.changes(shown):
        yield f"*{heading}*"
        for item in items:
            yield item_line(digest, item)
            subjects = [shorten(each, _MAX_SUBJECT_LENGTH) for each in other_subjects(item)]
            also = escape("; ".join(subjects[:_MAX_SUBJECTS]))
            if 0 < len(also) <= room:
                room -= len(also)
                yield f"      _Also:_ {also}"
