"""Choose the features and fixes that a digest lists by area."""

from collections import Counter
from collections.abc import Sequence

from bot.analysis.projects.titles import read_title
from bot.core.records import Kind
from bot.reports.digest.contents import Contents
from bot.reports.digest.models import AreaItems, Highlights, as_headline
from bot.reports.items.work_items import Item
from bot.reports.work import ItemCommits, Work


def highlights_of(contents: Contents, work: Work, kind: Kind, limit: int) -> Highlights:
    """Return up to `limit` items of the kind, by area, spread over their authors."""
    item_commits = [commits for commits in work.item_commits if commits[-1].kind == kind]
    eligible = [s for s in item_commits if s[-1].fate != "reverted" and not s[-1].withheld]
    areas: dict[str, list[Item]] = {}
    chosen = contents.items(work, _alternate_authors(contents, eligible)[:limit])
    for item in chosen:
        # Its heading says what a prefix such as `feat:` would.
        item.title = as_headline(read_title(item.title).statement or item.title)
        repo = [item.repo.rpartition("/")[2]] if contents.spans_repos else []
        name = " › ".join(dict.fromkeys(filter(None, [*repo, item.area])))
        areas.setdefault(name, []).append(item)
    ordered = sorted(areas, key=lambda name: (not areas[name][0].highlight, name.casefold()))
    return Highlights(
        areas=[AreaItems(name=name, items=areas[name]) for name in ordered],
        more=len(eligible) - len(chosen),
    )


def _alternate_authors(
    contents: Contents, item_commits: Sequence[ItemCommits]
) -> list[ItemCommits]:
    """Put highlighted items first, then one item by each author before anyone's second."""
    person_of = {
        credit.identity_id: person_id
        for person_id, credits in contents.by_person.items()
        for credit in credits
    }
    turns: Counter[int] = Counter()
    numbered = []
    for commits in sorted(item_commits, key=highlighted_then_largest):
        turns[person_of[commits[-1].identity_id]] += 1
        numbered.append(
            (not commits[-1].highlight, turns[person_of[commits[-1].identity_id]], commits)
        )
    return [commits for *_, commits in sorted(numbered, key=lambda each: each[:2])]


def highlighted_then_largest(commits: ItemCommits) -> tuple[bool, int]:
    """Return a sort key that puts highlighted items first, then the largest.

    It ignores the kind, so that tagging an item does not move it while someone is clicking.
    """
    return not commits[-1].highlight, -sum(credit.lines for credit in commits)
