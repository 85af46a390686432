"""Find the projects of a digest, and whether each began, advanced or finished in its period."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from bot.analysis.projects.edits import DecidedProject, apply_project_edits
from bot.analysis.projects.grouping import MAX_COMPARED
from bot.analysis.projects.routine import is_chore
from bot.core.errors import ContribotError
from bot.periods import Period, ReportingPeriod
from bot.periods.spans import DAY
from bot.reports.digest.contents import Contents, credits_in
from bot.reports.items.work_items import Item
from bot.reports.privacy.project_texts import restricted_text_ids
from bot.reports.projects.finding import SortedWork, sort_work
from bot.reports.projects.found import FoundProject, NamedBy
from bot.reports.projects.ticket_keys import ticket_keys_by_item
from bot.reports.work import Work, build_work
from bot.store import items, landing_times, projects
from bot.store.credits import Credit

# Earlier work is grouped with the period's, so that a project is not called new each time.
_DAYS_LOOKED_BACK = 90
# With room to compare less earlier work than this, likeness cannot show that a project is new.
_MIN_SECONDS_LOOKED_BACK = 30 * 86_400

State = Literal["began", "advanced", "finished"]


class DigestProject(BaseModel):
    name: str
    named_by: NamedBy
    state: State
    # What a person said came of it, once it is finished.
    outcome: str
    # Of its ticket or, failing that, of its first key item.
    url: str | None
    ticket: str
    # These are of the digest's own period. People are in alphabetical order.
    repos: list[str]
    people: list[str]
    items: int
    key_items: list[Item]


class ProjectFinder:
    def __init__(self, contents: Contents, work: Work) -> None:
        self._contents, self._reader, self._work = contents, contents.reader, work
        self._start, self._end = contents.period.bounds(contents.reader.zone)

    @cached_property
    def sorted_work(self) -> SortedWork:
        """Return the period's part of each project. A slight part is left as single changes."""
        whole = sort_work(
            self._reader,
            build_work(self._reader, [*self._earlier[0], *self._work.commits], Period()),
        )
        own = {held[-1].item_id: held for held in self._work.item_commits if not held[-1].withheld}
        whole.commits.update({each: own[each] for each in own.keys() & whole.commits.keys()})
        part = whole.limited_to(self._work)
        slight = [each for each in part.projects if _is_slight(each)]
        part.single += [item for each in slight for item in each.group.items]
        part.projects = [each for each in part.projects if not _is_slight(each)]
        return part

    @property
    def told_ids(self) -> set[int]:
        """Return the items that their project's name stands for.

        Where likeness gathered them and one title names them, the others may be news of their own.
        """
        told: set[int] = set()
        for each in self.sorted_work.projects:
            is_loose = each.group.grouped_by == "similarity" and each.name.item_id
            told |= each.item_ids & {each.name.item_id} if is_loose else each.item_ids
        return told

    def project(self, found: FoundProject) -> DigestProject:
        reader, state = self._reader, self._state(found)
        key_items = [found.commits[item.id] for item in found.key_items]
        loaded = self._contents.items(self._work, key_items)
        person_ids = set().union(*items.people_of_items(reader.store, found.item_ids).values())
        named = reader.alphabetical(person_ids & self._contents.by_person.keys())
        return DigestProject(
            name=found.name.text.replace("`", ""),
            named_by=found.name.source,
            state=state,
            outcome=found.outcome if state == "finished" else "",
            url=found.ticket_url or loaded[0].url,
            ticket=found.group.ticket,
            repos=found.repos,
            people=[each.name for each in named if not each.is_bot],
            items=len(found.item_ids),
            key_items=loaded,
        )

    @cached_property
    def _earlier(self) -> tuple[list[Credit], bool]:
        """Return the latest earlier work that can be compared, and whether that is enough."""
        room = MAX_COMPARED - len(self._work.item_commits)
        if room <= 0 or not self._work.commits:
            return [], False
        first, context = self._contents.period.first, self._contents.context
        days = ReportingPeriod(first - _DAYS_LOOKED_BACK * DAY, first - DAY)
        try:
            rows = credits_in(self._reader, days, context.repo_ids, context.team)
        except ContribotError:  # A posted digest outlasts its team.
            return [], False
        own = {credit.commit_id for credit in self._work.commits}
        before = (row for row in rows if row.commit_id not in own)
        held = build_work(self._reader, before, Period()).item_commits
        kept = held[-room:]
        is_enough = (
            len(kept) == len(held)
            or kept[0][-1].authored_at < self._start - _MIN_SECONDS_LOOKED_BACK
        )
        return [credit for commits in kept for credit in commits], is_enough

    def _state(self, found: FoundProject) -> State:
        whole = found.whole or found
        others = (whole.item_ids | self._other_item_ids(found)) - found.item_ids
        times = landing_times.of_items(self._reader.store, others, self._reader.repos)
        is_closed = bool(found.outcome) or (found.ticket is not None and found.ticket.is_closed)
        if is_closed and all(time < self._end for time in times):
            return "finished"
        is_known = found.group.grouped_by != "similarity" or self._earlier[1]
        return "began" if is_known and all(time >= self._start for time in times) else "advanced"

    def _other_item_ids(self, found: FoundProject) -> set[int]:
        """Return the items of any time that name its ticket, or that a person put in it."""
        store, known = self._reader.store, (found.whole or found).item_ids
        decided = (each.item_ids for each in self._decided if not known.isdisjoint(each.item_ids))
        item_ids = set[int]().union(*decided)
        if found.group.ticket:
            keys = landing_times.ticket_with_descendants(store, found.group.ticket)
            named = ticket_keys_by_item(
                self._reader, landing_times.items_that_may_name(store, keys)
            )
            item_ids.update(each for each in named if not keys.isdisjoint(named[each]))
        return item_ids

    @cached_property
    def _decided(self) -> Sequence[DecidedProject]:
        edits = projects.project_edits(self._reader.store, restricted_text_ids(self._reader))
        return apply_project_edits(edits).projects


def _is_slight(part: FoundProject) -> bool:
    """Return whether the period's part of a project would tell a reader less than its items."""
    group = part.group
    if group.grouped_by == "decision" or (part.ticket and part.ticket.is_closed):
        return False
    if len(group.items) == 1:
        return True
    has_feature = any(
        item.kind == "feature" and not is_chore(item.title, item.kind, item.area)
        for item in group.items
    )
    return group.grouped_by == "similarity" and not has_feature and part.name.source != "phrase"
