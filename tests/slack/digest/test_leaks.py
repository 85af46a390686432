"""Random histories repeat a withheld title and a hidden name by every route that is known."""

import json
import random
import re
from collections import deque

import pytest

from tests.support.jira_standin import EMAIL, TOKEN, JiraStandIn
from tests.support.model_server import model_server
from tests.support.repos import ADA, BEN, CHO, Repo

FORMATS = ("text", "json", "markdown", "html")
PEOPLE = [
    ("Zofia", "Quillfeather", "inkwell9"),
    ("Tancredi", "Vasseur", "tv-loom"),
    ("Ottoline", "Brækhus", "obraekhus"),
]
CODE_NAMES = ["Nightingale", "Initech", "Halcyon"]
MAX_CLICKS = 40


class History:
    """Two months of work by Ada and Ben, around one secret item and one person to hide."""

    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)
        given, family, login = PEOPLE[seed % len(PEOPLE)]
        self.name, self.login = f"{given} {family}", login
        self.address = f"{login}@users.noreply.github.com"
        self.code_name = self.random.choice(CODE_NAMES)
        self.hidden = re.compile("|".join([given, family, login]), re.IGNORECASE)
        self.withheld = re.compile(self.code_name, re.IGNORECASE)
        self.title = f"add the {self.code_name} merger dashboard"
        self.branch = f"feature/{self.code_name.lower()}-deal"
        self.folder = self.random.choice([given, family, f"{family}_lab"]).lower()

        self.plain = repo.commit("feat: add the ledger export", date="2025-02-01")
        repo.branch(self.branch)
        self.secret = repo.commit(f"feat: load prices for {self.code_name}")
        repo.merge(self.branch, f"Merge pull request #7 from acme/{self.branch}\n\n{self.title}")
        steps = [*self.repeats_of_title(repo.head()), *self.mentions_of_person()]
        self.random.shuffle(steps)
        for number, (message, files, author) in enumerate(steps):
            day = f"2025-{'02' if number < 3 else '03'}-{number + 8:02}"
            repo.commit(message, files, author=author or self.random.choice([ADA, BEN]), date=day)

    def repeats_of_title(self, merge):
        messages = [
            f'Revert "feat: {self.title}"',
            f"fix: take {self.code_name} off the home page\n\nThis reverts commit {merge}.",
            f'Reland "{self.title.capitalize()}" (#21)',
            f"fix: follow-up to {self.title.upper()}",
            f"feat: finish {self.branch}",
            f"feat(api): load prices for {self.code_name} again",
        ]
        return [(message, {f"dashboard/{n}.py": 40}, None) for n, message in enumerate(messages)]

    def mentions_of_person(self):
        person, folder = f"{self.name} <{self.address}>", self.folder
        forms = [self.name, self.name.upper(), self.address, f"@{self.login}", self.login]
        return [
            ("feat: add a spindle", None, person),
            (f"feat: add a shuttle\n\nCo-authored-by: {person}", None, BEN),
            *((f"feat: give {each} an account", None, None) for each in forms),
            (f"fix: mend {folder}/plots/chart.py", None, None),
            (f"feat({folder}): add a notebook", None, None),
            *(
                (f"feat: add {noun} plots (#{n})", {f"{folder}/plots.py": 30}, ADA)
                for n, noun in enumerate(("yearly", "polar", "stacked", "radar", "violin"), 30)
            ),
            (f"feat: add a bobbin\n\nAs {self.name} asked.", {"src/bobbin.py": 300}, ADA),
            ("fix: mend the axes", {f"src/{folder}.py": 3}, ADA),
            ("fix: mend the legend", {f"src/{folder}.py": 3}, BEN),
        ]


@pytest.fixture
def prompts(monkeypatch):
    monkeypatch.setenv("CONTRIBOT_LLM_READS", "descriptions")
    with model_server(monkeypatch) as server:
        yield server.requests


def narratives_in(value):
    if isinstance(value, dict):
        yield value.get("narrative")
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from narratives_in(each)


def sent(*contents):
    """Return all that Slack got of these messages or views, buttons' values included."""
    parts = [[each.blocks, getattr(each, "fallback", "")] for each in contents]
    return json.dumps(parts, ensure_ascii=False)


def screens_from(slack, member, first_screens):
    """Yield the screens, and those that their buttons lead to, pressing each label once."""
    waiting, pressed = deque(first_screens), set()
    while waiting:
        yield (screen := waiting.popleft())
        for button in screen.buttons:
            leads_on = button.action_id.startswith(("show", "details"))
            if leads_on and button.label not in pressed and len(pressed) < MAX_CLICKS:
                pressed.add(button.label)
                waiting.append(slack.click(member, screen, button))


def assert_clean(pattern, texts):
    for where, text in texts.items():
        if found := pattern.search(text):
            pytest.fail(f"{where}: {text[max(0, found.start() - 150) : found.end() + 50]}")


@pytest.mark.parametrize("seed", range(3))
def test_nothing_hidden_or_withheld_shows_by_any_route(
    seed, repo, contribot, slack, schedule, start_bot, prompts
):
    history = History(repo, seed)
    contribot("sync", repo.path)
    contribot("item", "note", history.plain, f"Prepares to {history.title}, says {history.name}")
    contribot("project", "start", history.plain, f"To {history.title}")
    standing = (each for each in contribot.json("items") if not each["reverted"])
    repeat = next(each for each in standing if history.branch in each["title"])
    contribot("project", "add", history.plain, repeat["commits"][0])
    contribot("project", "outcome", history.plain, f"Unblocked {history.name}")
    contribot("achievement", "add", "Ada", f"Mentored {history.name}", "--month", "2025-02")
    contribot("achievement", "add", history.address, "Ran an incident", "--month", "2025-02")
    projects = contribot("project", "list", "Ada", "--format", "json")
    assert history.hidden.search(projects) and history.withheld.search(projects)
    contribot("subscribe", slack.general.id)
    [posted] = schedule.check("2025-04-01T09:00")
    before = sent(posted, *slack.thread(posted))
    assert history.hidden.search(before) and history.withheld.search(before)

    contribot("item", "withhold", history.secret)
    contribot("hide", history.address)
    [posted] = schedule.check(minutes=2)
    start_bot()

    def ask(text):
        return slack.command(slack.ada, slack.general, f"/profile {text}")

    def run(*arguments):
        return {" ".join(arguments): contribot(*arguments)}

    described = {
        "posted": sent(posted, *slack.thread(posted)),
        "shared": sent(slack.click(slack.ada, ask("who knows dashboard"), "Share in channel")),
    }
    listed = run("item", "show", history.secret) | run("tags", "export") | run("history")
    for month in ("2025-02", "2025-03"):
        contribot("narrate", "--month", month)
        described[f"preview {month}"] = sent(ask(f"digest {month}"))
        for form in FORMATS:
            described |= run("digest", "--month", month, "--format", form)
    for subject in (["Ada"], ["Ben"], ["--repo", "engine"]):
        profile = contribot.json("profile", *subject)
        described[f"narratives {subject}"] = str(list(narratives_in(profile)))
        described |= run("project", "list", *subject, "--format", "json")
        contribot("narrate", *subject)
        for form in FORMATS:
            listed |= run("profile", *subject, "--full", "--format", form)
    described |= run("project", "show", history.plain)
    events = contribot.json("item", "show", history.plain)["history"]
    described["project history"] = str([e["deed"] for e in events if "project" in e["action"]])
    assert "moved an item into the project" in described["project history"]
    assert prompts
    described["prompts"] = str(prompts)
    for command in (["items"], ["people"], ["experts", "account"], ["experts", "python"]):
        listed |= run(*command, "--format", "json") | run(*command)
    first = [ask(text) for text in ("me", "ben", "repo engine", "who knows account")]
    screens = list(screens_from(slack, slack.ada, [*first, slack.open_home(slack.ada)]))
    assert len(screens) > 3 * len(first)
    listed |= {f"screen {number}": sent(each) for number, each in enumerate(screens)}

    assert_clean(history.withheld, described)
    assert_clean(history.hidden, described | listed)
    assert "plots" in described["posted"] and "Who knows" in described["shared"]
    assert history.title in listed["items"] and "give someone an account" in listed["items"]


def test_withholding_an_item_redraws_the_later_digest_that_has_its_revert(
    repo, contribot, slack, schedule
):
    secret = repo.commit("feat: add the Initech merger dashboard", date="2025-02-10")
    repo.revert(secret, author=BEN, date="2025-03-10")
    contribot("sync", repo.path)
    contribot("subscribe", slack.general.id)
    [posted] = schedule.check("2025-04-01T09:00")
    assert "Initech" in slack.thread(posted)[0].text

    contribot("item", "withhold", secret)
    [posted] = schedule.check(minutes=2)
    assert "Initech" not in sent(posted, *slack.thread(posted))


def test_joining_an_alias_to_a_hidden_person_redraws_the_digest(
    march, repo, contribot, slack, schedule
):
    alias = "Night Owl <owl@home.test>"
    repo.commit("fix: mend the mill", author=BEN)
    repo.commit("feat: add a cipher wheel", author=alias)
    contribot("sync")
    contribot("hide", "Ben Okafor")
    [posted] = schedule.check("2025-04-01T09:00", minutes=2)
    assert "Night Owl" in sent(*slack.thread(posted))

    repo.commit("chore: map an address", {".mailmap": f"{BEN} {alias}\n"})
    contribot("sync")
    [posted] = schedule.check(minutes=2)
    assert not re.search("Night Owl|cipher", sent(posted, *slack.thread(posted)))


def test_a_removed_repository_leaves_the_digest_until_it_is_added_again(
    march, tmp_path, contribot, slack, schedule
):
    def shown():
        [posted] = schedule.check(minutes=2)
        return "\n".join(each.text + each.fallback for each in [posted, *slack.thread(posted)])

    vault = Repo(tmp_path / "vault")
    for noun in ("lock", "key", "door", "hinge", "bolt", "alarm"):
        vault.commit(f"feat: add a {noun}", {f"{noun}/a.py": 9}, author=CHO, date="2025-02-03")
    vault.commit("feat: add a cipher wheel", author=CHO, date="2025-03-04")
    vault.git("tag", "v7.0.0")
    contribot("sync", vault.path)
    schedule.at("2025-04-01T09:00")
    before = shown()
    assert "cipher" in before and "v7.0.0" in before and "(Feb: 7)" in before

    contribot("repos", "remove", "vault")
    after = shown()
    assert "mend the crash" in after and not re.search("vault|cipher|Cho|v7.0.0", after)
    assert "*2 commits* (Feb: 1)" in after

    contribot("sync", vault.path)
    assert shown() == before

    contribot("repos", "remove", "*")
    assert "no repository is available here" in shown()


def test_an_old_button_does_not_show_an_area_named_after_a_hidden_person(
    repo, contribot, slack, start_bot
):
    repo.commit("feat: add a spindle", author="Zofia Quillfeather <zq@engine.test>")
    for noun in ("yearly", "polar", "stacked"):
        repo.commit(f"feat: add {noun} plots", {f"quillfeather/{noun}.py": 30})
    contribot("sync", repo.path)
    start_bot()
    card = slack.command(slack.ada, slack.general, "/profile me")
    old = slack.click(slack.ada, card, "Repositories")
    [(menu, area)] = [(c, o) for c in old.controls for o in c.options if "quillfeather" in o]

    contribot("hide", "Zofia")
    assert "not available" in slack.click(slack.ada, old, menu, area).text


@pytest.mark.parametrize("cause", ["security level", "unlisted project", "hidden person"])
def test_a_posted_digest_loses_a_tickets_title(
    cause, repo, contribot, slack, schedule, monkeypatch
):
    with JiraStandIn(cloud=True) as jira:
        monkeypatch.setenv("JIRA_EMAIL", EMAIL)
        monkeypatch.setenv("JIRA_TOKEN", TOKEN)
        contribot.configure(f'jira_url = "{jira.origin}"\ntracker_projects = ["ENG"]')
        ticket = jira.add("ENG-1", "Falcon for Ben Okafor", "Epic")
        repo.commit("feat: ENG-1 queue writes (#1)", date="2025-03-03")
        repo.commit("feat: ENG-1 replay the log (#2)")
        repo.commit("fix: mend the carry (#3)", author=BEN)
        contribot("sync", repo.path)
        contribot("subscribe", slack.general.id)
        [posted] = schedule.check("2025-04-01T09:00", minutes=2)
        assert "Falcon for Ben Okafor" in posted.text
        if cause == "security level":
            ticket.change(security="Board only")
        elif cause == "unlisted project":
            contribot.configure(f'jira_url = "{jira.origin}"')
        else:
            contribot("hide", "ben")
        contribot("sync")
    [posted] = schedule.check(minutes=2)
    shown = "".join(each.text + each.fallback for each in [posted, *slack.thread(posted)])
    assert "for Ben Okafor" not in shown
