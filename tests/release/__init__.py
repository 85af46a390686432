"""What each release promised, checked against today's product.

Each version has a folder, whose files never change once it is released. Later releases may add to
what they list; a test that fails here means that someone's script, template or posted button broke.
`recording/` writes a new version's folder. That of 0.1 describes commit 43762ab.
"""
