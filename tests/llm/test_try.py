import time
from threading import Event

import pytest

from tests.playground.test_try_session import trying
from tests.support.model_server import evidence_in, faithful


def test_try_asks_the_model_for_the_first_card(repo, contribot, model):
    asked_for_summary = Event()

    def answer(request):
        if "CSV export" in str(evidence_in(request).get("other_items")):
            asked_for_summary.set()
        return faithful(request)

    model.answer = answer
    with trying(contribot, repo.path):
        assert asked_for_summary.wait(60)


@pytest.mark.parametrize("decision", ["hide", "withhold"])
def test_try_leaves_the_model_out_if_it_would_get_what_the_database_keeps_private(
    repo, contribot, model, shas, decision
):
    contribot(*(["hide", "Ada"] if decision == "hide" else ["item", "withhold", shas[2]]))
    process = contribot.spawn("try", "--no-browser", repo.path, cwd=contribot.folder)
    try:
        assert process.stdout.readline().startswith("http://")
        # It would be asked within two seconds.
        time.sleep(3)
    finally:
        process.terminate()
        _, told = process.communicate(timeout=60)
    assert model.requests == []
    assert "The language model is not used" in told and "--db" in told
