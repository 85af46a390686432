"""Read what a forge's or a tracker's reply says beside its data: a message, and the time."""

import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

_MAX_MESSAGE_LENGTH = 300
_SPACES_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def quotable(message: str, secret: str) -> str:
    """Return a server's message on one short line, without the secret."""
    if secret:
        message = message.replace(secret, "***")
    return _SPACES_AND_CONTROLS.sub(" ", message).strip()[:_MAX_MESSAGE_LENGTH].rstrip(".")


def server_time(headers: Mapping[str, str], default: float) -> float:
    """Return when the reply was sent by the server's clock, or `default` if it does not say."""
    try:
        return parsedate_to_datetime(headers.get("date", "")).timestamp()
    except ValueError:
        return default
