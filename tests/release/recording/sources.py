"""What the writers of a record read, and how they write its files."""

import json
import re
import textwrap
import tomllib
from pathlib import Path
from unittest.mock import patch

from tests.release.versions import FOLDER, VERSIONS, numbers_of

ROOT = FOLDER.parent.parent
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = _PROJECT["version"].removesuffix(".0")
EARLIER = [each for each in VERSIONS if numbers_of(each) < numbers_of(VERSION)]
EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text())


def read_docs(*pages):
    return "\n".join((ROOT / "docs" / page).read_text() for page in pages)


def require_examples(table, offered, covered):
    missing = sorted(set(offered) - set(covered))
    assert not missing, f"Add an example of {', '.join(missing)} to [{table}] in examples.toml."


def watched(owner, name):
    """Return a context in which a method works as before, and its calls are listed."""
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def wrapped(words, first="", indent="  "):
    options = {"break_on_hyphens": False, "break_long_words": False}
    text = " ".join(words)
    return (
        textwrap.fill(text, 100, initial_indent=first, subsequent_indent=indent, **options) + "\n"
    )


def shapes_text(shapes):
    """Return the text that `read_shapes` reads."""
    return "".join(
        wrapped([name, *map(":".join, fields.items())]) for name, fields in sorted(shapes.items())
    )


def toml_value(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(toml_table(value).splitlines())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def toml_table(table):
    return "".join(
        f"{key if re.fullmatch('[a-z_]+', key) else toml_value(key)} = {toml_value(value)}\n"
        for key, value in table.items()
    )
