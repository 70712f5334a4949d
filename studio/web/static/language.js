// Translation. English text is the key, and {0}, {1} are places for values.

import { $, all } from "./dom.js";

const LANGUAGES = ["en", "es", "zh"];
export const language =
  localStorage.intonacoLanguage ?? navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => LANGUAGES.includes(code)) ?? "en";

let translations = new Map();

export const t = (text, ...values) => (translations.get(text) ?? text).replace(/\{(\d)\}/g, (place, index) => values[index] ?? place);

/** The server's messages arrive in English, with their values already in place. */
export function translateMessage(message) {
  if (translations.has(message)) return t(message);
  for (const english of [...translations.keys()].sort((a, b) => b.length - a.length)) {
    const pattern = english.replace(/[.*+?()|[\]\\^$]/g, "\\$&").replace(/\{\d\}/g, "(.+)");
    const values = message.match(new RegExp(`^${pattern}$`));
    if (values) return t(english, ...values.slice(1).map(translateMessage));
  }
  return message;
}

export function setUpLanguage(catalogue) {
  translations = new Map(Object.entries(catalogue));
  document.documentElement.lang = language;
  for (const each of all("*")) {
    for (const node of each.childNodes) {
      if (node.nodeType === Node.TEXT_NODE) node.data = node.data.replace(/\S(.*\S)?/, (text) => t(text));
    }
    for (const name of ["aria-label", "placeholder"]) {
      if (each.hasAttribute(name)) each.setAttribute(name, t(each.getAttribute(name)));
    }
  }
  $("#language").value = language;
  $("#language").onchange = ({ target }) => {
    localStorage.intonacoLanguage = target.value;
    location.reload();
  };
}
