"""The explicit signals that any team may give, in their order of authority."""

import re
from collections.abc import Sequence

from bot.analysis.kinds.areas import names_area
from bot.analysis.kinds.changelog_entries import added_entry, written_entry
from bot.analysis.kinds.diff_features import MAX_PATH
from bot.analysis.kinds.prefixes import is_revert, read_type
from bot.analysis.kinds.records import MAX_SUBJECT, Verdict
from bot.analysis.kinds.type_words import KIND_WORDS, by_word
from bot.core.records import FileChange, FileContent, Kind

# Conventions, not measurements. Git flow calls every branch `feature/`, so a branch counts least.
_DECLARED_CONFIDENCE = 0.95
_BRANCH_CONFIDENCE = 0.85
REVERT_VERDICT = Verdict("upkeep", _DECLARED_CONFIDENCE, "prefix", "it reverts an earlier change")

_LABELS = KIND_WORDS | by_word(
    feature="newfeature featurerequest story userstory optimization",
    bug="defect regression crash confirmedbug",
    upkeep="techdebt technicaldebt githubactions",
)
# As labels, these name a stage that work of any kind passes through.
for _stage in ("fixed", "release", "testing"):
    del _LABELS[_stage]
_LABEL_GROUP = re.compile(r"^\W*(?:type|kind|category|changelog|pr|[tck])\s*[:/ -]")
_NOT_LETTERS = re.compile(r":[a-z_]+:|[^a-z]")

_ENTRY_NAMES = {"feature": "a feature entry", "bug": "a fix entry", "upkeep": "an upkeep entry"}

_BRANCHES = KIND_WORDS | by_word(feature="", bug="", upkeep="dependabot renovate")
# A release branch carries work of every kind.
del _BRANCHES["release"], _BRANCHES["testing"]
# `fix/login`, `fix-login` and `ana/fix/login`, but not `build-cache`, which may be a feature.
_BRANCH_WORD = re.compile(r"([a-z]+)/|(fix|bugfix|hotfix|feat|feature|chore)[-_]")
_SUBTREE_SQUASH = re.compile(r"Squashed '.*/' (?:content|changes) from ")


def explicit_signal(
    subject: str,
    files: Sequence[FileChange] = (),
    branch: str = "",
    labels: Sequence[str] = (),
    among_areas: bool = False,
    contents: Sequence[FileContent] = (),
) -> Verdict | None:
    """Return the verdict of the strongest signal. See `names_area` for `among_areas`."""
    if is_revert(subject):
        return REVERT_VERDICT
    if subject.startswith("Squashed '") and _SUBTREE_SQUASH.match(subject):
        return Verdict("upkeep", _DECLARED_CONFIDENCE, "prefix", "it imports another repository")
    label = _label_signal(labels) if labels else None
    # Bots add `documentation` or `tests` to whatever touches such files, so a prefix wins.
    if label and label.kind != "upkeep":
        return label
    declared = read_type(subject)
    if declared and declared.kind and not names_area(declared, files, among_areas):
        text = subject[declared.start : declared.end].rstrip(" -\ufe0f")
        reason = f'the subject starts with "{text}"'
        return Verdict(declared.kind, _DECLARED_CONFIDENCE, "prefix", reason)
    if entry := added_entry(files):
        reason = f'it adds the changelog entry "{entry[1][-MAX_PATH:]}"'
        return Verdict(entry[0], _DECLARED_CONFIDENCE, "changelog", reason)
    if contents and (entry := written_entry(files, contents)):
        reason = f'it adds {_ENTRY_NAMES[entry[0]]} to "{entry[1][-MAX_PATH:]}"'
        return Verdict(entry[0], _DECLARED_CONFIDENCE, "changelog", reason)
    return label or (_branch_signal(branch[:MAX_SUBJECT]) if branch else None)


def ticket_signal(types: Sequence[str]) -> Verdict | None:
    """Return the verdict of the types of an item's tickets. "Task" and "Epic" give none."""
    if not (stated := _stated_kind(types)):
        return None
    return Verdict(stated[0], _DECLARED_CONFIDENCE, "ticket", f'its ticket is marked "{stated[1]}"')


def _label_signal(labels: Sequence[str]) -> Verdict | None:
    if not (stated := _stated_kind(labels)):
        return None
    return Verdict(stated[0], _DECLARED_CONFIDENCE, "label", f'it is labelled "{stated[1]}"')


def _stated_kind(labels: Sequence[str]) -> tuple[Kind, str] | None:
    """Return the one kind that labels or types agree on, and the one that states it."""
    found: dict[Kind, str] = {}
    for label in sorted(labels):
        name = _NOT_LETTERS.sub("", _LABEL_GROUP.sub("", label[:MAX_SUBJECT].lower()))
        if kind := _LABELS.get(name):
            found.setdefault(kind, label)
    if len(found) > 1:
        found.pop("upkeep", None)
    return found.popitem() if len(found) == 1 else None


def _branch_signal(branch: str) -> Verdict | None:
    name = branch.lower()
    for rest in (name, re.split("[/:]", name, maxsplit=1)[-1]):
        match = _BRANCH_WORD.match(rest)
        if match and (kind := _BRANCHES.get(match[1] or match[2])):
            return Verdict(kind, _BRANCH_CONFIDENCE, "branch", f'its branch is "{branch}"')
    return None
