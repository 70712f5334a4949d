// One Leaflet map, whose units are a picture's pixels.

import { element } from "./dom.js";
import { L } from "./leaflet.js";
import { Tiles } from "./tiles.js";

/** @type {L.MapOptions} */
const OPTIONS = {
  crs: L.Util.extend({}, L.CRS.Simple, { transformation: new L.Transformation(1, 0, 1, 0) }),
  center: [0, 0],
  zoom: 0,
  minZoom: -16,
  maxZoom: 5,
  zoomSnap: 0,
  zoomDelta: 0.5,
  zoomAnimation: false,
  fadeAnimation: false,
  bounceAtZoomLimits: false,
  wheelDebounceTime: 15,
  boxZoom: false,
  doubleClickZoom: false,
  tapHold: false,
  keyboardPanDelta: 24,
  dragging: false,
  zoomControl: false,
  attributionControl: false,
  trackResize: false,
};

export class Pane {
  /** A view places this among its children. */
  element = element("div", { className: "map", role: "application" });
  map = L.map(this.element, OPTIONS);
  /** @type {Map<string, Tiles>} */
  #layers = new Map();
  /** @type {Map<unknown, L.LayerGroup>} */
  #drawings = new Map();

  /** Show just these layers, the lowest first. Those that are there already stay. @param {TileSource[]} sources */
  show(sources) {
    const [old, wanted] = [this.#layers, new Map(sources.map((each) => [each.url + each.className, each]))];
    for (const [key, layer] of old) if (!wanted.has(key)) layer.remove();
    this.#layers = new Map();
    for (const [key, source] of wanted) {
      const layer = old.get(key) ?? new Tiles(source);
      layer.source = source;
      layer
        .setZIndex(this.#layers.size)
        .setOpacity(source.opacity ?? 1)
        .addTo(this.map)
        .refresh();
      this.#layers.set(key, layer);
    }
  }

  /** Draw `shapes` in place of the last that `owner` drew. @type {(owner: unknown, shapes: L.Layer[]) => void} */
  draw(owner, shapes) {
    this.#drawings.get(owner)?.remove();
    if (shapes.length) this.#drawings.set(owner, L.layerGroup(shapes).addTo(this.map));
    else this.#drawings.delete(owner);
  }

  /** Resolves once the tiles in view are drawn. */
  loaded() {
    return Promise.all([...this.#layers.values()].map((layer) => layer.refresh()));
  }
}
