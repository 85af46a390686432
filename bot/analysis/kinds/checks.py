"""Recognise subjects about the checks on code: its linters, CI services and tests."""

import re

# These patterns are for text in lower case.
_LINTER = (
    r"(?:(?:es|go|js|kt|py|ts|style|swift)?lint(?:ers?|ing|s)?|(?:go )?vet|golangci[\w-]*"
    r"|(?:cpp|err|shell|static)check|(?:find|spot)bugs|checkstyle|clang-tidy|clippy|detekt|flake8"
    r"|mypy|pep8|phpcs|phpstan|pmd|psalm|pyflakes|pyright|pytype|rubocop|ruff"
    r"|codacy|code ?climate|codefactor|coverity|deepsource|sonar(?:cloud|lint|qube)?)"
)
_TEST_RUN = r"(?:tests|(?:e2e|integration|unit) test|appveyor|circle ?ci|travis(?:[ -]ci)?)"
# After a preposition, the check is only where a fault showed: "Fix the timeout in tests".
_FIX = (
    r"(?:fix|address|appeas|correct|handl|resolv|satisf|silenc)\w* "
    r"(?:(?!(?:and|by|during|for|from|in|on|to|when|with) )[\w.-]+ ){0,3}"
)
_FINDINGS = (
    r"(?:builds?|checks?|complaints?|errors?|failures?|findings?|issues?|lints?|offenses?"
    r"|problems?|suggestions?|violations?|warnings?)"
)
_ENDING = rf"(?:(?: \w+)? {_FINDINGS})?(?: in | on |\W*+(?:\d+\W*)?$)"

LINT_FIX = f"{_FIX}{_LINTER}{_ENDING}"
_CHECK_FIX = re.compile(f"{_FIX}(?:{_LINTER}|{_TEST_RUN}){_ENDING}")
_MENTION = re.compile(rf"\b(?:{_LINTER}|{_TEST_RUN})\b")


def fixes_a_check(statement: str) -> bool:
    """Return whether all that is said to be fixed is a check or its findings: "Fix CircleCI"."""
    return _CHECK_FIX.match(statement.lower().lstrip()) is not None


def mentions_a_check(statement: str) -> bool:
    """Return whether the first clause names a check. A later one is an aside: "; add tests"."""
    return _MENTION.search(statement.lower().partition(",")[0].partition(";")[0]) is not None
