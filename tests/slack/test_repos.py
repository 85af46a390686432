from tests.support.forge import hub_fixture  # noqa: F401


def test_an_admin_adds_and_removes_and_members_see_what_they_may(contribot, hub, slack, start_bot):
    contribot.configure(
        f'allowed_hosts = ["127.0.0.1"]\n[repos."acme/secret"]\nmembers = ["{slack.ada.id}"]'
    )
    for name in ("acme/app", "acme/secret", "acme/web"):
        hub.create(name)
    contribot("sync", "acme/app", "acme/secret")
    hub.git.faults["acme/app"] = "password"
    contribot.error("sync")
    start_bot()

    def ask(member, text):
        return slack.command(member, slack.general, f"/profile {text}").text

    def hear(words):
        inbox = slack.dm(slack.admin)
        slack.wait_for(lambda: any(words in m.text for m in slack.messages(inbox)), timeout=40)

    seen = ask(slack.ben, "status")
    assert "1 repository, 1 failing" in seen and "refused the token" in seen
    assert "secret" not in seen and "acme/secret" in ask(slack.ada, "repos")

    assert "Only an admin" in ask(slack.ben, "repos add acme/web")
    assert "Only an admin" in ask(slack.ben, "repos remove acme/app")
    assert "local path" in ask(slack.admin, f"repos add {hub.git.path('acme/web')}")
    assert "local path" in ask(slack.admin, f"repos add {hub.git.path('acme/web').as_uri()}")
    elsewhere = hub.git.url("acme/web").replace("127.0.0.1", "localhost")
    assert "allowed hosts" in ask(slack.admin, f"repos add {elsewhere}")
    assert "names no repository" in ask(slack.admin, "repos remove acme/secret")

    assert "Syncing acme/web" in ask(slack.admin, f"repos add {hub.origin}/acme/web")
    hear("Synced acme/web: 1 new commit.")
    ask(slack.admin, "repos add acme/typo")
    hear("acme/typo was not synced.")
    assert "Removed acme/app" in ask(slack.admin, "repos remove app")
    assert [each["name"] for each in contribot.json("repos")] == ["acme/secret", "acme/web"]
    mirrors = contribot.folder / "contribot.db.mirrors"
    slack.wait_for(lambda: len(list(mirrors.iterdir())) == 2, timeout=40)


def test_a_cure_that_takes_a_terminal_says_who_can_apply_it(repo, contribot, slack, start_bot):
    def ask(text):
        return slack.command(slack.ada, slack.general, f"/profile {text}").text

    start_bot()
    assert "`contribot sync PATH`" in (refusal := ask("status")) and "whoever runs it" in refusal
    repo.commit("feat: add export")
    repo.commit("feat: add import")
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(contribot.folder / "shallow"))
    contribot("sync", contribot.folder / "shallow")
    assert "--unshallow" in (status := ask("status")) and "whoever runs it" in status
    assert "whoever runs it" not in ask("repos frobnicate")
