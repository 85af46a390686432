"""A database that does not know of a digest finds it in the channel."""

from datetime import UTC, datetime

import pytest
import time_machine

from bot.playground import RateLimited
from tests.support.repos import CHO

APRIL, MAY, JUNE = "2025-04-01T09:00", "2025-05-01T09:00", "2025-06-01T09:00"


@pytest.fixture
def restore(march, contribot):
    """Call it to go back to the database as it was before any digest."""
    backup = contribot("backup").strip()
    return lambda: contribot("restore", backup)


def test_the_digest_is_not_posted_again_and_its_buttons_work(restore, slack, schedule, start_bot):
    [parent] = schedule.check(APRIL)
    restore()
    assert [each.ts for each in schedule.check(minutes=12)] == [parent.ts]
    ada, _ = slack.thread(parent)
    start_bot()
    assert "tagged by Ada" in slack.click(slack.ada, ada, "Bug").text
    slack.wait_for(lambda: slack.latest(parent).text != parent.text)


def test_the_terminal_finds_it_too_unless_told_to_post_again(restore, slack, schedule, contribot):
    schedule.check(APRIL)
    restore()
    post = ("digest", "--month", "2025-03", "--post", slack.general.id)
    assert "already posted" in contribot.run(*post).err
    assert len(slack.messages(slack.general)) == 1
    restore()
    contribot(*post, "--again")
    assert len(slack.messages(slack.general)) == 2


def test_work_of_digests_since_the_backup_is_not_carried(restore, repo, schedule, contribot):
    repo.commit("feat: add the loom (#3)", author=CHO, date="2025-04-10")
    contribot("sync")
    schedule.check(APRIL)
    schedule.check(MAY)
    restore()
    contribot("sync")
    march, april, may = schedule.check(JUNE)
    assert "export" in march.text and "loom" in april.text
    assert may.text == "No work landed in May 2025."


def test_old_data_does_not_overwrite_the_digest(march, repo, slack, schedule, contribot):
    with time_machine.travel(datetime(2025, 3, 20, tzinfo=UTC)):
        contribot("sync")
    backup = contribot("backup").strip()
    repo.commit("feat: add the loom (#3)", author=CHO, date="2025-03-30")
    contribot("sync")
    schedule.check(APRIL)
    contribot("restore", backup)
    [parent] = schedule.check(minutes=2)
    assert "loom" in parent.text and "contribot sync" in contribot("subscriptions")
    assert "whoever runs it" in slack.messages(slack.dm(slack.ada))[0].text
    assert "whoever runs it" not in contribot("subscriptions")
    contribot("sync")
    [parent] = schedule.check("2025-04-01T11:00", minutes=2)
    assert "loom" in parent.text and len(slack.thread(parent)) == 3
    assert "contribot sync" not in contribot("subscriptions")
    assert schedule.check(MAY)[-1].text == "No work landed in April 2025."


@pytest.mark.parametrize("posts_before_backup", [0, 1])
def test_a_backup_made_during_a_digest_repeats_none_of_it(
    posts_before_backup, march, slack, schedule, contribot
):
    slack.fail("chat.postMessage", RateLimited(120), after=posts_before_backup)
    schedule.check(APRIL)
    backup = contribot("backup").strip()
    schedule.check(minutes=3)
    contribot("restore", backup)
    [parent] = schedule.check(minutes=12)
    assert len(slack.thread(parent)) == 2


def test_a_digest_that_was_waiting_at_the_backup_is_still_posted(march, slack, schedule, contribot):
    slack.fail("chat.postMessage", RateLimited(120))
    schedule.check(APRIL)
    contribot("restore", contribot("backup").strip())
    [parent] = schedule.check(minutes=14)
    assert len(slack.thread(parent)) == 2


def test_a_private_note_is_not_sent_again(march, slack, schedule, contribot, start_bot):
    start_bot()
    slack.command(slack.ada, slack.general, "/profile subscribe me")
    backup = contribot("backup").strip()
    schedule.check("2025-03-30T09:00", minutes=2)
    [note] = slack.messages(slack.dm(slack.ada))
    contribot("restore", backup)
    schedule.check(minutes=12)
    assert [each.ts for each in slack.messages(slack.dm(slack.ada))] == [note.ts]
