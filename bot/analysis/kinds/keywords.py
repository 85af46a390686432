"""Recognise the few subjects whose words give a kind, whatever files they change."""

import re

from bot.analysis.kinds.prefixes import statement_start
from bot.analysis.kinds.records import Verdict
from bot.analysis.kinds.translations import translated_verdict

_VERB = r"(?:add|updat|upgrad|bump|improv|fix|correct|writ|remov)(?:e|e?s|ed|ing)?"
_SOME = (
    r"(?:(?:a|the|some|more|all|few|new|missing|failing|flaky|broken|unit|integration|e2e|dev) )"
)
_ROUTINE = re.compile(
    rf"{_VERB} {_SOME}{{0,3}}(?:tests?|test cases?|dependencies|deps|docs|documentation|readme"
    r"|changelog|typos?|lint|ci)(?:\.md)?(?=\W*(?:#\d+\W*)?$)"
    rf"|{_VERB} {_SOME}{{0,3}}tests(?= for )"
    r"|fix(?:e[sd])? (?:a )?typos? in (?:the )?(?:readme|changelog|doc(?:s|strings?)?|comments?)\b"
    r"|bump \S+ from v?\d\S* to v?\d\S*",
    re.IGNORECASE,
)


def keyword_verdict(subject: str) -> Verdict | None:
    if not subject:
        return Verdict("upkeep", 0.4, "keyword", "no message says that it is more")
    if match := _ROUTINE.match(subject):
        return Verdict("upkeep", 0.95, "keyword", f'the subject says "{match[0]}"')
    verdict = translated_verdict(subject[statement_start(subject) :])
    # In a script without spaces, a whole clause before a colon reads as an area.
    return verdict or (None if subject.isascii() else translated_verdict(subject))
