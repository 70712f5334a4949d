// The keyboard. A control's `data-key` is its shortcut.

import { $, all } from "./dom.js";
import { abandonGesture } from "./pointer.js";
import { announce, command } from "./session.js";

const TYPING = "textarea, input:not([type=range], [type=checkbox], [type=radio])";

function resize(by) {
  $("#size").valueAsNumber += by;
  $("#size").dispatchEvent(new Event("input"));
}

function pressed(event) {
  if (event.target.matches(TYPING) || $("dialog[open]") || $("#murals").hidden) return;
  const key = event.key.toLowerCase();
  // AltGr, which types the brackets on many keyboards, reports both Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    command({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
  } else if (key === " " && $("#stage").matches(":hover")) $("#stage").classList.add("panning");
  else if (key === "[" || key === "]") resize(key === "[" ? -0.3 : 0.3);
  else if (key === "escape") abandonGesture(), announce("abandoned");
  else {
    const control = all("[data-key]").find(({ dataset }) => dataset.key === key);
    if (!control || event.repeat || event.altKey) return;
    control.click();
  }
  event.preventDefault();
}

function released(event) {
  if (event.type === "keyup" && event.key !== " ") return;
  if ($("#stage").classList.contains("panning")) event.preventDefault();
  $("#stage").classList.remove("panning");
}

export function setUpKeys() {
  addEventListener("keydown", pressed);
  addEventListener("keyup", released);
  addEventListener("blur", released);
  for (const control of all("button[data-key], button[aria-label]")) {
    const { key } = control.dataset;
    control.title = (control.ariaLabel ?? control.textContent) + (key ? ` (${key.toUpperCase()})` : "");
    if (key) control.ariaKeyShortcuts = key;
  }
}
