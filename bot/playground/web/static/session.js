// Where the member is, what the server last said, and how to ask it for more.

import { byId } from "./dom.js";

const PLACE = ["member", "channel", "thread", "tab"];

export const session = {
  member: "",
  channel: "",
  thread: "",
  tab: "messages",
  ...JSON.parse(sessionStorage.getItem("place")),
  state: null,
  // The message or view in which the member has asked for another page.
  paging: "",
};

let draw;
let polling;
let noticeTimer;

export function notify(sentence, kind = "") {
  const notice = byId("notice");
  notice.textContent = sentence;
  notice.className = kind;
  // Shown afresh so that it lies above a modal that opened since.
  notice.togglePopover?.(false);
  notice.togglePopover?.(true);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.togglePopover?.(false), 7000);
}

export async function request(path, options) {
  const response = await fetch(path, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const explain = (error) =>
  error instanceof TypeError ? "The playground has stopped. Start it again." : error.message;

// Resolves to the server's answer, or to null once the failure has been shown.
export async function act(name, fields = {}) {
  try {
    return await request(`/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ member: session.member, ...fields }),
    });
  } catch (error) {
    notify(explain(error), "error");
    return null;
  }
}

export const findMembers = (typed) =>
  request(`/members?${new URLSearchParams({ q: typed })}`).catch(() => []);

// Move somewhere, or just look again, and keep following changes from there.
export async function go(place = {}) {
  Object.assign(session, place);
  polling?.abort();
  const { signal } = (polling = new AbortController());
  let since = {};
  while (!signal.aborted) {
    const { member, channel, thread } = session;
    const query = new URLSearchParams({ member, channel, thread, ...since });
    let state;
    try {
      state = await request(`/state?${query}`, { signal });
    } catch (error) {
      if (signal.aborted) return;
      notify(explain(error), "error");
      since = {};
      await new Promise((resume) => setTimeout(resume, 3000));
      continue;
    }
    if (signal.aborted) return;
    Object.assign(session, { state, member: state.me.id, channel: state.channel });
    sessionStorage.setItem("place", JSON.stringify(session, PLACE));
    since = { after: state.version };
    draw(state);
  }
}

export function start(drawState) {
  draw = drawState;
  go();
}

// Making a format is slow enough to notice in a long thread.
const formats = new Map();

export function formatTime(seconds, style) {
  const options = { timeZone: session.state.me.tz, ...style };
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", options));
  return formats.get(key).format(seconds * 1000);
}
