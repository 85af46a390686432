"""Read what a forge or git wrote when it merged: the pull request, its title and its branch."""

import re
from typing import NamedTuple

from bot.analysis.items.references import pull_trailer, squash_number, without_squash_number
from bot.analysis.items.subjects import is_release
from bot.core.records import Commit

_NUMBER = r"(?P<number>\d{1,9})"
_REPO = r"[\w.-]+/[\w.-]+"
# GitHub names no repository here. Tools that move a history to another one add the old one's name.
_MOVED_FROM = rf"(?P<moved_from>{_REPO})?"
_FORGE_SUBJECTS = (
    # Bitbucket Server, GitHub, Gitea
    rf"Merge pull request #{_NUMBER} in \S+ from (?P<branch>\S+) to \S+",
    rf"Merge pull request {_MOVED_FROM}#{_NUMBER} from (?:[^/:\s]+[/:])?(?P<branch>\S+).*",
    rf"Merge pull request '(?P<title>.*)' \([#!]{_NUMBER}\) from (?:\S+:)?(?P<branch>\S+) into \S+",
    # Bitbucket Cloud, Azure Repos
    rf"Merged in (?P<branch>\S+) \(pull request #{_NUMBER}\)",
    rf"Merge pull request {_NUMBER} from (?P<branch>\S+) into \S+",
    rf"(?:Merged PR |Pull request #){_NUMBER}: (?P<title>.*)",
    # bors, and the merge scripts of single projects
    rf"(?:Auto|Rollup) merge of #{_NUMBER} - [^:\s]+:(?P<branch>[^,\s]+).*",
    rf"Merge (?:PR |pull request )?(?:{_REPO})?#{_NUMBER}(?: #\d+)*(?::? (?P<title>.*))?",
)
_BORS_TITLE = re.compile(r"^(\d{1,9}): (.*?)(?: r=\S+ a=\S+)?$", re.MULTILINE)
_BITBUCKET_BRANCH = re.compile(r"Merge in \S+ from (\S+) to ")
_GIT_SUBJECT = re.compile(
    r"Merged? (?P<remote>remote(?:[- ]tracking)? )?branch(?:es)? ['\"]?(?P<branch>[^'\"\s]+)['\"]?"
    r".*?(?: into '?(?P<target>[^'\s]+)'?)?"
)
_NO_TITLE = re.compile(r"[#*]|Conflicts:|See merge request|Merge in |[\w-]+-(?:by|on):", re.I)
_MAIN = r"main|master|trunk|default|head"
_LONG_LIVED = (
    rf"{_MAIN}|dev|devel|develop|development|next|stable|staging|stage|prod|production|preprod|qa"
    r"|uat|beta|canary|integration|upstream|maint|maintenance|releases?"
    r"|(?:releases?|rel|stable|maint|maintenance|support)[/_-]v?\d\S*|releases?/\S+"
    r"|v?\d+(?:[._-](?:\d+|x))+(?:[._-](?:maintenance|maint|stable|release|branch|dev))?|v\d+"
)
_MAIN_BRANCH = re.compile(_MAIN, re.IGNORECASE)
_LONG_LIVED_BRANCH = re.compile(rf"(?:(?:origin|upstream)/)?(?:{_LONG_LIVED})", re.IGNORECASE)
_SYNC_TITLE = re.compile(
    rf"(?:back-?)?(?:merg(?:e|ed|ing)|sync|promote) (?:(?:remote-tracking )?branch |with |from )?"
    rf"['`\"]?(?:\w+/)?(?:{_LONG_LIVED})['`\"]?(?:$| (?:into|to|in|of|branch|back|with|->)\b)",
    re.IGNORECASE,
)
_PROMOTION_WORDS = re.compile(
    rf"\b(?:releas|deploy|promot|ship|roll.?out|go.?live|publish|sprint|hotfixes|v?\d+\.\d+\.\d)"
    rf"|(?:\b(?:to|into|for)|>|→) ?(?:{_LONG_LIVED})\b",
    re.IGNORECASE,
)
_ABOUT_MERGING = re.compile(r"\b(?:merg(?:e|ed|ing)|conflicts?|sync|pull)\b", re.IGNORECASE)
_MAX_SUBJECT_LENGTH = 500
_MAX_BODY_LENGTH = 20_000


class MergeMessage(NamedTuple):
    number: int | None = None
    title: str = ""
    branch: str = ""
    # Whether the merge only updates a branch from another copy of it, a tag or a bare commit.
    is_sync: bool = False
    # The branch that it was merged into, where git's own wording names it.
    target: str = ""
    # Whether the number is that of a pull request in another repository.
    is_moved: bool = False


def forge_message(commit: Commit) -> MergeMessage | None:
    """Return the pull request named in a forge's merge or squash message, or None."""
    subject = commit.subject[:_MAX_SUBJECT_LENGTH].strip()
    if subject.startswith(("Merge", "Pull request", "Auto merge", "Rollup merge")):
        for pattern in _FORGE_SUBJECTS:
            if match := re.fullmatch(pattern, subject):
                return _from_forge_subject(match, commit.body)
    number = squash_number(subject)
    if number is None:
        return None
    return MergeMessage(number, without_squash_number(commit.subject))


def merge_message(merge: Commit) -> MergeMessage:
    if message := forge_message(merge):
        return message
    subject = merge.subject[:_MAX_SUBJECT_LENGTH].strip()
    trailer = pull_trailer(merge.body)
    number = trailer.number if trailer and trailer.is_certain else None
    match = _GIT_SUBJECT.fullmatch(subject)
    if not match:
        is_sync = number is None and (not subject or bool(_ABOUT_MERGING.search(subject)))
        return MergeMessage(number, subject, is_sync=is_sync)
    branch = match["branch"].partition("/")[2] if match["remote"] else match["branch"]
    branch = branch or match["branch"]
    if number is not None:
        return MergeMessage(number, _title_in(merge.body), branch)
    # GitLab quotes the target, and only there is the body's first line known to be a title.
    title = _title_in(merge.body) if " into '" in subject else ""
    is_sync = branch.removeprefix("origin/") == match["target"]
    return MergeMessage(None, title, branch, is_sync, match["target"] or "")


def octopus_messages(merge: Commit) -> list[MergeMessage]:
    """Return one message for each parent after the first, in their order."""
    if merge.subject.startswith("Merge #"):
        lines = _BORS_TITLE.findall(merge.body[:_MAX_BODY_LENGTH])
        titles = dict(reversed(lines))
        numbers = re.findall(r"#(\d{1,9})", merge.subject)
        messages = [MergeMessage(int(number), titles.get(number, "")) for number in numbers]
    else:
        names = re.findall(r"'([^']+)'", merge.subject.partition(" into ")[0])
        messages = [MergeMessage(branch=name) for name in names]
    sides = len(merge.parents) - 1
    return messages if len(messages) == sides else [MergeMessage()] * sides


def is_main(branch: str) -> bool:
    return bool(_MAIN_BRANCH.fullmatch(branch))


def is_long_lived(branch: str) -> bool:
    return bool(_LONG_LIVED_BRANCH.fullmatch(branch))


def is_sync_title(title: str) -> bool:
    return bool(_SYNC_TITLE.match(title))


def hints_at_promotion(message: MergeMessage) -> bool:
    """Return whether the title or branch has a word of releases. Ordinary work may have one too."""
    text = f"{message.title[:_MAX_SUBJECT_LENGTH]} {message.branch}"
    return is_release(message.title) or bool(_PROMOTION_WORDS.search(text))


def _from_forge_subject(match: re.Match[str], body: str) -> MergeMessage:
    found = match.groupdict()
    title = found.get("title") or _title_in(body)
    if (bors := _BORS_TITLE.fullmatch(title)) and bors[1] == found["number"]:
        title = bors[2]
    branch = found.get("branch") or ""
    if not branch and (bitbucket := _BITBUCKET_BRANCH.match(body)):
        branch = bitbucket[1]
    return MergeMessage(int(found["number"]), title, branch, is_moved=bool(found.get("moved_from")))


def _title_in(body: str) -> str:
    line = body[:_MAX_SUBJECT_LENGTH].strip().partition("\n")[0].strip()
    return "" if _NO_TITLE.match(line) and not re.match(r"#\d", line) else line
