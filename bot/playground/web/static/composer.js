// The box in which a member types, with completion for commands and mentions.

import { button, dismissible, el } from "./dom.js";
import { matchList, memberEntries } from "./search.js";
import { act, session } from "./session.js";
import { sendWhenReady } from "./startup.js";

const MENTION = /(?<=^|\s)@([^\s@]*)$/;

export function composer(label, { inThread }) {
  const field = el("textarea", { rows: 1, "aria-label": label, placeholder: label });
  const beforeCaret = () => field.value.slice(0, field.selectionStart);

  function find() {
    if (!session.state) return [];
    const [, handle] = beforeCaret().match(MENTION) ?? [];
    if (handle !== undefined) return memberEntries(handle);
    if (inThread || !/^\/\S*$/.test(field.value)) return [];
    return session.state.commands
      .filter(({ command }) => command.startsWith(field.value) && command !== field.value)
      .map(({ command, usage_hint: hint, description }) => ({
        label: `${command} ${hint}`,
        detail: description,
        value: command,
      }));
  }

  function complete({ handle, value }) {
    const start = handle ? beforeCaret().search(MENTION) : 0;
    if (start < 0) return;
    field.setRangeText(handle ? `@${handle} ` : `${value} `, start, field.selectionStart, "end");
  }

  async function send() {
    const text = field.value.trim();
    if (!text) return;
    field.value = "";
    list.close();
    if (!session.state) return sendWhenReady(text);
    const sent = await act("send", { channel: session.channel, thread: inThread ? session.thread : null, text });
    if (!sent && !field.value) field.value = text;
  }

  const list = matchList(field, find, complete);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.defaultPrevented) return;
    event.preventDefault();
    send();
  });
  const sendButton = button({ class: "button primary", onclick: send }, "Send");
  return { field, node: dismissible(el("div", { class: "composer" }, list, field, sendButton), list) };
}
