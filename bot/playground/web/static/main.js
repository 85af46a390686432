// The frame of the workspace: top bar, sidebar, conversation, Home tab and thread.

import { Surface } from "./blocks.js";
import { composer } from "./composer.js";
import { avatar, button, byId, dismissible, el, put } from "./dom.js";
import { MessageList } from "./messages.js";
import { drawModal } from "./modal.js";
import { matchList, memberEntries } from "./search.js";
import { act, formatTime, go, notify, session, start } from "./session.js";
import { followStartup, leaveStartup } from "./startup.js";

const conversation = new MessageList(byId("messages"), { opensAtEnd: true });
const thread = new MessageList(byId("replies"), { opensAtEnd: false });
const writer = composer("Message", { inThread: false });
const readCounts = new Map();
const lastDrawn = new Map();

// Replacing a button between press and release would swallow the click.
function redraw(id, inputs, make) {
  const signature = JSON.stringify(inputs);
  if (lastDrawn.get(id) !== signature) put(byId(id), make());
  lastDrawn.set(id, signature);
}

const titleOf = ({ kind, name }) => (kind === "im" ? name : `#${name}`);

function visit(channel, tab) {
  go({ channel, tab, thread: "" });
  if (tab === "home") act("open-home");
}

function drawSidebar({ app, channels, me }, atHome) {
  const entries = channels.map(({ count, ...channel }) => {
    const [key, current] = [`${me.id}/${channel.id}`, channel.id === session.channel];
    if (current && !atHome) readCounts.set(key, count);
    return { ...channel, current, unread: Math.max(count - (readCounts.get(key) ?? 0), 0) };
  });
  const isApp = (entry) => entry.id === app.channel;
  const item = (entry) => {
    const tab = isApp(entry) && app.has_home && !entry.unread ? "home" : "messages";
    const sign = { public: "#", private: "🔒" }[entry.kind];
    return button(
      { "aria-current": entry.current && "page", onclick: () => visit(entry.id, tab) },
      isApp(entry) && el("img", { class: "avatar", src: "/icon.svg", alt: "" }),
      !isApp(entry) && (sign ? el("span", { class: "sign", "aria-hidden": "true" }, sign) : avatar(entry.name)),
      el("span", { class: "label" }, entry.name),
      entry.unread > 0 && el("span", { class: "unread" }, entry.unread),
    );
  };
  const group = (name, found) => found.length > 0 && [el("h2", {}, name), found.map(item)];
  redraw("conversations", entries, () => [
    group("Channels", entries.filter((entry) => entry.kind !== "im")),
    group("Direct messages", entries.filter((entry) => entry.kind === "im" && !isApp(entry))),
    group("Apps", entries.filter(isApp)),
  ]);
}

function drawTop({ title, now, me, jump_label: jumpLabel }) {
  document.title = byId("title").textContent = title;
  byId("date").textContent = formatTime(now, { dateStyle: "long" });
  byId("jump").hidden = !jumpLabel;
  byId("jump").textContent = jumpLabel;
  redraw("me", me, () => [
    avatar(me.name),
    el("span", { class: "label" }, me.name),
    el("span", { class: "quiet" }, me.role, " ▾"),
  ]);
}

function drawHeading({ app }, channel, hasTabs) {
  const tab = (name, label) =>
    button(
      { role: "tab", "aria-selected": String(session.tab === name), onclick: () => visit(app.channel, name) },
      label,
    );
  put(byId("heading"), titleOf(channel), channel.shared && el("span", { class: "tag" }, "SHARED EXTERNALLY"));
  redraw("tabs", [hasTabs, session.tab, app], () => hasTabs && [tab("home", "Home"), tab("messages", "Messages")]);
}

function welcome({ app, commands }, channel) {
  const hint = ({ command, description }) => el("p", {}, "Type ", el("code", {}, command), `: ${description}`);
  return el(
    "div",
    { class: "welcome" },
    el("img", { src: "/icon.svg", alt: "" }),
    el("h2", {}, channel.kind === "im" ? `Your messages with ${channel.name}` : `Try ${app.name} in #${channel.name}`),
    commands.map(hint),
  );
}

function draw(state) {
  const channel = state.channels.find((each) => each.id === state.channel);
  const hasTabs = channel.id === state.app.channel && state.app.has_home;
  const atHome = hasTabs && session.tab === "home";
  const place = `${state.me.id}/${channel.id}/${atHome}`;
  leaveStartup();
  drawTop(state);
  drawSidebar(state, atHome);
  drawHeading(state, channel, hasTabs);
  byId("introduction").hidden = !state.introduction || channel.kind === "im";
  byId("introduction").firstElementChild.textContent = state.introduction;
  byId("add-repository").hidden = !state.adds_repositories;
  byId("home").hidden = !atHome;
  if (lastDrawn.get("place") !== place) byId("home").scrollTop = 0;
  lastDrawn.set("place", place);
  byId("messages").hidden = byId("writing").hidden = atHome;
  byId("thread").hidden = !state.thread.length;
  redraw("home", state.home, () =>
    state.home
      ? new Surface(state.home.id).draw(state.home.blocks)
      : el("p", { class: "quiet" }, `${state.app.name} has published nothing here yet.`),
  );
  const suggestion = (text) => button({ onclick: () => act("send", { channel: session.channel, text }) }, text);
  redraw("suggestions", state.suggestions, () => state.suggestions.map(suggestion));
  writer.field.placeholder = `Message ${titleOf(channel)}, or type / for commands`;
  conversation.draw(place, state.messages, () => welcome(state, channel));
  thread.draw(`${place}/${session.thread}`, state.thread);
  drawModal(state.modal);
}

function setUpSwitcher() {
  const panel = byId("members");
  const field = el("input", { "aria-label": "Find a member", placeholder: "Look through the eyes of…" });
  const choose = ({ value: member }) => {
    const inApp = session.channel === session.state.app.channel;
    panel.hidden = true;
    go({ member, channel: inApp ? "" : session.channel, tab: "messages", thread: "" });
  };
  const list = matchList(field, () => memberEntries(field.value), choose, "Nobody has that name");
  put(panel, field, list);
  dismissible(byId("switcher"), panel);
  byId("me").addEventListener("click", () => {
    panel.hidden = !panel.hidden;
    field.value = "";
    field.focus();
    list.refresh();
  });
}

byId("jump").addEventListener("click", async ({ currentTarget: jump }) => {
  jump.disabled = true;
  const answer = await act("next-month");
  jump.disabled = false;
  if (answer?.notice) notify(answer.notice);
  go();
});
byId("add-repository").addEventListener("submit", async (event) => {
  event.preventDefault();
  const [field, add] = event.currentTarget.elements;
  const label = add.textContent;
  [add.disabled, add.textContent] = [true, "Syncing…"];
  const answer = await act("add-repository", { channel: session.channel, source: field.value.trim() });
  [add.disabled, add.textContent] = [false, label];
  if (!answer) return;
  field.value = "";
  notify(answer.notice);
  go();
});
byId("close-thread").addEventListener("click", () => go({ thread: "" }));
byId("writing").append(writer.node);
byId("replying").append(composer("Reply", { inThread: true }).node);
setUpSwitcher();
writer.field.focus();
if (await followStartup()) start(draw);
