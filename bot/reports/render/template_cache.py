"""Keep the compiled templates between commands, as Python keeps its compiled modules."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache

from bot.core.fingerprints import short_hash


class TemplateCache(BytecodeCache):
    """A cache in this user's private temporary folder. If it fails, that costs only time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError, EOFError, UnpicklingError):
            _files().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError):
            _files().dump_bytecode(bucket)


def _files() -> FileSystemBytecodeCache:
    """Open Jinja2's folder, which checks its owner. While `serve` runs, it may be made anew."""
    return FileSystemBytecodeCache(pattern=f"contribot-{_version():x}-%s")


@cache
def _version() -> int:
    """Return a hash of what Jinja2 does not notice: its own version, and its options."""
    options = Path(__file__).with_name("templating.py").read_text(encoding="utf-8")
    return short_hash(jinja2.__version__ + options)
