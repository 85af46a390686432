def test_items_of_one_second_are_listed_in_landing_order(repo, contribot):
    repo.commit("docs: explain refunds", {"docs/refunds.md": 4}, date="2025-01-05")
    cart, crash, wheels = (
        repo.commit(subject, {path: 2}, date="2025-02-03T10:00:00")
        for subject, path in (
            ("feat: add a cart", "cart/a.py"),
            ("fix: stop a crash", "pay/lib.rs"),
            ("ci: cache wheels", ".github/workflows/ci.yml"),
        )
    )
    early = repo.commit("feat: add tax", {"tax/a.go": 2}, date="2025-02-09", written="2025-02-02")
    contribot("sync", repo.path)
    for name in ((), ("ada",)):
        listed = contribot.json("items", *name, "--since", "2025-02")
        assert [item["commits"] for item in listed] == [[wheels], [crash], [cart], [early]]
