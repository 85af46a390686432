"""Time a first sync beside `git log --numstat` and its peers, and then small syncs and start-up.

    uv run python -m benchmarks.sync REPOSITORY... [--rounds N] [--git-who PROGRAM] [--peers]
        [--keep FOLDER]

Each repository is measured in a clone of its own that holds only the default branch. Git, git-who
and the sync take turns, and the medians are compared. Memory is the peak, on Linux, of Contribot
and all its child processes together, without the file pages that the system can drop.
With --keep, the databases stay for `benchmarks/answers.py`.

The method and results are in docs/measurements.md, under "Syncing".
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

CONTRIBOT = str(Path(sys.executable).with_name("contribot"))
SMALL_SYNCS = 10
# A peer is stopped once it has taken this many times as long as the sync.
MAX_PEER_RATIO = 10.5


class Run(NamedTuple):
    seconds: float
    megabytes: float
    # None if it was stopped.
    status: int | None
    lines: int


def measure(*command: str | Path, timeout: float = inf, count: bool = False) -> Run:
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command, stdout=output if count else subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None and time.perf_counter() - start < timeout:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(min(0.25, max(0.005, (time.perf_counter() - start) / 200)))
        seconds, status = time.perf_counter() - start, process.returncode
        process.kill()
        process.wait()
        # A peer may fail on a commit that it cannot read.
        if status and not count:
            raise SystemExit(f"{command} ended with status {status}")
        output.seek(0)
        return Run(seconds, peak / 1024, status, sum(1 for _ in output))


def _kilobytes(pid: int, parent_command: bytes | None = None) -> int:
    total = 0
    with suppress(OSError):
        # Until a new child runs its own program, it shows its parent's memory as its own.
        if (command := Path(f"/proc/{pid}/cmdline").read_bytes()) == parent_command:
            return 0
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
        total += sum(int(line.split()[1]) for line in status if line.startswith("RssAnon"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_kilobytes(int(child), command) for child in children.read_text().split())
    return total


def git(clone: Path, *arguments: str | Path) -> str:
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True).strip()


def last_tips(clone: Path) -> list[str]:
    """Return the tips for the small syncs, oldest first and at least ten commits apart."""
    tips = []
    for sha in git(clone, "rev-list", "--first-parent", f"-{10 * SMALL_SYNCS + 1}", "HEAD").split():
        if not tips or int(git(clone, "rev-list", "--count", f"{sha}..{tips[-1]}")) >= 10:
            tips.append(sha)
    return tips[SMALL_SYNCS::-1]


def compare(
    source: Path, folder: Path, rounds: int, peers: dict[str, float], git_who: Path | None
) -> tuple[int, float]:
    clone, db = folder / "clone.git", folder / "contribot.db"
    git(folder, "clone", "-q", "--bare", "--shared", "--single-branch", "--no-tags", source, clone)
    tips = last_tips(clone)
    git(clone, "update-ref", "HEAD", tips[0])
    commits = int(git(clone, "rev-list", "--count", "HEAD"))
    print(f"\n{source}: {commits:,} commits", flush=True)

    seconds = first_syncs(clone, db, rounds, git_who)
    for peer, max_seconds in peers.items():
        run_peer(peer, clone, commits, seconds, max_seconds)

    small = []
    for tip in tips[1:]:
        git(clone, "update-ref", "HEAD", tip)
        small.append(measure(CONTRIBOT, "sync", "--db", db))
    new = (int(git(clone, "rev-list", "--count", "HEAD")) - commits) / len(small)
    report(f"{new:.0f} new commits", small)
    return commits, seconds


def first_syncs(clone: Path, db: Path, rounds: int, git_who: Path | None) -> float:
    others: dict[str, list[str | Path]] = {
        "git log --numstat": ["git", "-C", clone, "log", "--numstat"]
    }
    if git_who:
        # It needs a work tree, where it reads only the mailmap and the list of ignored commits.
        tree = clone.with_name("tree")
        git(clone, "worktree", "add", "-q", "--detach", tree)
        others["git-who -l"] = [
            "env",
            "-C",
            tree,
            "GIT_WHO_DISABLE_CACHE=1",
            git_who.absolute(),
            "-l",
        ]
    runs: dict[str, list[Run]] = {name: [] for name in others}
    first = []
    for _ in range(rounds):
        for name, command in others.items():
            runs[name].append(measure(*command))
        db.unlink(missing_ok=True)
        first.append(measure(CONTRIBOT, "sync", clone, "--name", "measured/history", "--db", db))
    of_sync = report("first sync", first)
    print(f"  The database has {db.stat().st_size >> 20} MB.")
    for name, of_other in runs.items():
        print(f"  The sync takes {of_sync / report(name, of_other):.2f} of that time.", flush=True)
    return of_sync


def run_peer(peer: str, clone: Path, commits: int, sync_seconds: float, max_seconds: float) -> None:
    script = Path(__file__).with_name("peers.py")
    subprocess.run(["uv", "sync", "--quiet", "--script", script], check=True)
    python = subprocess.check_output(["uv", "python", "find", "--script", script], text=True)
    timeout = min(MAX_PEER_RATIO * sync_seconds, max_seconds)
    run = measure(python.strip(), script, peer, clone, timeout=timeout, count=True)
    ratio = report(peer, [run]) / sync_seconds
    if run.status == 0:
        print(f"  It takes {ratio:.2f} times the sync, for {run.lines:,} commits.", flush=True)
        return
    ending = "was stopped" if run.status is None else "failed"
    pace = f" At that pace: {ratio * commits / run.lines:.1f}." if run.lines else ""
    print(
        f"  It {ending} at {ratio:.2f} times the sync, after {run.lines:,} commits.{pace}",
        flush=True,
    )


def report(label: str, runs: list[Run]) -> float:
    times = sorted(run.seconds for run in runs)
    median, peak = statistics.median(times), max(run.megabytes for run in runs)
    spread = f"  {len(runs)} runs, {times[0]:.2f} to {times[-1]:.2f} s" if runs[1:] else ""
    print(f"  {label:<18} {median:7.2f} s  {peak:5.0f} MB{spread}", flush=True)
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3, help="first syncs of each repository")
    parser.add_argument("--git-who", type=Path, help="the git-who program, to run it too")
    parser.add_argument("--peers", action="store_true", help="also run Perceval and PyDriller")
    parser.add_argument("--pydriller-seconds", type=float, default=inf, help="stop it sooner")
    parser.add_argument("--keep", type=Path, help="an empty folder for the clones and databases")
    arguments = parser.parse_args()
    peers = {"perceval": inf, "pydriller": arguments.pydriller_seconds} if arguments.peers else {}

    starts = [measure(CONTRIBOT, "--help").seconds for _ in range(11)]
    print(f"contribot --help     {statistics.median(starts):7.2f} s  median of 11")
    earlier = None
    with tempfile.TemporaryDirectory() as temporary:
        for number, source in enumerate(arguments.repositories):
            folder = (arguments.keep or Path(temporary)).absolute() / str(number)
            folder.mkdir(parents=True)
            size = compare(source.absolute(), folder, arguments.rounds, peers, arguments.git_who)
            if earlier:
                print(
                    f"  {size[0] / earlier[0]:.1f} times the commits of the one before, "
                    f"{size[1] / earlier[1]:.1f} times the time"
                )
            earlier = size


if __name__ == "__main__":
    main()
