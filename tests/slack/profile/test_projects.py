import pytest

from tests.reports.projects.conftest import BILLING, RELAY, shas  # noqa: F401
from tests.support.repos import BEN, Repo

RELAYS, BILLS = ([title for _, title, _ in each] for each in (RELAY, BILLING))
THEME = "Add a dark theme"


@pytest.fixture
def commits(request, start_bot):
    found = request.getfixturevalue("shas")
    start_bot()
    return found


def profile(slack, member, text="ada", channel=None):
    return slack.command(member, channel or slack.general, f"/profile {text}")


def open_project(slack, member, card, name):
    (control,) = [e for e in card.find("Open") if e.block["text"]["text"].startswith(f"*{name}")]
    return slack.click(member, card, control)


def form_of(slack, member, screen, label):
    opened = slack.click(member, screen, label)
    slack.wait_for(lambda: "Finding" not in slack.latest(opened).text)
    return slack.latest(opened)


def details(slack, member, screen, sha):
    (control,) = [each for each in screen.find("Details") if each.value.startswith(sha)]
    return slack.click(member, screen, control)


def once_it_says(slack, screen, words):
    slack.wait_for(lambda: words in slack.latest(screen).text)
    return slack.latest(screen)


@pytest.mark.parametrize("whose", ["ada", "repo engine", "team core"])
def test_the_card_leads_to_projects_and_their_items(contribot, slack, start_bot, commits, whose):
    contribot.configure('[teams.core]\npeople = ["ada@engine.test"]')
    start_bot()
    card = profile(slack, slack.ben, whose)
    assert card.text.index("*peer relay*") < card.text.index("Latest work")
    assert "*Routine work:* 3 releases and 2 dependency updates" in card.text
    project = open_project(slack, slack.ben, card, "peer relay")
    assert all(f"*{title}*" in project.text for title in RELAYS) and BILLS[0] not in project.text
    assert "*People:* Ada Lovelace" in project.text and not project.find("Edit")
    project = slack.click(slack.ben, project, "Upkeep", index=0)
    assert "Upkeep, tagged by Ben Okafor" in project.text and "*peer relay*" in project.text
    assert len(slack.click(slack.ben, project, "Projects").find("Open")) == 2


def test_the_card_does_not_list_in_its_summary_what_it_lists_below(
    contribot, slack, start_bot, commits
):
    start_bot()
    whole, card = " ".join(contribot("profile", "ada").split()), profile(slack, slack.ada).text
    assert "Another project was" in whole and "routine work included" in whole
    assert "The main project was" in card
    assert "Another project was" not in card and "routine work included" not in card


def test_long_lists_are_paged_within_slacks_limits(repo, contribot, slack, start_bot):
    for n in range(9 * 3 + 9):
        title = f"Add goal{min(n // 3, 8)} part{n} " + "<&>" * 60
        date = f"{2020 + n // 12}-{n % 12 + 1:02}-01"
        repo.commit(f"{title}\n\nUpdates #{min(n // 3, 8) + 1}", {f"api/{n}.py": 9}, date=date)
    contribot("sync", repo.path)
    for n in range(16):
        contribot("achievement", "add", "ada", f"{n} " + "<&>" * 99)
    start_bot()
    card = profile(slack, slack.admin)
    assert len(card.find("Open")) == 5 and "(5 of 9)" in card.text and "(3 of 16)" in card.text
    listed = slack.click(slack.admin, card, "Achievements")
    assert len(slack.click(slack.admin, listed, "Next").find("Remove")) == 1
    listed = slack.click(slack.admin, profile(slack, slack.admin, "repo engine"), "Projects")
    listed = slack.click(slack.admin, listed, "Next")
    assert len(listed.find("Open")) == 1
    project = slack.click(
        slack.admin, slack.click(slack.admin, listed, "Previous"), "Open", index=0
    )
    assert "9 to 12 of 12" in slack.click(slack.admin, project, "Next").text


def test_an_author_edits_a_project_from_home_and_undoes_it(contribot, slack, commits):
    project = open_project(slack, slack.ada, slack.open_home(slack.ada), "peer relay")
    form = form_of(slack, slack.ada, project, "Edit")
    contribot("project", "outcome", commits[RELAYS[0]], "Written since the form opened")
    (other,) = form.find("join")[0].options
    entries = {"name": "<!channel> *Relays*", "join": [other], "add": [THEME]}
    assert slack.submit(slack.ada, form, entries) is None
    project = once_it_says(slack, project, "&lt;!channel&gt;")
    (stored,) = contribot.json("project", "list", "ada")
    assert (stored["items"], stored["outcome"]) == (8, "Written since the form opened")
    assert "Ada Lovelace (author) named the project" in project.text
    assert all("confirm" in each.element for each in project.find("Undo"))
    slack.click(slack.ada, project, "Undo", index=2)
    assert sorted(each["items"] for each in contribot.json("project", "list", "ada")) == [3, 5]


def test_an_item_is_moved_from_its_details(contribot, slack, commits):
    project = open_project(slack, slack.ada, profile(slack, slack.ada), "peer relay")
    item = details(slack, slack.ada, project, commits[RELAYS[3]])

    def move(entries, words):
        form = form_of(slack, slack.ada, slack.latest(item), "Change project")
        slack.submit(slack.ada, form, entries)
        once_it_says(slack, item, words)
        return sorted(each["items"] for each in contribot.json("project", "list", "ada"))

    assert move({"project": "No project"}, "out of the project") == [3, 3]
    slack.wait_for(lambda: f"*{RELAYS[3]}*" not in slack.latest(project).text)
    assert move({"new": "Metrics"}, "started the project") == [1, 3, 3]
    assert move({"project": "peer relay"}, "into the project") == [3, 4]
    seen = details(slack, slack.ben, profile(slack, slack.ben), commits[BILLS[2]])
    assert not seen.find("Change project")


def test_a_form_is_refused_once_its_member_may_not_edit(contribot, slack, start_bot, commits):
    contribot.configure(f'admins = ["{slack.ben.id}"]')
    start_bot()
    project = open_project(slack, slack.ben, profile(slack, slack.ben), "peer relay")
    form = form_of(slack, slack.ben, project, "Edit")
    contribot.configure("")
    start_bot()
    slack.submit(slack.ben, form, {"name": "Mine"})
    slack.wait_for(lambda: "Only a project's" in slack.messages(slack.general, slack.ben)[-1].text)
    assert not contribot.json("history")


def test_an_old_button_finds_its_project_or_else_its_items(contribot, slack, commits):
    shared = slack.click(slack.ada, profile(slack, slack.ada), "Share in channel")
    contribot("project", "join", commits[BILLS[0]], commits[RELAYS[0]])
    contribot("sync", "--rebuild")
    assert f"*{BILLS[1]}*" in open_project(slack, slack.ben, shared, "peer relay").text
    for title in RELAYS:
        contribot("project", "remove", commits[title])
    fallback = open_project(slack, slack.ben, shared, "peer relay")
    assert "no longer grouped" in fallback.text and f"*{RELAYS[0]}*" in fallback.text


def test_a_restricted_repository_stays_out_of_projects_and_their_history(
    tmp_path, contribot, slack, start_bot, commits
):
    vault = Repo(tmp_path / "vault")
    secret = vault.commit("Add the Initech gateway", date="2025-02-10")
    vault.commit("Add Initech keys", {"keys.py": 9}, author=BEN, date="2025-05-10")
    contribot("sync", vault.path)
    private = slack.add_channel("vault")
    contribot.configure(f'[repos.vault]\nchannels = ["{private.id}"]')
    start_bot()
    contribot("project", "add", commits[RELAYS[0]], secret)
    contribot("project", "rename", secret, "Relays for Initech")
    contribot("project", "outcome", secret, "Initech signed")
    assert "Initech signed" in profile(slack, slack.admin, channel=private).text

    card = profile(slack, slack.admin)
    texts = [str(card.blocks)]
    project = open_project(slack, slack.admin, card, "peer relay")
    form = form_of(slack, slack.admin, project, "Edit")
    slack.close_modal(slack.admin, form)
    item = details(slack, slack.admin, project, commits[RELAYS[0]])
    assert "moved an item into the project" in item.text and "named the project" in item.text
    move = form_of(slack, slack.admin, item, "Change project")
    texts += [str(each.blocks) for each in (project, form, item, move)]
    assert not [text for text in texts if "Initech" in text or secret in text]


def test_achievements_say_whose_words_they_are(contribot, slack, commits):
    assert not profile(slack, slack.ben).find("Add an achievement")
    for member, text in ((slack.ada, "Mentored <!here>"), (slack.admin, "Led the outage call")):
        card = profile(slack, member, "ada 2025")
        form = slack.click(member, card, "Add an achievement")
        assert "needs some text" in str(slack.submit(member, form, {"text": "\x07"}).errors)
        slack.submit(member, form, {"text": text})
        once_it_says(slack, card, "Remove")
    card = slack.click(slack.ben, profile(slack, slack.ben), "Share in channel")
    assert "“Mentored &lt;!here&gt;” (December 2025, in their own words)" in card.text
    assert "“Led the outage call” (December 2025, added by Ines Duarte)" in card.text
    assert not slack.click(slack.ben, card, "Achievements").find("Remove")
    listed = slack.click(slack.ada, slack.click(slack.ada, card, "Achievements"), "Remove", index=0)
    assert "outage" not in listed.text and "Mentored" in listed.text


def test_no_performance_work_is_not_a_score(slack, commits):
    quality = slack.click(slack.ada, profile(slack, slack.ada), "Quality")
    assert "*Performance:* none in this period" in quality.text
    assert "*AI Usage:* none in this period" in quality.text and not quality.find(
        "Other items (14)"
    )


@pytest.mark.parametrize("is_restricted", [True, False])
def test_removing_a_repository_does_not_reveal_what_was_written_about_it(
    tmp_path, contribot, slack, start_bot, commits, is_restricted
):
    vault = Repo(tmp_path / "vault")
    secret = vault.commit("Add a gateway", date="2025-02-10")
    contribot("sync", vault.path)
    contribot("project", "add", commits[RELAYS[0]], secret)
    contribot("project", "rename", secret, "Relays for Initech")
    contribot("project", "outcome", secret, "Initech signed")
    if is_restricted:
        contribot.configure(f'[repos.vault]\nmembers = ["{slack.ada.id}"]')
    contribot("repos", "remove", "vault")
    contribot.configure("")
    start_bot()
    card = profile(slack, slack.ben)
    name = "peer relay" if is_restricted else "Relays for Initech"
    for screen in (card, open_project(slack, slack.ben, card, name)):
        assert ("Initech" in str(screen.blocks)) is not is_restricted
    assert "Relays for Initech" in contribot("project", "list", "ada")


def test_the_card_counts_upkeep_as_the_other_surfaces_do(contribot, slack, start_bot, commits):
    contribot("tag", commits[RELAYS[3]], "upkeep")
    contribot.configure("upkeep_as_feature = true")
    start_bot()
    (relay,) = [p for p in contribot.json("project", "list", "ada") if p["name"] == "peer relay"]
    assert (relay["features"], relay["bugs"], relay["upkeep"]) == (3, 1, 0)
    assert "2025 · 3 features · 1 fix\n" in profile(slack, slack.ben).text
