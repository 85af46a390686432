def test_a_wrong_choice_is_told_without_a_librarys_prefix(contribot):
    result = contribot.run("people", "--format", "xml")
    assert result.status == 2 and "xml" in result.err and "Value error" not in result.err


def test_an_argument_that_is_no_text_gets_one_sentence(repo, contribot):
    repo.commit("Begin")
    contribot("sync", repo.path)
    result = contribot.run("repos", "remove", "--org", "caf\udce9")
    assert result.status == 2 and "not UTF-8" in result.err
