import subprocess
import sys

SCRIPT = """
import signal, threading
from bot.service.signals import stop_requests

with stop_requests() as wait:
    threading.Timer(0.1, signal.raise_signal, [signal.SIGTERM]).start()
    wait()
print("stopped")
"""


def test_a_signal_that_reaches_another_thread_still_stops():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=60) == b"stopped\n"
