"""What commits have in common: files, words and issues."""

import re
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.items.references import issue_numbers
from bot.analysis.items.subjects import ParsedSubject, SubjectRole, read_subject
from bot.analysis.kinds.prefixes import read_type
from bot.core.records import Commit, Kind

_CHANGELOG_PATH = re.compile(
    r"(?:^|/)(?:(?:change(?:s|log)|history|news|authors|contributors|thanks)(?:\.(?:md|rst|txt))?"
    r"|\.mailmap)$|(?:^|/)(?:changelogs?|changes|\.changeset|news(?:fragments)?)(?:\.d)?/"
    r"[^/]+\.(?:md|rst|txt|bugfix|feature|doc|trivial|misc|removal)$"
)
_CHANGELOG_WORDS = frozenset(("changelog", "changes", "changeset", "news", "authors", "mailmap"))
# Unrelated commits all touch these files, so they show no relation.
_SHARED_BY_ALL = re.compile(
    r"release.?notes.*|version|todo|__init__\.py|makefile\.(?:am|inc)|go\.sum"
    r"|.*[.-]lock(?:\.json|\.yaml)?"
)
_TEST_NAME = re.compile(r"^tests?_|[_.](?:tests?|spec)$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|testing|specs?|__tests__)(?:/.*)?$")
# Many folders have a file of this name, so the name alone is no link.
_COMMON_MODULES = re.compile(
    r"app|base|config|conftest|handler|index|lib|main|mod|models|package|readme|requirements"
    r"|settings|setup|types|utils?|views"
)
_OPENING_VERBS: dict[str, Kind] = {"add": "feature", "implement": "feature", "fix": "bug"}
# A commit to more files than this overlaps with everything.
_MAX_FILES = 40
# A commit is compared with only this many of a run, since a long run overlaps with everything.
_MAX_RECENT_COMMITS = 5
# A run with this many standalone commits has main modules: those that this fraction of its
# commits touched.
_MIN_STANDALONE_COMMITS = 3
_MAIN_MODULE_FRACTION = 0.3


class _FileFeatures(NamedTuple):
    # The file's name without its ending; for a test, the name of what it tests.
    module: str
    folder: str
    is_test: bool


class SimilarityFeatures:
    """The files, subject and issues by which one commit is compared with others."""

    __slots__ = (
        "commit",
        "files",
        "folders",
        "is_changelog_entry",
        "is_only_tests",
        "issues",
        "modules",
        "subject",
    )

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.subject = read_subject(commit.subject)
        self.issues = issue_numbers(commit)
        self.files: set[str] = set()
        self.modules: set[str] = set()
        self.folders: set[str] = set()
        tests = 0
        has_too_many_files = len(commit.files) > _MAX_FILES
        for file in () if has_too_many_files else commit.files:
            if parsed := _file_features(file.path):
                self.files.add(file.path)
                self.modules.add(parsed.module)
                if parsed.folder:
                    self.folders.add(parsed.folder)
                tests += parsed.is_test
        self.is_only_tests = 0 < tests == len(self.files)
        # An entry in the change log or the list of authors, and nothing else.
        self.is_changelog_entry = (
            not self.files
            and bool(commit.files)
            and not _CHANGELOG_WORDS.isdisjoint(self.subject.tokens)
            and all(_CHANGELOG_PATH.search(file.path.lower()) for file in commit.files)
        )


class CommitRun:
    """A series of one author's commits on one subject."""

    def __init__(self, first: SimilarityFeatures) -> None:
        self.recent: list[SimilarityFeatures] = []
        self.size = 0
        self.standalone = 0
        self.is_only_follow_ups = True
        self.files: set[str] = set()
        # How many of its commits touched each.
        self.modules: dict[str, int] = {}
        self.issues: set[str] = set()
        self.add(first)

    def add(self, features: SimilarityFeatures) -> None:
        self.last = features
        self.recent = [features, *self.recent[: _MAX_RECENT_COMMITS - 1]]
        self.size += 1
        self.standalone += features.subject.role is SubjectRole.STANDALONE
        self.is_only_follow_ups &= features.subject.role <= SubjectRole.FOLLOW_UP
        self.files |= features.files
        self.issues |= features.issues
        for module in features.modules:
            self.modules[module] = self.modules.get(module, 0) + 1

    def joined_with(self, other: "CommitRun") -> "CommitRun":
        """Merge the smaller of the two runs into the larger, and return the larger."""
        larger, smaller = (self, other) if self.size >= other.size else (other, self)
        larger.recent.append(smaller.last)
        larger.size += smaller.size
        larger.standalone += smaller.standalone
        larger.is_only_follow_ups &= smaller.is_only_follow_ups
        larger.files |= smaller.files
        larger.issues |= smaller.issues
        for module, count in smaller.modules.items():
            larger.modules[module] = larger.modules.get(module, 0) + count
        return larger

    def shares_main_module(self, features: SimilarityFeatures) -> bool:
        """Return whether the run is long enough to have main files, and the commit touches one."""
        if self.standalone < _MIN_STANDALONE_COMMITS or len(self.files) < 2 or features.issues:
            return False
        least = _MAIN_MODULE_FRACTION * self.size
        return any(self.modules.get(module, 0) >= least for module in features.modules)

    def has_other_issues(self, issues: Set[str]) -> bool:
        return bool(issues and self.issues) and self.issues.isdisjoint(issues)


def differ_in_kind(one: SimilarityFeatures, other: SimilarityFeatures) -> bool:
    """Return whether both commits are standalone and their subjects declare different kinds."""
    if (
        one.subject.role is not SubjectRole.STANDALONE
        or other.subject.role is not SubjectRole.STANDALONE
    ):
        return False
    kinds = {_declared_kind(one), _declared_kind(other)}
    return len(kinds) == 2 and None not in kinds


def _declared_kind(features: SimilarityFeatures) -> Kind | None:
    prefix = read_type(features.commit.subject)
    return prefix.kind if prefix else _OPENING_VERBS.get(features.subject.tokens[0])


def follow_one_template(one: ParsedSubject, other: ParsedSubject) -> bool:
    """Return whether two subjects differ in one slot, as "Add French" and "Add German" do."""
    if one.tokens == other.tokens:
        return one.area != other.area
    if one.tokens[:1] != other.tokens[:1] or "part" in one.tokens or "step" in one.tokens:
        return False
    ours, theirs = _without_numbers(one), _without_numbers(other)
    return len(ours) == len(theirs) and sum(a != b for a, b in zip(ours, theirs, strict=True)) <= 1


def _without_numbers(subject: ParsedSubject) -> list[str]:
    return [token for token in subject.tokens if not token.isdigit()]


@lru_cache(maxsize=8192)
def _file_features(path: str) -> _FileFeatures | None:
    path = path.lower()
    folder, _, name = path.rpartition("/")
    if _SHARED_BY_ALL.fullmatch(name) or _CHANGELOG_PATH.search(path):
        return None
    module, is_named_test = _TEST_NAME.subn("", name.rpartition(".")[0] or name)
    area, is_among_tests = _TEST_FOLDER.subn("", folder)
    if _COMMON_MODULES.fullmatch(module):
        module = f"{area.partition('/')[2]}/{module}"
    # A top-level folder such as src says too little.
    return _FileFeatures(module, area if "/" in area else "", bool(is_named_test or is_among_tests))
