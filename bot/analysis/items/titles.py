"""Title a work item as its author would."""

import re
from collections.abc import Sequence

from bot.analysis.items.drafts import Draft
from bot.analysis.items.merge_messages import forge_message, is_long_lived
from bot.analysis.items.references import without_squash_number
from bot.analysis.items.revert_messages import unwrap
from bot.analysis.items.subjects import SubjectRole, autosquash_target, read_subject
from bot.analysis.kinds import Change
from bot.analysis.kinds.multi_commit import declared_kind, substantial
from bot.analysis.kinds.prefixes import read_type
from bot.analysis.kinds.signals import explicit_signal
from bot.core.records import Commit

_MAX_TITLE_LENGTH = 250
_DRAFT_MARK = re.compile(
    r"^(?:\[(?:wip|draft)\]:?|\(wip\)|(?:wip|draft):) *| *[\[(]wip[\])]$", re.I
)
_BULLET = re.compile(r"^[*-] (.+)$", re.MULTILINE)
_BRANCH_WITHOUT_MEANING = re.compile(r"(?:patch|pr|issue|fix|bug|branch|gh)?\W*\d*", re.IGNORECASE)
# GitHub's editor proposes this subject.
_FILE_EDIT = re.compile(r"(?:Update|Create|Delete) \S+\.\w+")
# A later commit supplies the title only when it is this many times larger than the first.
_MUCH_LARGER = 4


def title_of(draft: Draft) -> str:
    first = draft.commits[0]
    given = _clean_title(draft.title) if draft.title else ""
    if len(draft.commits) == 1 and not draft.branch:
        if not given:
            return _title_of_commit(first) or _title_from_files(first)
        # A squash that lists no commits has no other title to offer.
        if first.subject.startswith(given) and not _BULLET.search(first.body, 0, 5000):
            return given
    main = _of_main_kind(draft.commits)
    if given and _is_descriptive(given, draft.branch) and not _names_side_work(given, draft, main):
        return _untruncated(given, draft.commits)
    best = _best_subject(main)
    if best and _is_descriptive(best, ""):
        return best
    if draft.pull_number is not None and not draft.merges:
        # A squash lists the subjects of its commits.
        for bullet in _BULLET.findall(first.body[:5000]):
            if " " in bullet and read_subject(bullet).role is SubjectRole.STANDALONE:
                return _clean_title(bullet)
    return _branch_in_words(draft.branch) or given or best or _title_from_files(first)


def gives_title(subject: str, title: str) -> bool:
    """Return whether a commit with this subject is the one that the title was taken from."""
    return _clean_title(subject) == title


def _of_main_kind(commits: Sequence[Commit]) -> Sequence[Commit]:
    """Return the commits that give an item its kind, so that its title agrees with that."""
    if len(commits) == 1 or not any(read_type(commit.subject) for commit in commits):
        return commits
    changes = substantial([Change(commit.subject, commit.files) for commit in commits])
    signals = [explicit_signal(change.subject, change.files) for change in changes]
    main = declared_kind(changes, signals)
    subjects = {
        change.message
        for change, signal in zip(changes, signals, strict=True)
        if (signal and signal.kind) == (main and main.kind)
    }
    return [commit for commit in commits if commit.subject in subjects] or commits


def _names_side_work(title: str, draft: Draft, main: Sequence[Commit]) -> bool:
    """Return whether the title only repeats a commit whose declared kind is not the item's."""
    return (
        read_type(title) is not None
        and any(commit.subject == title for commit in draft.commits)
        and all(commit.subject != title for commit in main)
    )


def _is_descriptive(title: str, branch: str) -> bool:
    if branch:
        # GitHub proposes the branch's name when there are several commits.
        is_branch_name = _spaced(title).lower() == _spaced(branch).lower()
        if is_branch_name and not _branch_in_words(branch):
            return False
    return read_subject(title).role >= SubjectRole.SUPPORTING


def _best_subject(commits: Sequence[Commit]) -> str:
    titled = [(title, commit) for commit in commits if (title := _title_of_commit(commit))]
    if not titled:
        return ""
    ranks = [_rank(title) for title, _ in titled]
    top = max(ranks)
    candidates = [pair for pair, rank in zip(titled, ranks, strict=True) if rank == top]
    first, largest = candidates[0], max(candidates, key=lambda pair: _size(pair[1]))
    return (largest if _size(largest[1]) > _MUCH_LARGER * (_size(first[1]) + 5) else first)[0]


def _rank(title: str) -> tuple[int, bool]:
    subject = read_subject(title)
    is_secondary = bool(
        _FILE_EDIT.fullmatch(title)
        or subject.is_release
        or unwrap(title).undoes
        or not {"test", "tests", "changelog", "typo", "wip"}.isdisjoint(subject.tokens)
    )
    return subject.role, not is_secondary


def _size(commit: Commit) -> int:
    # The cap keeps one generated file from outweighing the work.
    return sum(min(file.added + file.deleted, 200) for file in commit.files)


def _title_of_commit(commit: Commit) -> str:
    message = forge_message(commit)
    subject = message.title if message else commit.subject
    subject = autosquash_target(subject) or subject
    return _clean_title(subject) or _clean_title(commit.body[:2000].strip().partition("\n")[0])


def _untruncated(title: str, commits: Sequence[Commit]) -> str:
    """Return the whole subject, if GitHub shortened it to propose this title."""
    if title.endswith("…"):
        for commit in commits:
            if commit.subject.startswith(title[:-1]):
                return _title_of_commit(commit)
    return title


def _clean_title(text: str) -> str:
    title = " ".join(without_squash_number(text.strip())[: 2 * _MAX_TITLE_LENGTH].split())
    if title.startswith(("[", "(")) or title.endswith(("]", ")")) or ":" in title[:6]:
        title = _DRAFT_MARK.sub("", title) or title
    return title if len(title) <= _MAX_TITLE_LENGTH else title[: _MAX_TITLE_LENGTH - 1] + "…"


def _spaced(name: str) -> str:
    return " ".join(re.split(r"[\s/_-]+", name)).strip()


def _branch_in_words(branch: str) -> str:
    name = branch.rpartition("/")[2]
    if is_long_lived(branch) or _BRANCH_WITHOUT_MEANING.fullmatch(name):
        return ""
    words = _spaced(name)
    return (
        words[:1].upper() + words[1:] if read_subject(words).role is SubjectRole.STANDALONE else ""
    )


def _title_from_files(commit: Commit) -> str:
    if not commit.files:
        return f"Commit {commit.sha[:7]}"
    others = len(commit.files) - 1
    return _clean_title(
        f"Change {commit.files[0].path}" + (f" and {others} more" if others else "")
    )
