"""The buttons and menus of `0.1/screens.toml` and `0.1/lists.toml` still lead to the same work."""

import json

import pytest

from tests.release.posted import assert_right_work, press, read_controls

CONTROLS = read_controls("screens.toml")


@pytest.mark.parametrize("label", CONTROLS)
def test_a_posted_control_opens_its_screen_and_every_field_counts(label, bot, slack):
    control = CONTROLS[label]
    member, surface = getattr(slack, control.get("by", "ada")), control.get("on", "ephemeral")

    text = press(slack, control, member, surface).text
    assert_right_work(control, text)

    # A renamed field is ignored without an error, so the answer would be the same without it.
    name, _, encoded = control.get("value", "menu {}").partition(" ")
    fields = json.loads(encoded)
    for field in fields.keys() - control.get("ignored", []):
        others = {key: value for key, value in fields.items() if key != field}
        without = control | {"value": f"{name} {json.dumps(others)}"}
        assert press(slack, without, member, surface).text != text, f"{field} has no effect"


def test_each_list_behind_a_figure_opens(bot, slack):
    for control in read_controls("lists.toml").values():
        assert_right_work(control, press(slack, control).text)
