"""Parse a title into its statement, its scope, and the routine chore that it names, if any."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.kinds.prefixes import Label, read_labels
from bot.analysis.kinds.type_words import kind_of_type
from bot.analysis.patterns import word_set
from bot.analysis.projects.verbs import is_action, verb_of

# Control characters could pass for link marks, and direction overrides would turn a sentence.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_REFERENCES = r"(?:[\w./-]*#\d+(?:,? (?:and )?|$|(?=[).])))+"
_TAIL = re.compile(
    rf"(?:[,;.]? (?:- |this )?\(?(?:refs?|close[sd]?|fix(?:e[sd])?|resolves?|see):?"
    rf" {_REFERENCES}\)?"
    rf"| \({_REFERENCES}\)| \[(?:ci skip|skip ci)\]"
    r"|(?:,|(?<=\w\w\w)(?<!\bfix)(?<!\bissue)(?<!\bfor)(?<!\bfrom)) #\d+)\.?$",
    re.IGNORECASE,
)
_FIX = re.compile(r"\b(?:bug|hot)?fix|\bbug\b|🐛", re.IGNORECASE)
_STATEMENT_VERBS = word_set("add remove update drop deprecate improve")
_NOT_SCOPES = word_set("wip rfc misc minor automated nit all new mnt gsoc draft master main note")

DOCS, TESTS, CI, BUILD = "documentation", "tests", "CI", "the build"
DEPENDENCIES, RELEASES, LINTING = "dependency updates", "releases", "linting"
_CHORE_SCOPES = {
    DOCS: "doc docs documentation readme changelog changes man manpage",
    TESTS: "test tests testing tst spec specs e2e",
    CI: "ci cicd gha github .github travis appveyor circleci workflows",
    BUILD: "build bld",
    DEPENDENCIES: "deps deps-dev dev-deps dependencies requirements",
    RELEASES: "release rel release-notes",
    LINTING: "lint style pre-commit pre-commit.ci clippy",
}
_CHORE_OF_SCOPE = {
    scope: chore for chore, scopes in _CHORE_SCOPES.items() for scope in scopes.split()
}
# In `feat(changelog): ...` the scope may well be a part of the product.
_ALSO_PRODUCTS = word_set("changelog changes release github workflows spec")
_CODE_TYPES = word_set("feat feature fix perf refactor")
_CHORE_WORDS = {
    DOCS: """doc docs documentation documented document documents readme changelog docstring
        docstrings tutorial""",
    TESTS: "test tests coverage",
    CI: "ci travis appveyor",
    DEPENDENCIES: "dependencies dependency deps requirements",
    LINTING: "flake8 lint linting linter ruff pylint pep8 pre-commit reformat whitespace clippy",
}
_CHORE_OF_WORD = {word: chore for chore, words in _CHORE_WORDS.items() for word in words.split()}
_RELEASE = re.compile(
    r"(?:(?:prepar\w+|start|bump|releas\w+|version|for|to|the|set) )*"
    r"v?\d+\.\d[\w.+-]*(?: release)?$"
    r"|(?:prepar\w+ (?:for )?(?:the )?release|bump(?:ed)? (?:the )?version)"
)
_BUMP = re.compile(
    r"bump(?:ed|s)? |(?:update|upgrade)d? "
    r"(?:dependency |\S+ (?:version |requirement )?(?:from |to )?(?:[v<>=]*\d+\.|(?:the )?latest))"
)


_MAX_SCOPE_LENGTH = 25
_VAGUE_FOLDERS = word_set("all cmd internal lib pkg src various ...")
# The prefix for each chore, and a pattern for the titles that say as much without it.
_CHORE_LABELS = {
    DOCS: ("docs", r"\bdoc|readme|changelog|tutorial|guide"),
    TESTS: ("tests", r"test"),
    CI: ("CI", r"\bci\b|workflow|github action|travis"),
    BUILD: ("build", r"build"),
}


class Title(NamedTuple):
    # Without prefixes, closing references and a full stop.
    statement: str
    # The part of the product that a prefix names: "parser" in `fix(parser): ...`.
    scope: str
    # The routine work that a prefix names: documentation in `docs: ...`.
    declared_chore: str
    # The routine work that its words suggest.
    likely_chore: str
    # Its prefix said so, and the statement may then describe the fault: `fix: crash on tabs`.
    is_fix: bool


def printable(text: str) -> str:
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split())


@lru_cache(maxsize=4096)
def chore_of_scope(scope: str) -> str:
    """Return the chore that a folder or prefix such as `docs/api` stands for, or ""."""
    return _CHORE_OF_SCOPE.get(scope.partition("/")[0].lower(), "")


@lru_cache(maxsize=16_384)
def read_title(title: str) -> Title:
    whole = text = printable(title)
    scope = chore = ""
    is_fix = False
    for label in read_labels(whole):
        rest = whole[label.end :]
        if not rest:
            break
        name = label.name.lower()
        if name == "revert":
            # After a bare `revert:`, authors write either what they undo or what they restore.
            is_cited = rest.startswith('"') or read_labels(rest)
            text = 'Revert "' + rest.strip('"') + '"' if is_cited else f"Revert: {rest}"
            break
        if label.form == "name":
            if _starts_statement(label, whole):
                break
            for word in filter(None, (label.name, label.scope)):
                is_product = word.lower() in _ALSO_PRODUCTS and name in _CODE_TYPES
                if not is_product and (named := chore_of_scope(word)):
                    chore = named if named == DEPENDENCIES else chore or named
                elif _is_scope(word):
                    scope = word
        is_fix = is_fix or label.kind == "bug" or _FIX.search(name) is not None
        text = rest
    for _ in range(3):
        if ("#" in text or "]" in text) and (tail := _TAIL.search(text)):
            text = text[: tail.start()]
    text = (text if text.endswith(("..", " .")) else text.rstrip(".。,; ")) or whole
    return Title(text, scope, chore, _likely_chore(text.lower()), is_fix)


def _starts_statement(label: Label, title: str) -> bool:
    """Return whether the label holds the title's verb, as `Remove: the cache` does."""
    first, _, second = label.name.lower().partition(" ")
    verb = verb_of(first)
    if verb and second and title[label.start] != "[":
        return label.kind is None
    return verb is not None and not second and verb.base in _STATEMENT_VERBS


def _is_scope(label: str) -> bool:
    is_numbering = re.fullmatch(r"(?:patch|issue|pr|gh|v|svn r)?[\W\d]*", label, re.I)
    return not (is_numbering or kind_of_type(label) or label.lower() in _NOT_SCOPES)


def _likely_chore(statement: str) -> str:
    if _RELEASE.match(statement):
        return RELEASES
    if _BUMP.match(statement):
        return DEPENDENCIES
    return next(filter(None, map(_CHORE_OF_WORD.get, statement.split())), "")


def without_type(title: str) -> str:
    """Return the title without its type and references: `parser: add raw strings`.

    A prefix stays where the rest would mislead without it, as in `docs: add retries`.
    """
    read = read_title(title)
    statement = read.statement.lower()
    # Of `cmd/server,net/relay`, only "server" is kept.
    parts = re.findall(r"[^/{}*]+", read.scope.partition(",")[0].partition("{")[0])
    label = next((each for each in reversed(parts) if each not in _VAGUE_FOLDERS), "")
    if label.lower() in statement or len(label) > _MAX_SCOPE_LENGTH:
        label = ""
    if read.declared_chore in _CHORE_LABELS:
        chore, is_said = _CHORE_LABELS[read.declared_chore]
        label = label if re.search(is_said, statement) else chore
    elif read.is_fix and "fix" not in statement and not is_action(statement.partition(" ")[0]):
        label = f"fix in {label}" if label else "fix"
    return f"{label}: {read.statement}" if label else read.statement
