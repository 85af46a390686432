"""Group commits by the pull request or topic branch that landed them."""

from collections.abc import Sequence

from bot.analysis.items.branches import Branch, is_one_work_item, merged_work, message_of
from bot.analysis.items.drafts import Draft, Drafts
from bot.analysis.items.merge_messages import MergeMessage, forge_message
from bot.analysis.items.references import ends_in_issue_number, pull_trailer
from bot.analysis.items.revert_messages import revert_targets
from bot.core.fingerprints import commit_fingerprint
from bot.core.records import Commit, Landing, PullRequest

_SAME_LANDING_SECONDS = 600


def group_by_pull(
    drafts: Drafts,
    landed: Sequence[tuple[Commit, Landing]],
    pulls: Sequence[PullRequest],
    forge: str = "",
) -> None:
    """Group commits by pull request, using the most reliable evidence first.

    The order is: a merge, a squash, the forge's list of commits, a trailer. On GitLab, `(#12)` and
    `Closes #12` are no evidence, since its issues and merge requests are numbered separately.
    """
    is_gitlab = forge == "gitlab"
    by_merge = {pull.merge_sha: pull for pull in pulls if pull.merge_sha}
    numbered = _NumberedDrafts(pulls)
    _group_merged(drafts, numbered, landed, by_merge)
    squashes = [
        (commit, message)
        for commit in drafts.ungrouped()
        if (message := forge_message(commit))
        and not (is_gitlab and ends_in_issue_number(commit.subject))
    ]
    # A number that the forge does not know may be an issue's, so the forge's lists go before it.
    for commit, message in squashes:
        pull = by_merge.get(commit.sha)
        if pull.number == message.number if pull else numbered.knows(message.number):
            drafts.put(numbered.draft(message), [commit])
    _group_listed(drafts, numbered, pulls, {commit.sha for commit, _ in landed})
    for commit, message in squashes:
        if commit.sha not in drafts.draft_of:
            draft = numbered.draft(message)
            if not (draft.commits and _is_later_revert(commit, draft.commits[-1])):
                drafts.put(draft, [commit])
    for commit in drafts.ungrouped():
        if commit.body and (trailer := pull_trailer(commit.body)):
            if is_gitlab and not trailer.is_certain:
                continue
            draft = numbered.draft(MergeMessage(trailer.number))
            if not draft.commits:
                draft.is_open_ended = not trailer.is_certain
            elif _is_later_revert(commit, draft.commits[-1]):
                continue
            drafts.put(draft, [commit])


def _is_later_revert(commit: Commit, earlier: Commit) -> bool:
    """Return whether the commit is a revert that landed well after `earlier`.

    A revert often repeats the number or trailer of what it reverts.
    """
    is_later = commit.committed_at - earlier.committed_at > _SAME_LANDING_SECONDS
    return is_later and revert_targets(commit.subject, commit.body) is not None


class _NumberedDrafts:
    """One draft for each pull request number, filled in with what the forge knows."""

    def __init__(self, pulls: Sequence[PullRequest]) -> None:
        self._pulls = {pull.number: pull for pull in pulls}
        self._drafts: dict[int, Draft] = {}

    def draft(self, message: MergeMessage) -> Draft:
        if message.number is None or message.is_moved:
            return Draft("branch", message.title, branch=message.branch)
        known = self._drafts.get(message.number)
        # Forks and imported histories number their pull requests from 1 too, so numbers repeat.
        if not known or (known.merges and message.branch not in ("", known.branch)):
            draft = Draft("pull request", message.title, message.number, message.branch)
            if pull := self._pulls.get(message.number):
                draft.title = pull.title or draft.title
                draft.branch = pull.branch or draft.branch
                draft.labels = tuple(dict.fromkeys(pull.labels + pull.issue_labels))
            self._drafts[message.number] = draft
        return self._drafts[message.number]

    def knows(self, number: int | None) -> bool:
        return number in self._pulls


def _group_merged(
    drafts: Drafts,
    numbered: _NumberedDrafts,
    landed: Sequence[tuple[Commit, Landing]],
    by_merge: dict[str, PullRequest],
) -> None:
    by_branch: dict[Branch, Draft] = {}
    credited: set[str] = set()
    for branch, commits in merged_work(landed, by_merge):
        if not commits:
            continue
        if branch not in by_branch:
            by_branch[branch] = numbered.draft(branch.message)
            if branch.merge and branch.merge.sha not in credited:
                credited.add(branch.merge.sha)
                by_branch[branch].merges.append(branch.merge)
        drafts.put(by_branch[branch], commits)


def _group_listed(
    drafts: Drafts, numbered: _NumberedDrafts, pulls: Sequence[PullRequest], landed: set[str]
) -> None:
    if not pulls:
        return
    by_key: dict[str, list[Commit]] = {}
    for commit in drafts.ungrouped():
        email = (commit.agent or commit.author).email
        fingerprint = commit_fingerprint(email, commit.authored_at, commit.subject)
        by_key[commit.sha] = [commit]
        by_key.setdefault(fingerprint, []).append(commit)
    # A stacked or release pull request lists the commits of smaller ones again.
    for pull in sorted(pulls, key=lambda p: (p.merge_sha not in landed, len(p.commits), p.number)):
        found = list(by_key.get(pull.merge_sha, ()))
        for sha, fingerprint in pull.commits:
            found += by_key.get(sha) or by_key.get(fingerprint, ())
        commits = list({commit.sha: commit for commit in found}.values())
        free = [commit for commit in commits if commit.sha not in drafts.draft_of]
        if free and is_one_work_item(message_of(pull), free, holds_pulls=len(free) < len(commits)):
            drafts.put(numbered.draft(message_of(pull)), free)
