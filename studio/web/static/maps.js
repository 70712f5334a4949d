// Leaflet maps whose units are a picture's pixels.

import * as L from "../leaflet/leaflet-src.esm.js";

const PIXELS = L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(1, 0, 1, 0) });

export const latLngs = (points) => points.map(([x, y]) => [y, x]);
export const pointOf = ({ lat, lng }) => [lng, lat].map((value) => Math.round(value * 100) / 100);

export function pixelMap(container, options = {}) {
  const map = L.map(container, {
    crs: PIXELS, center: [0, 0], zoom: 0, minZoom: -16, maxZoom: 5, zoomSnap: 0, zoomDelta: 0.5,
    zoomAnimation: false, fadeAnimation: false, bounceAtZoomLimits: false, wheelDebounceTime: 15,
    boxZoom: false, doubleClickZoom: false, tapHold: false, keyboardPanDelta: 24, inertia: false,
    zoomControl: false, attributionControl: false, ...options,
  });
  return map.on("move", () => container.classList.toggle("magnified", map.getZoom() >= 1.5));
}

/** What `shape` makes of `style`, over a dark copy, so that it shows on any paint. */
export const cased = (shape, style) =>
  [{ ...style, color: "#000", opacity: 0.45 * (style.opacity ?? 1), weight: style.weight + 2 }, style].map((each) => shape({ ...each, interactive: false }));

/** The same shapes on several maps. A shape can lie on only one, so they are made for each. */
export class Drawing {
  constructor(maps) {
    this.groups = maps.map((map) => L.layerGroup().addTo(map));
  }

  show(makeShapes) {
    for (const group of this.groups) {
      group.clearLayers();
      for (const shape of makeShapes()) group.addLayer(shape);
    }
  }
}

/** Whichever is moved, the others follow. */
export function link(maps) {
  let following = false;
  for (const map of maps) {
    map.on("move", () => {
      if (following) return;
      following = true;
      for (const other of maps) if (other !== map) other.setView(map.getCenter(), map.getZoom(), { animate: false });
      following = false;
    });
  }
}

export function fitTo(map, linked, [left, top, right, bottom]) {
  const size = map.getSize();
  const zoom = Math.min(Math.log2(0.95 * Math.min(size.x / (right - left), size.y / (bottom - top))), 3);
  for (const each of linked) each.options.minZoom = Math.min(zoom - 3, -1);
  map.setView([(top + bottom) / 2, (left + right) / 2], zoom, { animate: false });
}

/** `handle` sets --wipe on its parent. */
export function setUpWipe(handle) {
  const place = (percent) => {
    handle.ariaValueNow = Math.min(Math.max(percent, 0), 100);
    handle.parentElement.style.setProperty("--wipe", `${handle.ariaValueNow}%`);
  };
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = (event) => {
    const { left, width } = handle.parentElement.getBoundingClientRect();
    if (handle.hasPointerCapture(event.pointerId)) place((100 * (event.clientX - left)) / width);
  };
  handle.onkeydown = ({ key }) => place(Number(handle.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0));
}
