// Small helpers for the page. Text only ever goes in as text.

export const $ = (selector) => document.querySelector(`#studio ${selector}`);
export const all = (selector) => [...document.querySelectorAll(`#studio ${selector}`)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick, properties = {}) => element("button", { onclick, ...properties }, label);

/** Of the buttons that have `data-<name>`, show the one with `value` as pressed. */
export function press(name, value) {
  for (const each of all(`button[data-${name}]`)) each.ariaPressed = each.dataset[name] === value;
}

export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
