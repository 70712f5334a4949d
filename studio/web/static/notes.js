// The user's notes, saved whenever the typing pauses.

import { $ } from "./dom.js";
import { command, on } from "./session.js";

const PAUSE_MS = 600;

export function setUpNotes() {
  const notes = $("#notes");
  let timer = null;
  let known = ""; // the saved text that the typing started from
  let sending = 0;
  const typing = () => timer !== null || sending > 0;

  async function save() {
    clearTimeout(timer);
    timer = null;
    const typed = notes.value;
    let text = typed;
    sending += 1;
    try {
      // If another tab has written meanwhile, both texts are kept.
      await command((state) => {
        text = [known, typed].includes(state.notes) || state.notes === text ? text : `${state.notes}\n${typed}`;
        return { kind: "notes", text };
      });
      known = text;
      if (text !== typed) notes.value = text + notes.value.slice(typed.length);
    } finally {
      sending -= 1;
    }
  }

  notes.onchange = () => timer !== null && save();
  notes.oninput = () => {
    clearTimeout(timer);
    $("#saved").textContent = "";
    timer = setTimeout(save, PAUSE_MS);
  };
  on("state", (state) => {
    if (!typing() && notes.value !== state.notes) notes.value = state.notes;
    if (!typing()) known = state.notes;
  });
  addEventListener("beforeunload", (event) => typing() && event.preventDefault());
}
