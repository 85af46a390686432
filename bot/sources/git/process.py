"""Run git so that neither the user's configuration nor their environment changes its output."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from bot.core.errors import ContribotError

_PINNED_CONFIG = {
    "advice.graftFileDeprecated": "false",
    "core.attributesFile": os.devnull,
    "core.bigFileThreshold": "64m",
    "core.fsmonitor": "false",
    "color.ui": "false",
    "log.showSignature": "false",
}
_PINNED_ENVIRONMENT = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_FLUSH": "0",
    # A commit is stored once, so what it changed must follow from its SHA alone.
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    # Otherwise glibc returns memory after each diff and asks for it again: a tenth of git's time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TOP_PAD_": str(4 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
# A git hook exports these, and they would point every command at the hook's repository.
_REDIRECTING = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_ATTR_SOURCE",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)


class GitFailedError(ContribotError):
    """Git ran and reported an error, or timed out."""


def run_git(
    folder: Path,
    arguments: Sequence[str],
    *,
    stdin: bytes = b"",
    output: IO[bytes] | None = None,
    timeout: float | None = None,
    background: bool = False,
) -> bytes:
    """Return git's output, or write it to `output`. In the `background`, other work goes first."""
    nice = ["nice", "-n", "5"] if background and shutil.which("nice") else []
    pinned = [part for pair in _PINNED_CONFIG.items() for part in ("-c", "=".join(pair))]
    environment = {key: value for key, value in os.environ.items() if key not in _REDIRECTING}
    try:
        done = subprocess.run(
            [*nice, "git", "-C", str(folder), *pinned, *arguments],
            input=stdin,
            stdout=output or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment | _PINNED_ENVIRONMENT,
            timeout=timeout,
            check=False,
        )
    except FileNotFoundError:
        raise ContribotError(
            "The git program was not found: install git and put it on the PATH."
        ) from None
    except subprocess.TimeoutExpired:
        raise GitFailedError(f"git gave no answer in {timeout:.0f} seconds") from None
    error_line = _first_error_line(done.stderr)
    if done.returncode < 0 or "No space left" in error_line or "Out of memory" in error_line:
        # The machine failed, not the repository, so no caller may work around it.
        cause = error_line or f"signal {-done.returncode}"
        raise ContribotError(
            f"git was stopped while reading {folder} ({cause}): "
            "check free memory and disk space, then sync again."
        )
    if done.returncode:
        raise GitFailedError(error_line or f"git ended with status {done.returncode}")
    return done.stdout or b""


def _first_error_line(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").splitlines()
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    return "".join(filter(str.isprintable, (fatal or lines or [""])[0]))
