"""Each phrase of `slash_syntax.toml`, typed after the slash command, still gets its answer."""

import pytest

from tests.release.versions import VERSIONS, read_toml


@pytest.mark.parametrize("version", VERSIONS)
def test_each_phrase_gets_its_answer(version, bot, slack):
    expected = read_toml(version, "slash_syntax.toml")
    answers = {
        typed: slack.command(slack.ada, slack.general, f"/profile {typed}").text
        for typed in expected
    }
    assert {typed: text for typed, text in answers.items() if expected[typed] not in text} == {}
