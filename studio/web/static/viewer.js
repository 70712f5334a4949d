// Two linked maps, shown singly, as a wipe or side by side. Map units are the wall's pixels.

import { $, all, press } from "./dom.js";
import { t } from "./language.js";
import { fitTo, link, pixelMap, setUpWipe } from "./maps.js";
import { announce, on, projectPath, session } from "./session.js";
import { Tiles } from "./tiles.js";

const MARKS_OPACITY = 0.6;
const LIVE_PATIENCE_MS = 800;

export const maps = [];
let layers = {};
let overlay = null;
let unfitted = false;
let refreshing = Promise.resolve();

export const view = () => $("#stage").dataset.shows;
export const activeMap = () => maps[view() === "restored" ? 1 : 0];
export const scale = () => 2 ** activeMap().getZoom();
export const shownOverlay = () => (view() === "marks" ? null : overlay);
export const refreshed = () => refreshing;

export function show(name) {
  const [centre, zoom] = [activeMap().getCenter(), activeMap().getZoom()];
  $("#stage").dataset.shows = name;
  press("view", name);
  for (const map of maps) map.invalidateSize({ pan: false });
  activeMap().setView(centre, zoom, { animate: false });
  arrangeLayers();
}

/** The part of the wall in view: left, top, right, bottom. */
export function visibleRect() {
  const bounds = activeMap().getBounds();
  return [bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()].map(Math.round);
}

function arrangeLayers() {
  const [before, after] = maps;
  const [marking, underlay] = [view() === "marks", $("#underlay").valueAsNumber];
  const wanted = [
    [before, layers.original, marking],
    [before, layers.underlay, marking && underlay > 0 && session.state.underlay],
    [before, layers.marks, marking],
    [before, layers.compared, view() === "wipe" || view() === "side"],
    [after, layers.restored, !marking],
    [after, layers.pending, !marking && (!session.state.upToDate || session.state.proposal)],
    [after, layers.added, !marking && overlay === "added"],
    [after, layers.uncertainty, !marking && overlay === "uncertainty"],
  ];
  for (const [map, layer, shown] of wanted) shown ? map.addLayer(layer) : map.removeLayer(layer);
  layers.underlay.setOpacity(underlay);
  press("overlay", shownOverlay());
  $("#key").hidden = !shownOverlay();
  const recoloured = session.state.altered > session.state.filled;
  const added = recoloured ? t("Magenta pixels are filled, and blue ones recoloured. All others are untouched.") : t("Magenta pixels are not original. All others are untouched.");
  $("#key p").textContent = overlay === "added" ? added : `${t("Paler is surer.")} ${t("Each outline is a source, joined to the place that it filled.")}`;
  announce("arranged");
}

function toggleOverlay(name) {
  overlay = overlay === name && view() !== "marks" ? null : name;
  show(view() === "marks" ? "restored" : view());
}

function fit() {
  unfitted = !$("#stage").offsetWidth; // behind the other tab it has no size
  if (unfitted) return;
  fitTo(activeMap(), maps, [0, 0, session.state.width, session.state.height]);
}

function open(state) {
  for (const layer of Object.values(layers)) layer.remove();
  const [fixed, filled, edited] = [() => 0, () => session.state.shownAt, () => session.state.moment];
  const stack = { original: fixed, compared: filled, restored: filled, underlay: edited, marks: edited, pending: edited, added: filled, uncertainty: filled };
  layers = Object.fromEntries(
    Object.entries(stack).map(([name, edition], zIndex) => [name, new Tiles(projectPath(`/tiles/${name}`), state, { zIndex, edition })]),
  );
  for (const marks of [layers.marks, layers.pending]) marks.setOpacity(MARKS_OPACITY);
  show("marks");
  fit();
}

const nextFill = () =>
  new Promise((resolve) => {
    session.addEventListener("filled", resolve, { once: true });
    setTimeout(resolve, LIVE_PATIENCE_MS);
  });

async function refresh() {
  // A live fill usually comes at once, and drawing the marks that wait for it would delay it.
  if ($("#live").checked && !session.state.upToDate) await nextFill();
  const redraw = () => Promise.all(Object.values(layers).map((layer) => layer.refresh()));
  await redraw();
  arrangeLayers();
  await redraw(); // waits for any layer that has just been added
}

export function setUpViewer() {
  maps.push(...all("#stage .map").map((container) => pixelMap(container, { dragging: false })));
  link(maps);
  for (const map of maps) map.on("move", () => ($("#actual").textContent = `${Math.round(100 * 2 ** map.getZoom())}%`));
  setUpWipe($("#wipe"));
  new ResizeObserver(() => {
    if (!session.state || !$("#stage").offsetWidth) return;
    show(view());
    if (unfitted) fit();
  }).observe($("#stage"));
  for (const each of all("[data-view]")) each.onclick = () => show(each.dataset.view);
  for (const each of all("[data-overlay]")) each.onclick = () => toggleOverlay(each.dataset.overlay);
  $("#fit").onclick = fit;
  $("#actual").onclick = () => activeMap().setZoom(0, { animate: false });
  $("#underlay").oninput = () => show("marks");
  on("opened", open);
  on("state", () => (refreshing = refresh()));
}
