// Two linked maps, shown singly, as a wipe or side by side. Map units are the wall's pixels.

import * as L from "../leaflet/leaflet-src.esm.js";
import { $, all, press } from "./dom.js";
import { t } from "./language.js";
import { on, session } from "./session.js";
import { Tiles } from "./tiles.js";

const PIXELS = L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(1, 0, 1, 0) });
const MARKS_OPACITY = 0.6;

export const maps = [];
let layers = {};
let overlay = null;
let refreshing = Promise.resolve();

export const view = () => $("#stage").dataset.shows;
export const activeMap = () => maps[view() === "restored" ? 1 : 0];
export const scale = () => 2 ** activeMap().getZoom();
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
    [after, layers.pending, !marking],
    [after, layers.added, !marking && overlay === "added"],
    [after, layers.uncertainty, !marking && overlay === "uncertainty"],
  ];
  for (const [map, layer, shown] of wanted) shown ? map.addLayer(layer) : map.removeLayer(layer);
  layers.underlay.setOpacity(underlay);
  press("overlay", marking ? null : overlay);
  $("#key").hidden = marking || !overlay;
  $("#key").textContent = overlay === "added" ? t("Magenta pixels are not original. All others are untouched.") : t("Uncertainty: violet is surest, yellow least sure.");
}

function toggleOverlay(name) {
  overlay = overlay === name && view() !== "marks" ? null : name;
  show(view() === "marks" ? "restored" : view());
}

function fit() {
  const { width, height } = session.state;
  const size = activeMap().getSize();
  const zoom = Math.min(Math.log2(0.95 * Math.min(size.x / width, size.y / height)), 3);
  for (const map of maps) map.options.minZoom = Math.min(zoom - 2, -1);
  activeMap().setView([height / 2, width / 2], zoom, { animate: false });
}

function open(state) {
  for (const layer of Object.values(layers)) layer.remove();
  const stack = ["original", "compared", "restored", "underlay", "marks", "pending", "added", "uncertainty"];
  layers = Object.fromEntries(stack.map((name, zIndex) => [name, new Tiles(name, state, { zIndex })]));
  for (const marks of [layers.marks, layers.pending]) marks.setOpacity(MARKS_OPACITY);
  show("marks");
  fit();
}

function link() {
  let following = false;
  maps.forEach((map, index) =>
    map.on("move", () => {
      if (following) return;
      following = true;
      maps[1 - index].setView(map.getCenter(), map.getZoom(), { animate: false });
      following = false;
      $("#actual").textContent = `${Math.round(100 * 2 ** map.getZoom())}%`;
      $("#stage").classList.toggle("magnified", map.getZoom() >= 1.5);
    }),
  );
}

function setUpWipe() {
  const handle = $("#wipe");
  const place = (percent) => {
    handle.ariaValueNow = Math.min(Math.max(percent, 0), 100);
    $("#stage").style.setProperty("--wipe", `${handle.ariaValueNow}%`);
  };
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = (event) => {
    const { left, width } = $("#stage").getBoundingClientRect();
    if (handle.hasPointerCapture(event.pointerId)) place((100 * (event.clientX - left)) / width);
  };
  handle.onkeydown = ({ key }) => place(Number(handle.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0));
}

export function setUpViewer() {
  for (const container of all(".map")) {
    const map = L.map(container, {
      crs: PIXELS, center: [0, 0], zoom: 0, minZoom: -16, maxZoom: 5, zoomSnap: 0, zoomDelta: 0.5,
      zoomAnimation: false, fadeAnimation: false, bounceAtZoomLimits: false, wheelDebounceTime: 15,
      dragging: false, boxZoom: false, doubleClickZoom: false, tapHold: false, keyboardPanDelta: 24,
      zoomControl: false, attributionControl: false,
    });
    maps.push(map);
  }
  link();
  setUpWipe();
  new ResizeObserver(() => session.state && show(view())).observe($("#stage"));
  for (const each of all("[data-view]")) each.onclick = () => show(each.dataset.view);
  for (const each of all("[data-overlay]")) each.onclick = () => toggleOverlay(each.dataset.overlay);
  $("#fit").onclick = fit;
  $("#actual").onclick = () => activeMap().setZoom(0, { animate: false });
  $("#underlay").oninput = () => show("marks");
  on("opened", open);
  on("state", () => (refreshing = Promise.all(Object.values(layers).map((layer) => layer.refresh()))));
}
