"""Find each version's record, and read its files."""

import re
import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent


def numbers_of(version):
    return [int(part) for part in version.split(".")]


VERSIONS = sorted((each.name for each in FOLDER.glob("[0-9]*")), key=numbers_of)


def read_text(version, file_name):
    return (FOLDER / version / file_name).read_text()


def read_toml(version, file_name):
    return tomllib.loads(read_text(version, file_name))


def read_shapes(version, file_name):
    """Return {object: {field: type}} from a file that lists objects and their fields.

    An entry is `Name field:type ...`, and goes on over indented lines. `[type]` is a list, `{type}`
    a mapping with any keys, and a final `?` allows null. The objects' names are only labels.
    """
    entries = re.split(r"\n(?=\S)", read_text(version, file_name))
    return {
        name: dict(field.split(":") for field in fields)
        for name, *fields in map(str.split, entries)
    }


def in_each_version(read):
    """Return (version, entry) for each entry that `read(version)` gives."""
    return [(version, entry) for version in VERSIONS for entry in read(version)]
