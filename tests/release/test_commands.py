"""The commands of `commands.txt` and the settings of `settings.toml` are still accepted.

In `commands.txt`, `=` follows a flag that takes a value, and `...` what can be repeated.
"""

import json
import re

import pytest

from bot.settings_sources import load_settings
from tests.release.versions import FOLDER, VERSIONS, in_each_version, read_text, read_toml

COMMANDS = in_each_version(lambda version: read_text(version, "commands.txt").splitlines())


def command_of(line):
    return [word for word in line.split()[1:] if word.isalpha() and word.islower()]


@pytest.mark.parametrize(
    "line",
    [pytest.param(line, id="-".join([version, *command_of(line)])) for version, line in COMMANDS],
)
def test_a_command_takes_the_arguments_and_flags_of_the_release(line, contribot):
    command = command_of(line)
    words = line.split()[1 + len(command) :]
    flags = [word.removesuffix("...") for word in words if word.startswith("-")]
    # Flags are parsed before --help is obeyed, so an unknown one fails and no command runs.
    usage = contribot(*command, "--help", *flags)

    for flag, _, choices in (flag.partition("=") for flag in flags):
        if "|" in choices:
            offered = re.search(rf"^ +{flag} (\S+)", usage, re.MULTILINE)[1]
            assert set(choices.split("|")) <= set(re.findall(r"\w+", offered)), flag

    before = [word for word in words if not word.startswith("-")]
    today = usage.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    today = [word for word in today if "COMMAND" not in word and "ARGS" not in word]
    assert len(today) >= len(before)
    for old, new in zip([*before, *["[]"] * len(today)], today, strict=False):
        assert new.startswith("[") or not old.startswith("["), f"{new} is now required"
        assert "..." in new or "..." not in old, f"{new} can no longer be repeated"


def as_typed(value):
    return value.get_secret_value() if hasattr(value, "get_secret_value") else str(value)


def assert_holds(loaded, written):
    if isinstance(written, dict):
        for key, value in written.items():
            assert_holds(loaded[key] if isinstance(loaded, dict) else getattr(loaded, key), value)
    elif isinstance(written, list):
        for pair in zip(loaded, written, strict=True):
            assert_holds(*pair)
    else:
        assert as_typed(loaded) == str(written)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_setting_is_read_from_the_file(version):
    loaded = load_settings(FOLDER / version / "settings.toml")
    assert_holds(loaded, read_toml(version, "settings.toml"))


@pytest.mark.parametrize("version", VERSIONS)
def test_every_setting_is_read_from_its_variable(version, monkeypatch):
    written, text = read_toml(version, "settings.toml"), read_text(version, "settings.toml")
    variables = dict(re.findall(r"^(\w+) = .*  # (\w+)$", text, re.MULTILINE))
    for name, value in written.items():
        monkeypatch.setenv(variables[name], value if isinstance(value, str) else json.dumps(value))
    assert_holds(load_settings(), written)


@pytest.mark.parametrize("version", VERSIONS[1:])  # Version 0.1 did not list them.
def test_every_choice_of_a_setting_is_accepted(version):
    for name, choices in read_toml(version, "setting_choices.toml").items():
        assert [getattr(load_settings(**{name: each}), name) for each in choices] == choices
