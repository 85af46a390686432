"""Build Block Kit within Slack's limits.

`section`, `sections`, `fields` and `context` take mrkdwn: whatever came from a commit or a person
goes through `escape`, `link` or `prose` first. The other builders take plain text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from bot.core.english import shorten
from bot.reports.render.linked_text import Prose

Block = dict[str, Any]

MENU_OPTIONS = 100
SECTION_CHARACTERS = 3_000
# This leaves room in a section for a heading.
_MAX_PROSE_LENGTH = 2_750
_MAX_URL_LENGTH = 500
_ZERO_WIDTH_SPACE = "\u200b"
# Slack has no escape for these. Only one that could open or close a span needs a zero-width space.
_MARKER_AT_WORD_EDGE = re.compile(r"(?<![^\W_])[*_~]|[*_~](?![^\W_])|`(?=``)")
_UNFINISHED_MARKUP = re.compile(r"<[^>]*$|&\w{0,3}$")


class SlackPage(NamedTuple):
    # Plain text, for notifications and screen readers.
    text: str
    blocks: list[Block]
    # The same without recent kinds of block, for a workspace or surface that refuses them.
    plain_blocks: list[Block] | None = None

    @property
    def view_blocks(self) -> list[Block]:
        """Return the blocks for the Home tab or a modal, which cannot show a native chart."""
        return self.plain_blocks or self.blocks

    @property
    def fallback(self) -> str:
        return _truncate(_escape_entities(self.text), SECTION_CHARACTERS)


def notice(sentence: str) -> SlackPage:
    return SlackPage(sentence, [section(escape(sentence))])


def escape(text: str) -> str:
    """Return text that pings nobody, links nowhere and changes no formatting but `code`."""
    if "*" in text or "_" in text or "~" in text or "```" in text:
        text = _MARKER_AT_WORD_EDGE.sub(rf"{_ZERO_WIDTH_SPACE}\g<0>{_ZERO_WIDTH_SPACE}", text)
    return _escape_entities(text)


def link(text: str, url: str | None) -> str:
    if not (url := safe_url(url)):
        return escape(text)
    return f"<{_escape_entities(url)}|{escape(text)}>"


def safe_url(url: str | None) -> str:
    """Return the URL quoted for a link, or an empty string if there is none or it is too long."""
    return quote(url, safe=":/?#@!$&()+,;=%") if url and len(url) <= _MAX_URL_LENGTH else ""


def prose(narrative: Prose) -> str:
    """Return it as mrkdwn. Its last references lose their links if it would overflow a section."""
    parts = [link(span.text, span.url) for span in narrative.spans]
    for n, span in reversed(list(enumerate(narrative.spans))):
        if sum(map(len, parts)) <= _MAX_PROSE_LENGTH:
            break
        parts[n] = escape(span.text)
    text = "".join(parts)
    return f"_Model-written:_ {text}" if narrative.model_written else text


def mrkdwn(text: str, limit: int = SECTION_CHARACTERS) -> Block:
    # Without `verbatim`, Slack turns a bare @here into a ping.
    return {"type": "mrkdwn", "text": _truncate(text, limit) or " ", "verbatim": True}


def plain(text: str, limit: int) -> Block:
    return {"type": "plain_text", "text": shorten(text.strip(), limit) or "…", "emoji": False}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: str, accessory: Block | None = None) -> Block:
    block = {"type": "section", "text": mrkdwn(text)}
    return block | {"accessory": accessory} if accessory else block


def sections(pieces: Iterable[str], separator: str = "\n") -> list[Block]:
    """Pack the pieces into as few section blocks as Slack's length limit allows."""
    texts: list[str] = []
    for piece in pieces:
        if texts and len(texts[-1]) + len(separator) + len(piece) <= SECTION_CHARACTERS:
            texts[-1] += separator + piece
        else:
            texts.append(piece)
    return [section(text) for text in texts]


def fields(texts: Sequence[str]) -> Block:
    return {"type": "section", "fields": [mrkdwn(text, 2_000) for text in texts]}


def context(*texts: str) -> Block:
    return {"type": "context", "elements": [mrkdwn(text) for text in texts]}


def divider() -> Block:
    return {"type": "divider"}


def actions(*elements: Block) -> Block:
    return {"type": "actions", "elements": list(elements)}


def button(label: str, action_id: str, value: str, style: str = "") -> Block:
    element = {"type": "button", "text": plain(label, 75), "action_id": action_id, "value": value}
    return element | {"style": style} if style else element


def asking_first(element: Block, question: str, detail: str) -> Block:
    """Return the button with a dialog that asks before the click is sent."""
    dialog = {"title": plain(question, 100), "text": plain(detail, 300)}
    answers = {"confirm": plain(element["text"]["text"], 30), "deny": plain("Cancel", 30)}
    return element | {"confirm": dialog | answers}


def option(label: str, value: str) -> Block:
    return {"text": plain(label, 75), "value": value}


def input_block(
    name: str, label: str, element: Block, hint: str = "", *, optional: bool = False
) -> Block:
    """Return a form field. `name` is the id of both the block and its element."""
    block = {"type": "input", "block_id": name, "label": plain(label, 100), "optional": optional}
    block["element"] = element | {"action_id": name}
    return block | {"hint": plain(hint, 2_000)} if hint else block


def text_input(initial: str, max_length: int | None = None) -> Block:
    element: Block = {"type": "plain_text_input"}
    if max_length:
        element["max_length"] = max_length
    return element | {"initial_value": initial} if initial else element


def modal(
    title: str, blocks: Sequence[Block], *, form: str = "", submit: str = "Save", state: str = ""
) -> Block:
    """Return a modal view. Its submission goes to the handler named `form`, with `state`."""
    view = {"type": "modal", "title": plain(title, 24), "blocks": list(blocks)}
    if form:
        view |= {"callback_id": form, "submit": plain(submit, 24)}
    return view | {"close": plain("Cancel" if form else "Close", 24), "private_metadata": state}


def _escape_entities(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _truncate(text: str, limit: int) -> str:
    return text if len(text) <= limit else _UNFINISHED_MARKUP.sub("", text[: limit - 1]) + "…"
