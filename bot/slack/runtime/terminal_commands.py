"""Tell Slack's members that a command in an error or a notice is not one for Slack."""

import re

_TERMINAL_COMMAND = re.compile(r"`(?:contribot|git) [^`]+`")
_WHO_RUNS_IT = "That takes a terminal on Contribot's server: pass this on to whoever runs it."


def with_who_can_run(sentence: str) -> str:
    """Return the sentence and, if it names a terminal command, who can run that."""
    return f"{sentence} {_WHO_RUNS_IT}" if _TERMINAL_COMMAND.search(sentence) else sentence
