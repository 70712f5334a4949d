// Actions, with their buttons and their keys.

import { button, icon } from "./controls.js";
import { h } from "./dom.js";
import { preferences } from "./preferences.js";

const TEXT = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=color])";

/** @type {{ tab: string, shortcut: string, run: () => unknown, repeats: boolean }[]} */
const shortcuts = [];

/**
 * @param {string} tab
 * @param {string} shortcut such as "b", "escape" or "ctrl+shift+z"
 * @param {() => unknown} run
 * @param {boolean} [repeats] whether it acts again while the key is held
 */
export function onKey(tab, shortcut, run, repeats = shortcut.startsWith("ctrl+")) {
  shortcuts.push({ tab, shortcut, run, repeats });
}

/** Register an action's key. @type {(tab: string, made: Action) => Action} */
export function action(tab, made) {
  if (made.shortcut) onKey(tab, made.shortcut, () => made.disabled?.() || made.run());
  return made;
}

/** @type {(made: Action, props?: Props, content?: Child) => Tree} */
export function actionButton({ name, label, run, shortcut, icon: path, disabled }, props, content) {
  const keys = shortcut?.replace(/\b\w/g, (letter) => letter.toUpperCase());
  return button(content ?? [path && icon(path), h("span", {}, label())], run, {
    id: name,
    title: keys ? `${label()} (${keys})` : label(),
    "aria-label": label(),
    "aria-keyshortcuts": keys?.replace("Ctrl", "Control"),
    disabled: disabled?.(),
    ...props,
  });
}

/** Whether the key is for a field or a list, or for a dialog. @param {KeyboardEvent} event */
export function isTyping({ target, ctrlKey, metaKey }) {
  const fields = ctrlKey || metaKey ? TEXT : `${TEXT}, select`;
  return (target instanceof Element && target.matches(fields)) || Boolean(document.querySelector("dialog[open]"));
}

/** @param {KeyboardEvent} event */
function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  // AltGr and Option type the brackets on many keyboards, and AltGr reports both Ctrl and Alt.
  if (altKey) return "[]".includes(key) ? key : "";
  return `${ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : ""}${key.toLowerCase()}`;
}

addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  for (const { tab, shortcut, run, repeats } of shortcuts) {
    if (tab !== preferences.tab || shortcut !== shortcutOf(event)) continue;
    event.preventDefault();
    if (repeats || !event.repeat) run();
  }
});
