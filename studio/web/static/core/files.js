// Files into and out of the browser.

import { element } from "./dom.js";
import { notify } from "./messages.js";
import { preferences } from "./preferences.js";

/** @type {Record<string, (file: File) => unknown>} */
const dropTargets = {};
const chooser = document.body.appendChild(element("input", { id: "file", type: "file", hidden: true }));

/** @param {(file: File) => unknown} use */
export function pick(use) {
  chooser.value = "";
  chooser.onchange = () => {
    notify("");
    if (chooser.files?.length) use(chooser.files[0]);
  };
  chooser.click();
}

/** @type {(tab: string, use: (file: File) => unknown) => void} */
export function onDrop(tab, use) {
  dropTargets[tab] = use;
}

/** @type {(href: string, name: string) => void} */
export const saveFrom = (href, name) => element("a", { href, download: name }).click();

/** Save a response under the name that it gives. @param {Response} response */
export async function saveResponse(response) {
  const names = response.headers.get("Content-Disposition")?.match(/filename="(.*)"|filename\*=utf-8''(.*)/) ?? [];
  const href = URL.createObjectURL(await response.blob());
  saveFrom(href, names[1] ?? decodeURIComponent(names[2]));
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer?.files.length) dropTargets[preferences.tab](event.dataTransfer.files[0]);
});
