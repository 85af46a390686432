"""The page in Chromium, driving a real Bolt app."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from bot.playground.web import Page

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def plain(text):
    return {"type": "plain_text", "text": text}


SURE = {"title": plain("Sure?"), "text": plain("…"), "confirm": plain("Yes"), "deny": plain("No")}


def section(text, **fields):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **fields}


def options(*labels):
    return [{"text": plain(label), "value": label.lower()} for label in labels]


def button(label, **fields):
    return {"type": "button", "action_id": "act", "text": plain(label), "value": label, **fields}


def field(label, kind, **element):
    element |= {"type": kind, "action_id": "entry"}
    return {"type": "input", "block_id": label, "label": plain(label), "element": element}


def chart(kind, title, values):
    points = [{"label": f"M{n}", "value": value} for n, value in enumerate(values)]
    plot = {
        "series": [{"name": "Items", "data": points}],
        "axis_config": {"categories": [point["label"] for point in points]},
    }
    data = {"segments": points} if kind == "pie" else plot
    return {"type": "data_visualization", "title": title, "chart": {"type": kind, **data}}


@pytest.fixture
def page(browser, slack, app, client, ada, general):
    """The page as Ada. Any script error, policy violation or request elsewhere fails the test."""

    def next_month():
        slack.clock.set(datetime(2031, 4, 1, 9, tzinfo=UTC))
        ts = client.chat_postMessage(channel=general.id, text="March in review")["ts"]
        client.chat_postMessage(channel=general.id, text="Ada's month", thread_ts=ts)
        return "It is April."

    slack.workspace.rate_limit = False
    slack.clock.set(datetime(2031, 3, 14, 12, tzinfo=UTC))
    expect.set_options(timeout=20_000)
    troubles = []
    with Page(slack, on_next_month=next_month, suggestions=["/demo hello"]) as site:
        tab = browser.new_page()
        tab.on("pageerror", lambda error: troubles.append(error))
        tab.on("console", lambda line: "Policy" in line.text and troubles.append(line.text))
        tab.on("request", lambda sent: sent.url.startswith(site.url) or troubles.append(sent.url))
        tab.goto(site.url)
        expect(tab.get_by_role("heading", name="#general", exact=True)).to_be_visible()
        yield tab
        tab.close()
    assert troubles == []
    assert slack.rejections == []


def test_a_command_with_a_mention_is_answered_to_the_asker_alone(page, slack, app):
    slack.add_member("Bo Chen")
    app.command("/demo")(lambda ack, command: ack(f"About *{command['text']}*"))
    box = page.get_by_role("textbox", name="Message")
    box.fill("/d")
    page.get_by_role("option", name="/demo [what]").click()
    box.press_sequentially("@che")
    expect(page.get_by_role("option")).to_have_text(["BCBo Chen@bo.chen"])
    box.press("Enter")
    expect(box).to_have_value("/demo @bo.chen ")
    box.press("Enter")
    expect(page.locator(".message strong .mention")).to_have_text("@Bo Chen")
    expect(page.get_by_text("Only visible to you")).to_be_visible()

    page.get_by_label("Switch member").click()
    page.get_by_label("Find a member").fill("chen")
    page.get_by_role("option", name="Bo Chen").click()
    expect(page.get_by_label("Switch member")).to_contain_text("Bo Chen")
    expect(page.locator(".message")).to_have_count(0)

    box.fill("/nothing")
    box.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("/nothing is not a command")
    expect(box).to_have_value("/nothing")


def test_buttons_and_menus_reach_the_app(page, app):
    controls = [
        button("Press", confirm=SURE),
        {"type": "static_select", "action_id": "act-select", "options": options("One", "Two")},
        {"type": "overflow", "action_id": "act-more", "options": options("Three", "Four")},
    ]
    row, heard = {"type": "actions", "elements": controls}, []
    app.command("/demo")(lambda ack: ack(blocks=[row]))

    def chosen(ack, action, respond):
        ack()
        heard.append(action.get("value") or action["selected_option"]["value"])
        respond(blocks=[section(f"Heard {' '.join(heard)}."), row])

    for control in controls:
        app.action(control["action_id"])(chosen)
    page.get_by_role("button", name="/demo hello").click()
    for answer in ("No", "Yes"):
        page.get_by_role("button", name="Press").click()
        page.get_by_role("button", name=answer, exact=True).click()
    expect(page.get_by_text("Heard Press.")).to_be_visible()
    page.get_by_role("combobox").select_option(label="Two")
    expect(page.get_by_text("Heard Press two.")).to_be_visible()
    page.get_by_label("More options").click()
    page.get_by_role("menuitem", name="Four").click()
    expect(page.get_by_text("Heard Press two four.")).to_be_visible()
    expect(page.locator(".message")).to_have_count(1)


def test_a_form_from_the_home_tab_shows_errors_and_keeps_its_entries(page, slack, app, ada):
    saved = []
    inputs = [
        field("Name", "plain_text_input"),
        field("Time", "timepicker", initial_time="09:00"),
        field("Kinds", "checkboxes", options=options("Bug", "Feature")),
        field("Areas", "multi_static_select", options=options("Api", "Web")),
        field("Zone", "external_select", min_query_length=1),
        field("Who", "users_select"),
    ]
    form = {"type": "modal", "callback_id": "form", "title": plain("Form"), "blocks": inputs}
    app.options("entry")(lambda ack, payload: ack(options=options(f"{payload['value']}/Oslo")))

    @app.event("app_home_opened")
    def home(client, event):
        blocks = [section("Welcome", accessory=button("Set up"))]
        client.views_publish(user_id=event["user"], view={"type": "home", "blocks": blocks})

    @app.action("act")
    def open_form(ack, client, body):
        ack()
        client.views_open(trigger_id=body["trigger_id"], view={**form, "submit": plain("Save")})

    @app.view("form")
    def save(ack, view):
        saved.append({name: each["entry"] for name, each in view["state"]["values"].items()})
        if saved[-1]["Name"]["value"] == "taken":
            return ack(response_action="errors", errors={"Name": "Choose another."})
        return ack()

    page.get_by_role("button", name="Demo", exact=True).click()
    page.get_by_role("button", name="Set up").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This field is required.")).to_have_count(5)
    page.get_by_label("Name").fill("taken")
    page.get_by_label("Feature").check()
    for label, typed, choice in [
        ("Areas", "w", "Web"),
        ("Areas", "a", "Api"),
        ("Zone", "Europe", "Europe/Oslo"),
        ("Who", "ada", "Ada Obi"),
    ]:
        page.get_by_label(label).fill(typed)
        page.get_by_role("option", name=choice).click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".invalid .problem")).to_have_text(["Choose another."])
    page.get_by_label("Name").fill("free")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert saved[-1]["Time"]["selected_time"] == "09:00"
    assert saved[-1]["Kinds"]["selected_options"] == options("Feature")
    assert saved[-1]["Areas"]["selected_options"] == options("Web", "Api")
    assert saved[-1]["Zone"]["selected_option"]["value"] == "europe/oslo"
    assert saved[-1]["Who"]["selected_user"] == ada.id
    expect(page.get_by_label("Name")).to_have_count(0)


@pytest.mark.parametrize("redrawn", [False, True])
def test_escape_closes_a_form_for_the_app_too(page, slack, app, client, ada, redrawn):
    def form(title):
        blocks = [field("Name", "plain_text_input")]
        return {"type": "modal", "title": plain(title), "blocks": blocks, "submit": plain("Save")}

    @app.command("/demo")
    def open_form(ack, command):
        ack()
        client.views_open(trigger_id=command["trigger_id"], view=form("First"))

    page.get_by_role("button", name="/demo hello").click()
    expect(page.get_by_role("dialog", name="First")).to_be_visible()
    if redrawn:
        # This takes the focused element out of the page.
        client.views_update(view_id=slack.modal(ada).id, view=form("Second"))
        expect(page.get_by_role("dialog", name="Second")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert slack.modal(ada) is None


def test_escape_closes_a_confirmation_and_leaves_the_form_under_it(page, slack, app, client, ada):
    blocks = [section("Everything", accessory=button("Delete", confirm=SURE))]

    @app.command("/demo")
    def open_form(ack, command):
        ack()
        view = {"type": "modal", "title": plain("Form"), "blocks": blocks}
        client.views_open(trigger_id=command["trigger_id"], view=view)

    app.action("act")(lambda ack: ack())
    page.get_by_role("button", name="/demo hello").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Sure?")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Sure?")).to_be_hidden()
    page.get_by_role("button", name="Delete").click()
    with page.expect_response("**/click") as answer:
        page.get_by_role("button", name="Yes").click()
    assert answer.value.ok and slack.modal(ada) is not None


def test_next_month_brings_a_thread_and_a_file_can_be_saved(page, slack, client, ada):
    expect(page.locator("#date")).to_have_text("14 March 2031")
    page.get_by_role("button", name="Jump to next month").click()
    expect(page.locator("#date")).to_have_text("1 April 2031")
    expect(page.get_by_role("status")).to_have_text("It is April.")
    expect(page.get_by_text("Ada's month")).to_have_count(0)
    page.get_by_role("button", name="1 reply").click()
    expect(page.locator("#thread")).to_contain_text("Ada's month")
    page.get_by_role("textbox", name="Reply").fill("Thanks")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="2 replies")).to_be_visible()

    client.files_upload_v2(channel=slack.dm(ada).id, content=MARKUP, filename="März.html")
    page.get_by_role("button", name="Demo 1").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="März.html").click()
    assert download.value.path().read_text() == MARKUP


def test_a_long_thread_is_drawn_a_page_at_a_time(page, slack, ada, general):
    root = slack.say(ada, general, "Everyone's month")
    for number in range(59):
        slack.say(ada, general, f"Reply {number}", root.ts)
    page.get_by_role("button", name="59 replies").click()
    expect(page.locator("#replies .message")).to_have_count(50)
    page.get_by_role("button", name="Show more (10 left)").click()
    expect(page.locator("#replies .message")).to_have_count(60)


def test_formatting_tables_and_charts(page, client, general):
    rows = [[{"type": "raw_text", "text": f"Row {n}"}] for n in range(8)]
    blocks = [
        section(
            "*bold _both_* ~gone~ `a*b*c` snake_case_name 2*3*4 :bug: :nothing_known: "
            "<https://example.com/a_b_?c=1&amp;d|the link> &lt;!channel&gt;\n>quoted\n```x\ny```"
        ),
        {"type": "markdown", "text": "# Title\n- **one**\n- [two](https://example.com/2)"},
        {"type": "data_table", "caption": "Rows", "rows": rows},
        chart("bar", "Trend", [2, 0, 4]),
        chart("pie", "Shares", [1, 3]),
    ]
    client.chat_postMessage(channel=general.id, text="Report", blocks=blocks)
    words = page.locator(".block-section")
    shown = {
        "strong em": "both",
        "s": "gone",
        "code": "a*b*c",
        "blockquote": "quoted",
        "pre": "x y",
    }
    for selector, text in shown.items():
        expect(words.locator(selector)).to_have_text(text)
    expect(words).to_contain_text("snake_case_name 2*3*4 🐛 :nothing_known: the link <!channel>")
    expect(words.get_by_role("link")).to_have_attribute("href", "https://example.com/a_b_?c=1&d")
    expect(page.locator(".block-markdown li")).to_have_text(["one", "two"])
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_role("cell")).to_have_text(["Row 6", "Row 7"])
    bars = page.get_by_role("img", name="Trend").locator("rect").all()
    low, none, high = (float(bar.get_attribute("height")) for bar in bars)
    assert (none, high) == (0, 2 * low) and low > 0
    expect(page.locator(".legend").last).to_have_text("M0 25%M1 75%")


def test_text_stays_text(page, slack, client, general):
    member = slack.add_member(MARKUP)
    slack.say(member, general, MARKUP)
    script = {"type": "link", "url": "javascript:document.title=1", "text": "rich"}
    blocks = [
        {"type": "header", "text": plain(MARKUP)},
        section(f"{MARKUP} <javascript:document.title=1|link> {member.mention}"),
        {"type": "markdown", "text": f"{MARKUP} [link](javascript:void)"},
        {"type": "table", "rows": [[{"type": "raw_text", "text": MARKUP}]]},
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [script]}]},
        {"type": "image", "image_url": f"{slack.api_url}picture.png", "alt_text": MARKUP},
    ]
    client.chat_postMessage(channel=general.id, text="Hi", blocks=blocks)
    for kind in ("header", "section", "markdown", "table", "image"):
        expect(page.locator(f".block-{kind}")).to_contain_text(MARKUP)
    expect(page.locator(".message").first.locator("header strong")).to_have_text(MARKUP)
    expect(page.locator(".message .body :is(img, script, a)")).to_have_count(0)
    expect(page).to_have_title("Playground")
