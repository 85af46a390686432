"""Record the fields of each command's JSON, and their types."""

import re
from pkgutil import resolve_name

from tests.release.recording.commands import all_commands, choices_of
from tests.release.recording.object_shapes import Shapes, json_members
from tests.release.recording.sources import EXAMPLES, require_examples, shapes_text, toml_table


def files(sample, slack):
    examples, shapes, printed = EXAMPLES["json"], Shapes(json_members), {}
    offered = {" ".join(words) for words, params in all_commands() if _prints_json(params)}
    covered = {name for name in offered for line in examples if f"{line} ".startswith(f"{name} ")}
    require_examples("json", offered, covered)

    for line, model in examples.items():
        output = sample.printed_json(line, slack)
        if ":" in model:
            label = shapes.of_type(resolve_name(model))
        else:
            label, objects = model, output if isinstance(output, list) else [output]
            shapes.found[label] = {name: _type_in(objects, name, shapes) for name in objects[0]}
        printed[line] = f"[{label}]" if isinstance(output, list) else label
    fields = re.sub(r":(datetime|date|time)\b", ":str", shapes_text(shapes.found))
    return {"json_commands.toml": toml_table(printed), "json_fields.txt": fields}


def _prints_json(parameters):
    return any("json" in choices_of(each) for each in parameters)


def _type_in(objects, name, shapes):
    """Return the type of a field, from the values that it has in these objects."""
    values = [each[name] for each in objects]
    return shapes.of_value(max(values, key=bool)) + "?" * (None in values)
