// The modal in front of the member.

import { Surface } from "./blocks.js";
import { button, byId, el, put } from "./dom.js";
import { act, go } from "./session.js";
import { textObject } from "./text.js";

const dialog = byId("modal");
// By view, so that a form under a pushed one still holds its entries on return.
const surfaces = new Map();
let shown = null;

async function close() {
  await act("close", { source: shown.id });
  go();
}

async function submit({ currentTarget: pressed }) {
  const surface = surfaces.get(shown.id);
  pressed.disabled = true;
  const answer = await act("submit", { source: shown.id, values: surface.values() });
  pressed.disabled = false;
  surface.showErrors(answer?.errors ?? {});
  go();
}

// A redraw moves the focus to the body, where Escape would close the dialog unknown to the app.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  if (!dialog.open || byId("confirm").open) return;
  event.preventDefault();
  close();
});

export function drawModal(view) {
  if (JSON.stringify(view) === JSON.stringify(shown)) return;
  shown = view;
  if (!view) {
    surfaces.clear();
    dialog.close();
    put(dialog);
    return;
  }
  if (!surfaces.has(view.id)) surfaces.set(view.id, new Surface(view.id));
  put(
    dialog,
    el("header", {}, el("h2", { id: "modal-title" }, textObject(view.title))),
    el("div", { class: "scroller" }, surfaces.get(view.id).draw(view.blocks)),
    el(
      "footer",
      {},
      button({ class: "button", onclick: close }, view.close ? textObject(view.close) : "Close"),
      view.submit && button({ class: "button primary", onclick: submit }, textObject(view.submit)),
    ),
  );
  if (!dialog.open) dialog.showModal();
}
