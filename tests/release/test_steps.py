"""The buttons, menus, forms and screens that each version since 0.2 posted still work.

In `screen_fields.txt`, `a|b` lists a field's choices, and `!` marks a field that every button has.
"""

import json

import pytest

from tests.release.steps import take_step
from tests.release.versions import VERSIONS, read_shapes, read_text

# Version 0.1 has these in other files, with tests of their own.
pytestmark = pytest.mark.parametrize("version", VERSIONS[1:])

# Two values of each type, which a screen must tell apart.
VALUES = {"str": ["a", "b"], "int": [1, 2], "[str]": [["a"], ["b"]], "[int]": [[1], [2]]}


def test_each_step_does_what_it_did(version, bot, released, slack, opener):
    for label, step in json.loads(read_text(version, "steps.json")).items():
        try:
            take_step(step, released, slack, opener)
        except Exception as error:
            error.add_note(f"In the step {label}.")
            raise


def test_each_screen_reads_every_field(version, bot):
    for name, fields in read_shapes(version, "screen_fields.txt").items():
        kinds = {field: kind.removesuffix("!") for field, kind in fields.items()}
        values = {field: VALUES.get(kind) or kind.split("|") for field, kind in kinds.items()}
        required = {field: values[field][0] for field in fields if fields[field].endswith("!")}
        assert bot.screens.decode(f"{name} {json.dumps(required)}")
        for field, choices in values.items():
            encoded = [f"{name} {json.dumps(required | {field: each})}" for each in choices]
            # A renamed field is ignored without an error, so its values would give equal screens.
            assert len(set(map(bot.screens.decode, encoded))) == len(choices), encoded
