"""Write the record of the version in pyproject.toml. The suite does not collect this file.

    uv run pytest tests/release/recording/write_record.py

It stops if an interface needs an example in `examples.toml`, and names it.
"""

import shutil

import pytest

from tests.release.recording import commands, controls, json_fields, python_names, templates
from tests.release.recording.sources import ROOT, VERSION
from tests.release.versions import FOLDER


@pytest.fixture
def version():
    return VERSION


def test_write_the_record(released, slack, opener, request):
    target = FOLDER / VERSION
    assert not target.exists(), (
        f"{target} exists: raise the version, or delete that folder if it is not released."
    )
    files = {
        "commands.txt": commands.commands_text(),
        "settings.toml": commands.settings_text(),
        "setting_choices.toml": commands.choices_text(),
        "python_names.txt": python_names.names_text(),
        **json_fields.files(released, slack),
        **templates.files(released),
    }
    released.restore()
    files |= controls.files(request, released, slack, opener)

    shutil.copytree(ROOT / "templates", target / "templates")
    for name, text in files.items():
        (target / name).write_text(text)
