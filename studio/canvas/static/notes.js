// The user's notes, saved whenever the typing pauses.

import { $ } from "./dom.js";
import { edit, on, session } from "./session.js";

const PAUSE_MS = 600;

export function setUpNotes() {
  const notes = $("#notes");
  let timer = null;
  const save = () => {
    clearTimeout(timer);
    if (notes.value !== session.state.notes) edit({ kind: "notes", text: notes.value });
  };
  notes.onchange = save;
  notes.oninput = () => {
    clearTimeout(timer);
    $("#saved").textContent = "";
    timer = setTimeout(save, PAUSE_MS);
  };
  on("opened", (state) => (notes.value = state.notes));
}
