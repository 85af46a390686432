import pytest

from bot.playground import RateLimited
from tests.support.repos import ADA, BEN, Repo

COUNTESS = "countess <countess@home.test>"


@pytest.fixture
def ask(slack):
    return lambda member, text, channel=None: slack.command(
        member, channel or slack.general, f"/profile {text}"
    )


def names(contribot):
    return [each["name"] for each in contribot.json("people")]


def test_a_claim_gives_nothing_until_an_admin_approves_it(repo, contribot, slack, start_bot, ask):
    repo.commit("feat: add export", author=ADA)
    repo.commit("fix: mend the loom", author=COUNTESS)
    contribot("sync", repo.path)
    contribot.configure('who_may_tag = "authors"')
    start_bot()

    assert "waiting for an admin" in ask(slack.ben, "link countess@home.test").text
    told = slack.wait_for(lambda: slack.messages(slack.dm(slack.admin)))
    assert "Ben Okafor claims countess@home.test" in told[0].text
    assert "already waiting" in ask(slack.ben, "link countess@home.test").text
    assert "No commits are linked to you" in ask(slack.ben, "me").text
    assert "Only" in slack.click(slack.ben, ask(slack.ben, "countess"), "Upkeep", index=0).text
    ask(slack.ben, "hide")
    assert names(contribot) == ["Ada Lovelace", "countess"]
    assert "Only an admin" in ask(slack.ben, "admin").text
    assert "Only an admin" in ask(slack.ben, "hide ada").text
    assert "Only an admin" in ask(slack.ben, f"unhide {slack.ada.mention}").text

    desk = ask(slack.admin, "admin")
    slack.click(slack.admin, desk, "Refuse")
    assert "refused" in slack.wait_for(lambda: slack.messages(slack.dm(slack.ben)))[0].text
    assert "refused your claim" in ask(slack.ben, "link").text
    assert "not waiting" in slack.click(slack.admin, desk, "Approve").text

    slack.click(slack.ada, ask(slack.ada, "link countess@home.test"), "Withdraw")
    assert contribot.json("people", "claims") == []
    ask(slack.ada, f"link {COUNTESS}")
    slack.wait_for(lambda: len(slack.messages(slack.dm(slack.admin))) == 3)
    approved = slack.click(slack.admin, ask(slack.admin, "admin"), "Approve")
    contribot("sync", "--rebuild")
    assert names(contribot) == ["Ada Lovelace"] and "loom" in ask(slack.ada, "me").text

    disowned = slack.click(slack.ada, ask(slack.ada, "link"), "Not mine", index=1)
    assert names(contribot) == ["Ada Lovelace", "countess"]
    slack.click(slack.ada, disowned, "Undo")
    assert names(contribot) == ["Ada Lovelace"]
    slack.click(slack.admin, approved, "Undo", index=0)
    assert names(contribot) == ["Ada Lovelace", "countess"]

    [claim] = contribot.json("people", "claims")
    assert "No message is sent" in contribot("people", "approve", claim["id"])
    assert names(contribot) == ["Ada Lovelace"]
    assert "by id" in contribot.error("people", "link", "ines", "ada@engine.test", status=2)
    contribot("people", "link", slack.admin.id, "countess@home.test")
    assert "loom" in ask(slack.admin, "me").text
    assert "not one e-mail address" in ask(slack.ben, "link countess").text
    assert "cannot be claimed" in ask(slack.ben, "link root@localhost").text


def test_a_claim_is_not_called_failed_when_no_admin_can_be_told(
    repo, contribot, slack, start_bot, ask
):
    repo.commit("fix: mend the loom", author=COUNTESS)
    contribot("sync", repo.path)
    start_bot()
    slack.fail("users.list", RateLimited())
    ask(slack.ben, "link countess@home.test")
    start_bot()
    [answer] = slack.messages(slack.general, slack.ben)
    assert "waiting for an admin" in answer.text


def test_an_admin_joins_dismisses_and_splits_while_an_admin(repo, contribot, slack, start_bot, ask):
    for author in ("John Smith <john@engine.test>", "John Smith <smith@loom.test>", ADA, COUNTESS):
        repo.commit("feat: add a step", author=author)
    contribot("sync", repo.path)
    start_bot()

    desk = ask(slack.admin, "admin")
    dismissed = slack.click(slack.admin, desk, "Not the same")
    assert not dismissed.find("Join")
    slack.click(slack.admin, slack.click(slack.admin, dismissed, "Undo"), "Join")
    assert names(contribot) == ["Ada Lovelace", "countess", "John Smith"]
    assert "already" in slack.click(slack.admin, desk, "Join").text

    joined = ask(slack.admin, "admin ada + countess")
    assert names(contribot) == ["Ada Lovelace", "John Smith"]
    after = slack.click(slack.admin, joined, "Split off", index=1)
    assert names(contribot) == ["Ada Lovelace", "countess", "John Smith"]

    slack.admin.admin = False
    decided = contribot.json("history")
    for screen in (desk, joined, after):
        for control in screen.buttons:
            assert "Only an admin" in slack.click(slack.admin, screen, control).text
    assert contribot.json("history") == decided


def test_a_member_hides_and_reveals_nobody_else(repo, contribot, slack, start_bot, ask):
    repo.commit("feat: add export", author=ADA)
    repo.commit("fix: mend export", author="Cho Min-seo <ada@engine.test>")
    contribot("sync", repo.path)
    start_bot()

    ask(slack.ada, "hide")
    assert names(contribot) == ["Cho Min-seo"]
    assert "is hidden" in ask(slack.ada, "link").text
    assert "unhide NAME" in ask(slack.admin, "hide cho").text
    ask(slack.ada, "unhide")
    assert names(contribot) == ["Ada Lovelace"]

    assert "from the first" in ask(slack.ben, "hide").text
    repo.commit("feat: add import", author=BEN)
    contribot("sync")
    assert names(contribot) == ["Ada Lovelace"]
    ask(slack.admin, f"unhide {slack.ben.mention}")
    assert names(contribot) == ["Ada Lovelace", "Ben Okafor"]


def test_outsiders_and_shared_channels_get_nothing(repo, contribot, slack, start_bot, ask):
    repo.commit("feat: add export", author=ADA)
    contribot("sync", repo.path)
    guest = slack.add_member("Gus Guest", "ada@engine.test", guest=True)
    stranger = slack.add_member("Sam Stranger", "sam@other.test", stranger=True, admin=True)
    members = [slack.ada, guest, stranger]
    shared = slack.add_channel("partners", members, shared=True)
    inside = slack.add_channel("inside", members)
    router = start_bot()

    posted = slack.click(slack.ada, ask(slack.ada, "me", inside), "Share in channel")
    for outsider in (guest, stranger):
        for word in {"ada", *(usage.partition(" ")[0] for usage in router.usage)}:
            assert "full members" in ask(outsider, word, inside).text
        for control in posted.controls:
            choice = next(iter(control.options), None)
            assert "full members" in slack.click(outsider, posted, control, choice).text
    assert "full members" in slack.open_home(guest).text

    refusal = slack.click(slack.ada, ask(slack.ada, "me", shared), "Share in channel")
    assert "shared with another" in refusal.text
    assert "shared with another" in ask(slack.ada, "subscribe", shared).text
    assert "shared with another" in contribot.error(
        "digest", "--month", "2025-01", "--post", shared.id
    )
    assert not slack.messages(shared) and contribot.json("history") == []

    form = ask(slack.admin, "subscribe")
    slack.admin.guest = True
    assert "full members" in str(slack.submit(slack.admin, form).errors)
    assert contribot.json("subscriptions") == []

    contribot.configure("allow_guests = true\nallow_external_channels = true")
    start_bot()
    assert "Only an admin" in ask(stranger, "admin", shared).text
    slack.click(stranger, ask(stranger, "ada", shared), "Share in channel")
    assert "export" in slack.messages(shared)[0].text


def test_a_restricted_repository_adds_no_name_or_address(repo, contribot, slack, start_bot, ask):
    repo.commit("feat: add export", author=ADA)
    repo.commit("feat: add import", author="John Smith <john@engine.test>")
    vault = Repo(contribot.folder / "vault")
    for author in ("Ada Lovelace <ada@secret.test>", "John Smith <smith@secret.test>", BEN):
        vault.commit("feat: add secret keys", author=author)
    contribot("sync", repo.path)
    contribot("sync", vault.path, "--name", "acme/secret")
    contribot.configure(f'[repos."acme/secret"]\nmembers = ["{slack.ben.id}"]')
    start_bot()

    for text in ("link", "me", "john", "repo", "status", "who knows keys", "digest 2025-01"):
        assert "secret" not in ask(slack.ada, text).text
    for text in ("admin", "admin ada", "admin okafor", "okafor", "okafr"):
        answer = ask(slack.admin, text).text
        assert "secret" not in answer and "Ben" not in answer
    assert "secret keys" in ask(slack.ben, "me").text
