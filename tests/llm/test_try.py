from threading import Event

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
