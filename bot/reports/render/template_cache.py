"""Keep the compiled templates between commands, as Python keeps its compiled modules."""

from contextlib import suppress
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
    # Jinja2 notices a changed template, but not a new version of itself or other options.
    options = Path(__file__).with_name("templating.py").read_text(encoding="utf-8")
    version = short_hash(jinja2.__version__ + options)
    return FileSystemBytecodeCache(pattern=f"contribot-{version:x}-%s")
