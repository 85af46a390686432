"""Reduce a commit's body, or a pull request's or ticket's description, to its opening prose."""

import re
from collections.abc import Callable

from bot.analysis.projects.titles import printable

MAX_LENGTH = 600
_MAX_READ, _MAX_LINE = 20_000, 1_000
# Code and comments in Markdown, HTML and Jira's markup.
_BLOCK = re.compile(
    r"""(```|~~~).*?(?:\1|\Z) | <!--.*?(?:-->|\Z) | ^diff\ --git\ .* | ^@@\ .*
    | <(pre|code|details)\b.*?(?:</\2>|\Z) | \{(code|noformat)\b.*?(?:\{\3\}|\Z)""",
    re.DOTALL | re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_NOT_PROSE = re.compile(
    r"""^(?:\t|\ {4}|[>$+@]|-\S)           # indented, quoted, a command or a diff
    |^\s*\w+(?:-\w+)+:\ |^\s*cc:           # a trailer
    |^\s*(?:\#+\ |\#[a-z]|h\d\.\ |\||[-*]\ \[[ x]\])  # a heading, a directive, a table, a checklist
    |^\s*(?:fix|close|resolve|update|ref)\w*:?\ \S*\d\W*$  # only a reference
    |[;{}]\s*$|\s[:+=!-]?=\s|\w\(.*\):\s*$  # a statement
    |\w=["']|\s\|\s|\\\s*$               # a shell command
    |^\s*(?:import|from)\ [\w.]+(?:\ import\ .*)?$|^\s*\S+\(.*\)\s*$""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(r"!\[[^\]]*\]\([^)]*\)|(?<=\])\([^)]*\)|</?[a-z]+(?: [^<>]*)?/?>|\[~[^\]]*\]")
_ADDRESS = re.compile(
    r"\b[a-z]{2,10}://\S+|\bwww\.\S+|<?[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}>?"
    # The end of a long title may have been cut off in the middle of an address.
    r"|<?[\w.+-]{1,64}@[\w.-]{0,100}(?=…)",
    re.I,
)


def description_in(text: str, redact: Callable[[str], str] = str) -> str:
    """Return the start of the text, without code, trailers, checklists or addresses.

    `redact` sees it before it is cut, and so sees whole names.
    """
    kept, length = [], 0
    for line in _BLOCK.sub("", text[:_MAX_READ]).splitlines():
        line = whole_words(line, _MAX_LINE)
        if length <= MAX_LENGTH and not _NOT_PROSE.search(line):
            kept.append(without_addresses(_MARKUP.sub("", line)))
            length += len(kept[-1])
    return whole_words(redact(printable(" ".join(kept))), MAX_LENGTH)


def whole_words(text: str, limit: int) -> str:
    """Return the text cut between words, since half a name or address is not recognised."""
    if len(text) <= limit:
        return text
    return re.sub(r"[!-~]{1,100}\Z", "", text[: limit - 1]).rstrip() + "…"


def without_addresses(text: str) -> str:
    """Return the text on one line, without mail and web addresses."""
    return printable(_ADDRESS.sub("", text))
