import subprocess
import sys


def test_a_wrong_choice_is_told_without_a_librarys_prefix(contribot):
    result = contribot.run("people", "--format", "xml")
    assert result.status == 2 and "xml" in result.err and "Value error" not in result.err


def test_an_argument_that_is_no_text_gets_one_sentence(repo, contribot):
    repo.commit("Begin")
    contribot("sync", repo.path)
    result = contribot.run("repos", "remove", "--org", "caf\udce9")
    assert result.status == 2 and "not UTF-8" in result.err


def test_another_platform_is_refused_in_one_sentence():
    as_windows = (
        "import sys; from bot.__main__ import run; "
        "sys.platform = 'win32'; sys.modules['fcntl'] = None; run()"
    )
    done = subprocess.run(
        [sys.executable, "-c", as_windows, "sync"], capture_output=True, text=True
    )
    [sentence] = done.stderr.splitlines()
    assert done.returncode == 1 and "Linux and macOS" in sentence and "WSL" in sentence


def test_a_database_named_before_a_subcommand_is_its_default(repo, contribot):
    repo.commit("feat: add export")
    contribot("sync", repo.path, "--db", "other.db")
    contribot("teams", "--db", "other.db", "set", "core", "--person", "ada")
    contribot("teams", "--db", "missing.db", "remove", "core", "--db", "other.db")
    assert contribot.json("people", "--db", "other.db", "claims") == []
    contribot("repos", "--db", "other.db", "remove", "engine")
    assert contribot.json("repos", "--db", "other.db") == []
