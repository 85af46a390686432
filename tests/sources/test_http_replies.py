from bot.sources.http_replies import quotable, server_time


def test_a_message_loses_the_secret_its_line_breaks_and_its_terminal_codes():
    assert quotable(" Bad\r\n\x1b[2Jtoken\u2028s3cret.\n", "s3cret") == "Bad [2Jtoken ***"


def test_a_secret_at_the_cut_is_not_shown_in_part():
    assert quotable("x" * 297 + "s3cret and more", "s3cret") == "x" * 297 + "***"


def test_without_a_secret_nothing_is_masked():
    assert quotable("Not found.", "") == "Not found"


def test_the_time_is_the_servers_unless_its_header_cannot_be_read():
    assert server_time({"date": "Thu, 01 Jan 1970 00:01:00 GMT"}, 5) == 60
    assert server_time({"date": "soon"}, 5) == server_time({}, 5) == 5
