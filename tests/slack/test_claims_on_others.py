import sqlite3
from contextlib import closing

import pytest

from bot.playground import RateLimited
from tests.support.repos import ADA, BEN

ADA_AT_HOME = "Ada Lovelace <ada@home.test>"


@pytest.fixture
def ask(repo, contribot, slack, start_bot):
    for author in (ADA, ADA_AT_HOME, BEN):
        repo.commit("feat: add a step", author=author)
    contribot("sync", repo.path)
    start_bot()
    return lambda member, text: slack.command(member, slack.general, f"/profile {text}")


def names(contribot):
    return [each["name"] for each in contribot.json("people")]


def direct_message(slack, member, index=0):
    return slack.wait_for(lambda: slack.messages(slack.dm(member))[index:])[0].text


@pytest.mark.parametrize("address", ["ada@engine.test", "ada@home.test"])
def test_a_claim_on_a_hidden_person_cannot_be_approved(address, contribot, slack, ask):
    contribot("hide", "Ada")
    assert "hidden" not in ask(slack.ben, f"link {address}").text
    assert "someone who is hidden" in direct_message(slack, slack.admin)
    assert f"Ben Okafor claims {address}" in direct_message(slack, slack.ada)

    desk = ask(slack.admin, "admin")
    assert "someone who is hidden" in desk.text and slack.ada.id not in desk.text
    assert "unhide them first" in slack.click(slack.admin, desk, "Approve").text
    [claim] = contribot.json("people", "claims")
    assert "someone who is hidden" in contribot("people", "claims")
    assert "is hidden" in contribot.error("people", "approve", claim["id"])
    assert "is hidden" in contribot.error("people", "link", slack.ben.id, address)
    ask(slack.ben, "unhide")
    assert names(contribot) == ["Ben Okafor"]


def test_a_hidden_member_links_their_own_other_address(contribot, slack, ask):
    ask(slack.ada, "hide")
    ask(slack.ada, "link ada@home.test")
    assert "hidden" not in direct_message(slack, slack.admin)
    slack.click(slack.admin, ask(slack.admin, "admin"), "Approve")
    assert contribot.json("people", "claims") == [] and names(contribot) == ["Ben Okafor"]
    ask(slack.ada, "unhide")
    assert names(contribot) == ["Ada Lovelace", "Ben Okafor"]


def test_a_member_cannot_unhide_another_with_whom_they_share_a_profile(contribot, slack, ask):
    contribot("people", "link", slack.ben.id, "ada@home.test")
    ask(slack.ada, "hide")
    ask(slack.ben, "hide")
    assert "only an admin" in ask(slack.ben, "unhide").text
    assert "Ada Lovelace" not in names(contribot)
    ask(slack.admin, "unhide ada")
    assert "Ada Lovelace" in names(contribot)


@pytest.mark.parametrize("address", ["ada@engine.test", "ada@home.test"])
def test_a_claim_on_a_colleague_warns_the_admin_and_tells_the_colleague(
    address, contribot, slack, ask
):
    ask(slack.ben, f"link {address}")
    assert "another member, Ada Lovelace" in direct_message(slack, slack.admin)
    assert f"Ben Okafor claims {address}" in direct_message(slack, slack.ada)
    assert f"another member, {slack.ada.id}" in contribot("people", "claims")

    desk = ask(slack.admin, "admin")
    assert f"another member, {slack.ada.mention}" in desk.text
    slack.click(slack.admin, desk, "Approve")
    assert "you now share one profile" in direct_message(slack, slack.ada, 1)


def test_an_admins_own_claim_on_a_colleague_waits(contribot, slack, ask):
    assert "waiting for an admin" in ask(slack.admin, "link ben@engine.test").text
    assert "Ines Duarte claims" in direct_message(slack, slack.ben)
    [claim] = contribot.json("people", "claims")
    assert f"member {slack.ben.id} has that address" in contribot("people", "approve", claim["id"])


def test_approval_warns_first_if_slack_could_not_be_asked_before(contribot, slack, ask):
    slack.fail("users.list", RateLimited())
    ask(slack.ben, "link ada@engine.test")
    warned = slack.click(slack.admin, ask(slack.admin, "admin"), "Approve")
    assert f"another member, {slack.ada.mention}" in warned.text
    assert "Ben Okafor claims" in direct_message(slack, slack.ada)
    assert names(contribot) == ["Ada Lovelace", "Ben Okafor"]


def test_forgetting_a_colleague_erases_their_id_from_a_claim(contribot, slack, ask):
    def stored():
        with closing(sqlite3.connect(contribot.db)) as database:
            return str(database.execute("SELECT * FROM claim_owners").fetchall())

    ask(slack.ben, "link ada@engine.test")
    assert slack.ada.id in stored()
    contribot("forget", "Ada Lovelace", "--yes")
    assert slack.ada.id not in stored()


def test_a_member_cannot_unhide_a_colleague_whom_an_admin_hid_and_joined(contribot, slack, ask):
    contribot("hide", "Ada")
    contribot("people", "join", "Ada", "Ben")
    assert "only an admin" in ask(slack.ben, "unhide").text
    assert names(contribot) == []


def test_members_who_hid_while_joined_unhide_themselves_once_apart(contribot, slack, ask):
    contribot("people", "join", "Ada", "Ben")
    ask(slack.ada, "hide")
    ask(slack.ben, "hide")
    contribot("undo", 1)
    ask(slack.ben, "unhide")
    assert names(contribot) == ["Ben Okafor"]
    ask(slack.ada, "unhide")
    assert names(contribot) == ["Ada Lovelace", "Ben Okafor"]


def test_hiding_someone_who_is_hidden_only_by_a_join_outlasts_the_join(contribot, ask):
    contribot("hide", "Ada")
    contribot("people", "join", "Ada", "Ben")
    contribot("hide", "Ben")
    assert "hidden already" in contribot("hide", "Ben")
    contribot("undo", 2)
    assert names(contribot) == []
