"""The lines of a digest's lists in Slack, and how many of each fit the channel's message."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from bot.core.english import count_of, shorten, some_of
from bot.periods import day_label
from bot.reports.digest.changes import SecurityFix
from bot.reports.digest.models import Digest
from bot.reports.digest.projects import DigestProject
from bot.reports.items.work_items import Item
from bot.reports.releases.listing import Release, by_importance
from bot.slack.runtime.blocks import Block, escape, link, section

ListName = Literal["releases", "breaking", "security", "projects", "changes"]
# Returns a button with this label that shows a whole list.
ListButton = Callable[[str, ListName], Block]

# The lines of all lists together, so that the message fits one screen.
MAX_LINES = 12
_MAX_PROJECTS = 4
_MAX_RELEASES_PER_LINE = 4
_MAX_AUTHORS, _MAX_ADVISORIES = 2, 2
_MAX_TITLE_LENGTH, _MAX_NAME_LENGTH, _MAX_NOTE_LENGTH = 80, 60, 200


def news_blocks(digest: Digest, list_button: ListButton) -> list[Block]:
    """Return a block for each list that has entries, with a button where it leaves some out."""

    def item_lines(items: Sequence[Item]) -> list[str]:
        return [item_line(digest, item) for item in items[:MAX_LINES]]

    projects = [project_line(each) for each in digest.projects[:_MAX_PROJECTS]]
    lists: list[tuple[str, ListName, list[str], int]] = [
        ("🏷️ *Released*", "releases", _release_lines(digest), len(digest.releases)),
        ("💥 *Breaking changes*", "breaking", item_lines(digest.breaking), len(digest.breaking)),
        ("🔒 *Security fixes*", "security", item_lines(digest.security), len(digest.security)),
        ("★ *Highlights*", "changes", item_lines(digest.highlights), 0),
        ("🧭 *Projects*", "projects", projects, len(digest.projects) + digest.more_projects),
        ("🚀 *Notable changes*", "changes", item_lines(digest.changes), 0),
    ]
    blocks = []
    room = _share_out([len(lines) for _, _, lines, _ in lists])
    for (title, name, lines, total), shown in zip(lists, room, strict=True):
        # The list of projects also has their items, and that of releases their dates.
        has_more = total > shown or (total and name in ("projects", "releases"))
        button = list_button(f"All {total:,}" if total > 1 else "More", name) if has_more else None
        if shown:
            blocks.append(section("\n".join([title, *lines[:shown]]), button))
    return blocks


def item_line(digest: Digest, item: Item) -> str:
    title = shorten(digest.headline(item), _MAX_TITLE_LENGTH)
    facts = [link(digest.reference(item), item.url)]
    facts += [link(item.ticket, item.ticket_url)] if item.ticket_url else []
    if isinstance(item, SecurityFix):
        unsaid = [each for each in item.advisories if each not in title]
        facts += [some_of(unsaid, _MAX_ADVISORIES)]
    facts += [escape(shorten(digest.shipped_in(item), _MAX_NAME_LENGTH)), item.ai_mark]
    authors = f" — {names(item.authors, _MAX_AUTHORS)}" if item.authors else ""
    note = f"\n>{escape(shorten(item.note, _MAX_NOTE_LENGTH))}" if item.note else ""
    star = "★ " if item.highlight else ""
    return f"• {star}{escape(title)} ({', '.join(filter(None, facts))}){authors}{note}"


def project_line(project: DigestProject) -> str:
    name = link(shorten(project.name, _MAX_TITLE_LENGTH), project.url)
    people = f" — {names(project.people, _MAX_AUTHORS)}" if project.people else ""
    outcome = f"\n>{escape(shorten(project.outcome, _MAX_NOTE_LENGTH))}" if project.outcome else ""
    size = count_of(project.items, "item")
    return f"• *{project.state.capitalize()}:* {name} ({size}){people}{outcome}"


def release_line(digest: Digest, release: Release) -> str:
    repo = f"{name_text(release.repo)} " if digest.spans_repos else ""
    others = f", with {names(release.tags[1:], 10)}" if release.tags[1:] else ""
    return f"• {repo}{_release_link(release)} on {day_label(release.date)}{others}"


def names(found: Sequence[str], most: int) -> str:
    return some_of([name_text(name) for name in found], most)


def name_text(name: str) -> str:
    return escape(shorten(name, _MAX_NAME_LENGTH))


def _release_lines(digest: Digest) -> list[str]:
    """Return a line for each repository, with its most important releases."""
    by_repo = defaultdict(list)
    for release in by_importance(digest.releases):
        by_repo[release.repo].append(_release_link(release) + release.remarks)
    return [
        f"• {f'*{name_text(repo)}* ' if digest.spans_repos else ''}"
        + some_of(links, _MAX_RELEASES_PER_LINE)
        for repo, links in by_repo.items()
    ]


def _release_link(release: Release) -> str:
    return link(shorten(release.name, _MAX_NAME_LENGTH), release.url)


def _share_out(wanted: Sequence[int]) -> list[int]:
    """Give each list one line in turn, the first lists first, until the room is used."""
    turns = sorted((turn, n) for n, count in enumerate(wanted) for turn in range(count))
    return [sum(each == n for _, each in turns[:MAX_LINES]) for n in range(len(wanted))]
