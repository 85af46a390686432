"""Record the commands with their flags, and the settings."""

from enum import EnumType
from typing import Literal, get_args, get_origin

import typer.main
from pydantic import BaseModel

from bot.cli import build_cli
from bot.settings import Settings
from bot.settings_sources import variable_name
from tests.release.recording.sources import EARLIER, EXAMPLES, require_examples, toml_table
from tests.release.versions import read_toml


def all_commands(command=None, words=()):
    """Yield the words of each command or group, and its parameters."""
    command = command or typer.main.get_command(build_cli())
    yield words, command.params
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from all_commands(child, (*words, name))


def commands_text():
    return "".join(
        " ".join(["contribot", *words, *(word for each in params for word in _usage(each))]) + "\n"
        for words, params in all_commands()
    )


def choices_of(parameter):
    hint = parameter.type_descriptor.annotation
    if isinstance(hint, EnumType):
        return [each.value for each in hint]
    return get_args(hint) if get_origin(hint) is Literal else ()


def _usage(parameter):
    if parameter.param_type_name == "argument":
        name = parameter.name.upper() + "..." * (parameter.nargs == -1)
        return [name if parameter.required else f"[{name}]"]
    value = "|".join(choices_of(parameter) or ["X"])
    ending = "" if parameter.is_flag else f"={value}" + "..." * parameter.multiple
    return [flag + ending for flag in (*parameter.opts, *parameter.secondary_opts)]


def settings_text():
    values = read_toml(EARLIER[-1], "settings.toml") | EXAMPLES["settings"]
    require_examples("settings", _keys_of(Settings), _keys_in(values))
    return "# Every setting, none at its default, with its variable.\n" + "".join(
        f"{toml_table({name: values[name]}).strip()}  # {variable_name(name)}\n"
        for name in Settings.model_fields
    )


def choices_text():
    types = {name: field.annotation for name, field in Settings.model_fields.items()}
    return toml_table(
        {name: list(get_args(each)) for name, each in types.items() if get_origin(each) is Literal}
    )


def _keys_of(model):
    """Yield the model's keys, with those of its tables as in `teams.people`."""
    for name, field in model.model_fields.items():
        yield name
        for inner in get_args(field.annotation):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                yield from (f"{name}.{key}" for key in inner.model_fields)


def _keys_in(values):
    for name, value in values.items():
        yield name
        if isinstance(value, dict | list):
            tables = value.values() if isinstance(value, dict) else value
            yield from (f"{name}.{key}" for each in tables if type(each) is dict for key in each)
