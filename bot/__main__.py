"""Where the `contribot` command and `python -m bot` start."""

import atexit
import gc
import os
import sys

_INTERRUPTED = 130
_PLATFORMS = ("linux", "darwin")


def run() -> None:
    # Before the imports, which fail where there are no POSIX file locks.
    if sys.platform not in _PLATFORMS:
        sys.exit(
            f"Contribot runs on Linux and macOS, and this is {sys.platform}: "
            "use Docker or, on Windows, WSL."
        )
    # Searching the imported modules for cycles, as they load and again at exit, would take a tenth
    # of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # The matrices are small, and NumPy's idle threads would spin on the cores that answers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from bot.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    run()
