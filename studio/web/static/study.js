// The open study of a ruin, and how it is shown.

import * as L from "../leaflet/leaflet-src.esm.js";
import { address, request } from "./api.js";
import { $, all, button, element, press } from "./dom.js";
import { Gallery } from "./gallery.js";
import { t } from "./language.js";
import { latLngs, setUpWipe } from "./maps.js";
import { ask, notify, notifyLost } from "./messages.js";
import { working } from "./session.js";
import { Tiles } from "./tiles.js";

/** `steps` are the architect's crops and strokes, in order. It announces "shown" and "opened". */
export const study = Object.assign(new EventTarget(), { state: null, steps: [], gallery: null, unsaved: false });
export const studyPath = (path = "") => `/temples/studies/${study.state.id}${path}`;
export const framing = (steps) => ({ crop: steps.findLast((step) => step.crop)?.crop, kept: steps.filter((step) => !step.crop) });

let layout = "grid";
let asked = 0;

export async function openStudy(path, options, steps = []) {
  if (study.unsaved && !(await ask(t("Discard the marks that you have not saved?"), { yes: t("Discard") }))) return;
  const turn = ++asked;
  notify("");
  const state = await working(t("Reconstructing"), request("POST", path, options), false);
  if (turn !== asked) return;
  const refit = String(state.frame) !== String(study.state?.frame);
  Object.assign(study, { state, steps, unsaved: false });
  $("#ruin-name").textContent = state.name;
  $("#caution").hidden = state.panels.includes("truth");
  $("#sheet").disabled = state.blind;
  all("#temples .side").forEach((side, index) => {
    const chosen = state.panels.includes(side.value) ? side.value : state.panels[index];
    side.replaceChildren(...state.panels.map((value) => element("option", { value, selected: value === chosen }, titleOf(value))));
  });
  show(refit);
  study.dispatchEvent(new Event("opened"));
}

export async function download(path, query) {
  const response = await working(t("Exporting"), fetch(address(path, query)), false);
  if (!response.ok) throw new Error(t((await response.json()).detail));
  const [, quoted, encoded] = response.headers.get("Content-Disposition").match(/filename="(.*)"|filename\*=utf-8''(.*)/);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: quoted ?? decodeURIComponent(encoded) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const titleOf = (panel) => ({ ruin: t("Ruin"), truth: t("Complete temple") })[panel] ?? panel;
const tiles = (view, query, options) => new Tiles(studyPath(`/tiles/${view}`), study.state, { query, ...options });

function note({ ssim, gain, masked_ssim, added, seconds }) {
  const parts = [t("{0}% added", added.toFixed(1)), `${seconds.toFixed(2)} s`];
  if (masked_ssim !== undefined) parts.unshift(t("masked {0}", masked_ssim.toFixed(1)));
  if (ssim !== undefined) parts.unshift(`SSIM ${ssim.toFixed(1)} (${gain < 0 ? "" : "+"}${gain.toFixed(1)})`);
  return parts.join(" · ");
}

function cell(panel) {
  const { figures, frame: [left, top, right, bottom] } = study.state;
  const layers = [tiles("picture", { panel })];
  if ($("#show-added").checked) layers.push(tiles("added", { panel }, { zIndex: 2, opacity: 0.6 }));
  if (panel === "ruin" && framing(study.steps).kept.length) layers.push(tiles("kept", {}, { zIndex: 3, opacity: 0.6 }));
  if (framing(study.steps).crop) layers.push(L.rectangle(latLngs([[left, top], [right, bottom]]), { color: "#fff", weight: 1, fill: false, interactive: false }));
  if (!figures[panel]) return { title: titleOf(panel), layers };
  const save = () => {
    download(studyPath("/picture"), { panel });
    notifyLost(study.state.lost);
  };
  const action = button("↓", save, { ariaLabel: t("Download"), title: t("Download") });
  return { title: panel, note: note(figures[panel]), action, layers };
}

function show(refit = false) {
  if (!study.state || $("#temples").hidden) return;
  const [panel, other] = all("#temples .side").map((side) => side.value);
  const cells = (layout === "grid" ? study.state.panels : [panel, other]).map(cell);
  if (layout === "difference") {
    const layers = [tiles("picture", { panel }, { className: "dimmed" }), tiles("difference", { panel, other }, { zIndex: 2 })];
    cells.push({ title: t("Difference"), note: t("Violet differs least, yellow most."), layers });
  }
  press("layout", layout);
  for (const side of all("#temples .side")) side.hidden = layout === "grid";
  $("#temples .wipe").hidden = !study.gallery.container.classList.toggle("wiping", layout === "wipe");
  study.gallery.show(cells, study.state.frame, refit);
  study.dispatchEvent(new Event("shown"));
}

export function setUpStudy() {
  study.gallery = new Gallery($("#temples .gallery"));
  setUpWipe($("#temples .wipe"));
  for (const each of all("[data-layout]")) each.onclick = () => ((layout = each.dataset.layout), show(true));
  for (const each of all("#temples .side, #show-added")) each.onchange = () => show();
  $("#sheet").onclick = () => download(studyPath("/sheet"));
  new ResizeObserver(() => show(true)).observe(study.gallery.container);
}
