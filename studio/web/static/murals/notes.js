// The user's notes, saved whenever the typing pauses.

import { section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { command } from "./saving.js";
import { project, projectSlice } from "./state.js";

const PAUSE_MS = 600;

export const notes = projectSlice("notes", {
  /** The text, while it differs from what is saved. */
  typed: /** @type {string | null} */ (null),
  /** The saved text that the typing started from. */
  known: "",
});
let timer = 0;

async function save() {
  clearTimeout(timer);
  const { typed } = notes;
  if (typed === null) return;
  let text = typed;
  // If another tab has written meanwhile, both texts are kept.
  await command(
    (latest) => {
      if (![notes.known, typed, text].includes(latest.notes)) text = `${latest.notes}\n${typed}`;
      return { kind: "notes", text };
    },
    { quiet: true },
  );
  notes.known = text;
  if (notes.typed === typed) notes.typed = null;
  else if (notes.typed !== null) notes.typed = text.slice(0, text.length - typed.length) + notes.typed;
}

/** @param {{ target: HTMLTextAreaElement }} event */
function type({ target }) {
  if (notes.typed === null) notes.known = project().notes;
  notes.typed = target.value;
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
}

export function notesSection() {
  const label = t("Notes for the report");
  return section(
    "notes-section",
    t("Notes"),
    h("textarea", {
      id: "notes",
      rows: 5,
      maxlength: 50000,
      "aria-label": label,
      placeholder: label,
      value: notes.typed ?? project().notes,
      oninput: type,
      onchange: save,
    }),
  );
}

addEventListener("beforeunload", (event) => notes.typed !== null && event.preventDefault());
