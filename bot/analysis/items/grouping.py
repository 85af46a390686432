"""Group one repository's commits of one landing month into work items."""

from collections import defaultdict
from collections.abc import Sequence

from bot.analysis.items.by_decision import apply_regroupings
from bot.analysis.items.by_pull_request import group_by_pull
from bot.analysis.items.by_rebase import group_rebased
from bot.analysis.items.by_reference import (
    fold_fixups_and_copies,
    fold_reverts,
    group_by_ticket,
    month_reversals,
)
from bot.analysis.items.by_similarity import group_by_similarity
from bot.analysis.items.drafts import Draft, Drafts
from bot.analysis.items.records import Regrouping, WorkItem
from bot.analysis.items.titles import title_of
from bot.analysis.kinds.areas import may_name_area, prefixes_are_areas
from bot.core.records import Commit, Landing, PullRequest


def group_month(
    landed: Sequence[tuple[Commit, Landing]],
    pulls: Sequence[PullRequest] = (),
    regroupings: Sequence[Regrouping] = (),
    forge: str = "",
) -> list[WorkItem]:
    """Put each non-merge commit in exactly one item. Items are in order of their first commit.

    `landed` is in landing order and includes merges; `regroupings` are oldest first.
    """
    everything = [commit for commit, _ in landed]
    drafts = Drafts([commit for commit in everything if not commit.is_merge])
    histories: dict[str | None, list[tuple[Commit, Landing]]] = defaultdict(list)
    for pair in landed:
        histories[pair[1].imported_to].append(pair)
    for imported_to, history in histories.items():
        if imported_to is None:
            drafts.draft_of |= _group_history(history, pulls, forge).draft_of
        else:
            drafts.draft_of |= _group_imported(history, pulls).draft_of
    apply_regroupings(drafts, regroupings)

    position = {commit.sha: index for index, commit in enumerate(everything)}
    among_areas = prefixes_are_areas(commit.subject for commit in drafts.commits)
    return [
        WorkItem(
            title := title_of(draft),
            tuple(draft.commits),
            tuple(sorted(draft.merges, key=lambda merge: position[merge.sha])),
            draft.pull_number,
            draft.ticket,
            draft.branch,
            draft.labels,
            draft.grouped_by,
            # Only where it matters, so that a change of convention leaves other items alone.
            among_areas=among_areas
            and any(map(may_name_area, [title, *(commit.subject for commit in draft.commits)])),
        )
        for draft in drafts.in_landing_order()
    ]


def _group_history(
    landed: Sequence[tuple[Commit, Landing]], pulls: Sequence[PullRequest], forge: str = ""
) -> Drafts:
    everything = [commit for commit, _ in landed]
    drafts = Drafts([commit for commit in everything if not commit.is_merge])
    group_by_pull(drafts, landed, pulls, forge)
    for commit in drafts.ungrouped():
        drafts.put(Draft(), [commit])

    # A revert resembles its original in every way, so the steps that compare commits skip it.
    reversals, revert_shas = month_reversals(everything)
    ordinary = [commit for commit in drafts.commits if commit.sha not in revert_shas]
    group_by_ticket(drafts, ordinary)
    fold_fixups_and_copies(drafts, ordinary)
    group_rebased(drafts, ordinary)
    group_by_similarity(drafts, ordinary)
    fold_reverts(drafts, reversals)
    return drafts


def _group_imported(
    landed: Sequence[tuple[Commit, Landing]], pulls: Sequence[PullRequest]
) -> Drafts:
    """Group an imported history, without the pull request numbers of the repository it left."""
    shas = {commit.sha for commit, _ in landed}
    own_pulls = [pull for pull in pulls if pull.merge_sha in shas]
    own_numbers = {pull.number for pull in own_pulls}
    drafts = _group_history(landed, own_pulls)
    for draft in drafts.draft_of.values():
        if draft.pull_number not in own_numbers:
            draft.pull_number = None
    return drafts
