"""Each command of `json_commands.toml` still prints the fields and types of `json_fields.txt`."""

import pytest

from tests.release.versions import VERSIONS, read_shapes, read_toml

PLAIN = {"str": (str,), "int": (int,), "float": (float, int), "bool": (bool,)}


def faults(value, written, path, shapes, met):
    """Yield where the value departs from its written type, and add the objects in it to `met`."""
    if value is None and written.endswith("?"):
        return
    written = written.removesuffix("?")
    if type(value) not in PLAIN.get(written, (list if written[0] == "[" else dict,)):
        yield f"{path} was {written}, and is {value!r:.40}"
    elif written[0] in "[{":
        for each in value.values() if isinstance(value, dict) else value:
            yield from faults(each, written[1:-1], f"{path}[]", shapes, met)
    elif written in shapes:
        met.add(written)
        for field, inner in shapes[written].items():
            if field in value:
                yield from faults(value[field], inner, f"{path}.{field}", shapes, met)
            else:
                yield f"{path}.{field} is gone"


@pytest.mark.parametrize("version", VERSIONS)
def test_json_keeps_its_fields_and_their_types(version, released, slack):
    shapes, met, found = read_shapes(version, "json_fields.txt"), set(), set()
    released("undo", 3)  # So that the fields of an undone decision have values.
    for line, shape in read_toml(version, "json_commands.toml").items():
        output = released.printed_json(line, slack)
        assert output, line
        found |= set(faults(output, shape, f"{line}: ", shapes, met))
    assert sorted(found) == []
    assert met == set(shapes), "an empty list left some objects unchecked"
