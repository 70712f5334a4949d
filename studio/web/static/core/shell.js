// What both tabs have: the name and the tabs above, and the language and theme below.

import { request, studio } from "./api.js";
import { bound, button, hint, select } from "./controls.js";
import { h } from "./dom.js";
import { speak, t } from "./language.js";
import { notify } from "./messages.js";
import { LANGUAGES, preferences } from "./preferences.js";

/** @param {import("./preferences.js").Language} language */
export async function chooseLanguage(language) {
  speak(language, await request("get", "/languages/{language}", { ids: { language } }));
}

/** @param {string} tab */
function showTab(tab) {
  preferences.tab = tab;
  notify("");
}

function switchTheme() {
  preferences.theme = preferences.theme === "dark" ? "light" : "dark";
}

/**
 * @param {Tree} open the button that opens a picture
 * @param {Child} title
 * @param {Child} actions
 */
export function header(open, title, actions) {
  const tabs = Object.entries({ murals: t("Murals"), temples: t("Temples") }).map(([tab, label]) =>
    button(label, () => showTab(tab), { "data-tab": tab, "aria-pressed": tab === preferences.tab }),
  );
  return h(
    "header",
    {},
    h("div.start", {}, h("h1", {}, h("span", {}, "Intonaco")), h("div.segments", {}, tabs), open),
    h("div.title", {}, title),
    h("div.actions", {}, actions),
  );
}

export function footer() {
  const hours = studio.catalogue.idleHours;
  const expiry =
    hours &&
    t(
      "Your work is kept for this browser alone, and deleted after {0} idle hours. Export what you want to keep.",
      hours,
    );
  return h(
    "footer.buttons",
    {},
    select(Object.entries(LANGUAGES), {
      "aria-label": t("Language"),
      ...bound("language", preferences.language, chooseLanguage),
    }),
    button(t("Light or dark"), switchTheme, { id: "theme" }),
    expiry && h("div", { id: "expiry" }, hint(expiry)),
  );
}
