from threading import Barrier

import pytest

from bot.store import open_store
from bot.store.batches import generation
from bot.store.together import read_together


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "contribot.db", create=True) as opened:
        yield opened


def test_two_connections_share_the_parts_and_keep_their_order(store):
    both = Barrier(2, timeout=30)

    def read(own, part):
        both.wait()
        return own.value("SELECT ? * 2", [part]), own is store

    doubled, by_first = zip(*read_together(store, read, range(4)), strict=True)
    assert doubled == (0, 2, 4, 6) and sum(by_first) == 2


def test_a_connection_that_sees_a_later_sync_reads_nothing(store):
    def slowly(own, _):
        own.value(
            "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 20000) SELECT max(i) FROM n"
        )
        return generation(own)

    with store.snapshot():
        before = generation(store)
        with open_store(store.path) as syncing:
            syncing.set_meta("generation", before + 1)
        assert read_together(store, slowly, range(10)) == [before] * 10
