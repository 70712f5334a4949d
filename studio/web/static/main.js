// Starts the page.

import { loadCatalogue } from "./core/api.js";
import { element, h, render } from "./core/dom.js";
import { questionView } from "./core/messages.js";
import { preferences } from "./core/preferences.js";
import { chooseLanguage } from "./core/shell.js";
import { start } from "./core/store.js";
import { muralsPage } from "./murals/page.js";
import { addServedTools } from "./murals/tools/served.js";
import { templesPage } from "./temples/page.js";

const STYLES = [
  "../leaflet/leaflet.css",
  ...["controls", "layout", "pictures", "panels"].map((name) => `styles/${name}.css`),
];

/** @param {string} path */
const stylesheet = (path) =>
  new Promise((onload) =>
    document.head.append(element("link", { rel: "stylesheet", href: import.meta.resolve(`./${path}`), onload })),
  );

const page = () =>
  h(
    "div.theme",
    { "data-theme": preferences.theme },
    preferences.tab === "temples" ? templesPage() : muralsPage(),
    questionView(),
  );

await Promise.all([...STYLES.map(stylesheet), chooseLanguage(preferences.language), loadCatalogue()]);
addServedTools();
const root = /** @type {Element} */ (document.querySelector("#studio"));
start(() => render(root, [page()]));
