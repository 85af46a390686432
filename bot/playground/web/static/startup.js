// What the page shows until the workspace is ready: the sync's progress, or why it failed.

import { byId, el, put } from "./dom.js";
import { act, request, session } from "./session.js";

const POLL_MILLISECONDS = 250;
const STOPPED = { state: "stopped", notes: [], problems: [] };
const ENDINGS = { failed: "The playground could not start", stopped: "The playground has stopped" };

const waiting = [];
const number = (value) => value.toLocaleString("en-GB");
const paragraphs = (sentences) => sentences.map((sentence) => el("p", {}, sentence));

function drawProgress({ state, stage, unit, done, total, notes }) {
  const ending = ENDINGS[state];
  const bar = byId("startup").querySelector("progress");
  byId("startup").hidden = false;
  document.body.classList.toggle("failed", Boolean(ending));
  // Setting the same text again would make a screen reader repeat it.
  if (byId("stage").textContent !== (ending ?? stage)) put(byId("stage"), ending ?? stage);
  bar.hidden = byId("waiting").hidden = Boolean(ending);
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  const count = total > 0 && `${number(done)} of ${number(total)} ${unit}`;
  put(byId("count"), ending ? ["Run ", el("code", {}, "contribot try"), " again in the terminal."] : count);
  put(byId("notes"), paragraphs(notes));
}

// Resolves to whether there is a workspace to show.
export async function followStartup() {
  for (;;) {
    const progress = await request("/progress").catch(() => STOPPED);
    put(byId("problems"), paragraphs(progress.problems)).hidden = !progress.problems.length;
    if (progress.state === "ready") return true;
    drawProgress(progress);
    if (progress.state !== "starting") return false;
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

export function sendWhenReady(text) {
  waiting.push(text);
  const typed = waiting.map((each) => el("p", {}, el("code", {}, each)));
  put(byId("waiting"), el("p", {}, "This will be sent as soon as the sync ends:"), typed);
}

export async function leaveStartup() {
  document.body.classList.remove("starting");
  byId("startup").hidden = true;
  for (const text of waiting.splice(0)) await act("send", { channel: session.channel, text });
}
