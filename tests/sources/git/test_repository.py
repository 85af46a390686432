import io
import os

import pytest
from hypothesis import given, settings, strategies as st

from bot.core.errors import ContribotError
from bot.core.records import FileChange, Identity
from bot.sources.git import GitRepository, parsing
from bot.sources.git.landing import Graph
from tests.support.repos import ADA, BEN, Repo


def read_all(path):
    git = GitRepository(path)
    return list(git.read_commits(landing.sha for landing in git.landings()))


def test_odd_paths_renames_and_binaries(repo):
    odd = [
        'a b/"quoted".py',
        "tab\there.py",
        "new\nline.py",
        "ünï/文.py",
        os.fsdecode(b"caf\xe9.py"),
    ]
    repo.commit("Add", {**dict.fromkeys(odd, 2), "logo.png": b"\x89PNG\0\1", "old.py": 50})
    repo.git("mv", "old.py", "new.py")
    repo.commit("Move", {"new.py": 1})
    first, second = (read.commit for read in read_all(repo.path))
    assert {file.path: file.added for file in first.files} == {
        'a b/"quoted".py': 2,
        "tab here.py": 2,
        "new line.py": 2,
        "ünï/文.py": 2,
        "café.py": 2,
        "logo.png": 0,
        "old.py": 50,
    }
    assert second.files == [FileChange("new.py", 1, 0)]


def test_messages_in_legacy_encodings_with_controls_or_none(repo):
    repo.git("config", "i18n.commitEncoding", "Shift_JIS")
    repo.commit("修正".encode("shift_jis"))
    repo.git("config", "--unset", "i18n.commitEncoding")
    repo.commit("\x01Ring \x1b[31mthe bell\x07 \u202eabc")
    repo.commit("")
    assert [read.commit.subject for read in read_all(repo.path)] == [
        "修正",
        "Ring the bell abc",
        "",
    ]


@pytest.mark.parametrize("text", ["", "José", "“Zoë”", "Þórður"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_with_no_declared_encoding(text, encoding):
    assert parsing.decode(text.encode(encoding)) == text


def test_a_huge_message_is_cut_and_keeps_its_trailers(repo):
    repo.commit(
        f"{'é' * 5000}\n\n{'füll ' * 400_000}\n\nCO-AUTHORED-BY: {BEN}\nCo-authored-by: {ADA}"
    )
    (read,) = read_all(repo.path)
    assert len(read.commit.subject) == parsing.MAX_SUBJECT
    assert len(read.commit.body) < parsing.MAX_BODY + 10
    assert read.commit.body.startswith("füll")
    assert read.commit.coauthors == (Identity("Ben Okafor", "ben@engine.test"),)


def test_a_message_that_ends_like_the_start_of_an_earlier_commit_stays_its_own(repo):
    first = repo.commit("Add a", {"a.py": 2})
    second = repo.commit(f"Add b\n\n\x01{first}", {"b.py": 3})
    read = [(each.commit.sha, each.commit.files[0].path, each.gap) for each in read_all(repo.path)]
    assert read == [(first, "a.py", ""), (second, "b.py", "")]


def test_files_past_the_limit_are_cut_with_notice(repo, contribot, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_FILES", 3)
    sha = repo.commit("Import", {f"file{n}.py": 1 for n in range(5)})
    repo.commit("Go on")
    assert sha[:10] in contribot.run("sync", repo.path).err
    assert contribot.json("profile", "ada")["totals"]["lines"] == 4


def test_the_users_configuration_changes_nothing(repo, tmp_path, monkeypatch):
    repo.commit("Añadir", {"ñ.py": 30, ".mailmap": "Other <other@x.test> <ada@engine.test>\n"})
    repo.git("mv", "ñ.py", "moved.py")
    repo.commit("Move", {"moved.py": 1})
    expected = read_all(repo.path)
    (tmp_path / "attributes").write_text("*.py -diff\n")
    (tmp_path / "gitconfig").write_text(
        "[log]\nshowSignature=true\nmailmap=true\nshowRoot=false\n"
        "[diff]\nrenames=false\nalgorithm=patience\nrenameLimit=1\nexternal=false\n"
        "[i18n]\nlogOutputEncoding=ISO-8859-1\n[color]\nui=always\n[format]\npretty=oneline\n"
        f"[core]\nquotePath=true\nbigFileThreshold=1\nattributesFile={tmp_path}/attributes\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    repo.write(".gitattributes", "*.py -diff\n")
    assert read_all(repo.path) == expected


def test_the_default_branch_is_read_whatever_is_checked_out(repo, tmp_path):
    main = repo.commit("On main")
    repo.branch("topic")
    topic = repo.commit("Not landed")
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "tree")
    assert GitRepository(repo.path).head() == main
    assert GitRepository(tmp_path / "tree").head() == main
    assert GitRepository(repo.path / "src").root == repo.path
    assert GitRepository(repo.path).head("topic") == topic
    with pytest.raises(ContribotError, match="no branch 'absent'"):
        GitRepository(repo.path).head("absent")

    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    repo.git("clone", "-q", ".", tmp_path / "clone")
    assert GitRepository(tmp_path / "bare.git").head() == topic
    assert GitRepository(tmp_path / "clone").head() == topic


def test_sha256_and_an_unusual_branch(tmp_path, contribot):
    repo = Repo(tmp_path / "modern", "--object-format=sha256", "-b", "develop")
    sha = repo.commit("Begin")
    contribot("sync", repo.path)
    contribot("tag", sha, "bug")
    assert [(item["commits"], item["kind"]) for item in contribot.json("items")] == [([sha], "bug")]


def test_commits_land_with_the_first_parent_commit_through_their_innermost_merge(repo):
    root = repo.commit("Root", date="2025-01-01")
    repo.branch("release")
    direct = repo.commit("Direct")
    repo.branch("topic")
    nested = repo.commit("Nested")
    inner = repo.merge("topic", "Merge topic", into="release")
    outer = repo.merge("release", "Merge release", date="2025-03-01")
    landings = list(GitRepository(repo.path).landings())
    assert [(each.sha, each.via) for each in landings] == [
        (root, None),
        (direct, outer),
        (nested, inner),
        (inner, outer),
        (outer, None),
    ]
    assert {each.landed_at for each in landings[1:]} == {int(repo.now.timestamp())}


def test_a_partial_clone_is_filled_and_counted(repo, tmp_path):
    repo.commit("One", {"a.py": 3})
    repo.commit("Two", {"a.py": 4})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    clone = tmp_path / "partial"
    repo.git("clone", "-q", "--bare", "--filter=tree:0", repo.path.as_uri(), clone)
    git = GitRepository(clone)
    git.fetch_missing_files(git.head())
    repo.path.rename(tmp_path / "gone")
    assert [read.commit.files[0].added for read in read_all(clone)] == [3, 4]


_PIECES = [
    b"\0",
    b"\x01",
    b"\n",
    b"\t",
    b"-",
    b"12",
    b"M",
    b"\xff",
    b"a" * 40,
    b"1\t2\t",
    b"9" * 30,
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(_PIECES) | st.binary(max_size=8), max_size=60))
def test_any_bytes_parse_to_commits_that_can_be_stored(pieces):
    for commit, _ in parsing.parse_commits(io.BytesIO(b"".join(pieces))):
        assert 0 <= commit.authored_at < 2**38
        for text in (commit.subject, *commit.author, *(file.path for file in commit.files)):
            assert "\n" not in text and "\x1b" not in text and text.encode() is not None
        assert all(0 <= file.added < 2**63 for file in commit.files)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(["Co-authored-by:", " ", "<", ">", "\n", "a@b.c", '"']) | st.text())
)
def test_any_trailers_give_distinct_people_other_than_the_author(pieces):
    author = Identity("", "a@b.c")
    found = parsing.coauthors_in("".join(pieces), author)
    assert author not in found and len(set(found)) == len(found)
    assert all(any(each) and "\n" not in each.name + each.email for each in found)


@settings(max_examples=100)
@given(st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=3, unique=True), max_size=25))
def test_every_commit_of_any_graph_lands_once_and_after_its_parents(steps):
    parents = [
        [],
        *([*dict.fromkeys(max(n + 1 - s, 0) for s in back)] for n, back in enumerate(steps)),
    ]
    reached = {len(parents) - 1}
    for commit in reversed(range(len(parents))):
        reached.update(parents[commit] if commit in reached else ())
    listing = "".join(
        " ".join(map(str, [commit, commit, *parents[commit]])) + "\n"
        for commit in sorted(reached, reverse=True)
    )
    order = [int(landing.sha) for landing in Graph(listing.encode()).landings()]
    assert sorted(order) == sorted(reached)
    assert all(order.index(p) < order.index(commit) for commit in order for p in parents[commit])
