// A Leaflet layer of the server's tiles, which refreshes in place without flicker.

import * as L from "../leaflet/leaflet-src.esm.js";
import { address } from "./api.js";

const TILE = 512;

export const Tiles = L.GridLayer.extend({
  initialize(path, state, options) {
    const bounds = [[0, 0], [state.height, state.width]];
    L.setOptions(this, { tileSize: TILE, bounds, minZoom: -Infinity, keepBuffer: 1, updateWhenIdle: false, ...options });
    this.path = path;
    this.topLevel = state.topLevel;
    this.canvases = new Map();
    this.on("tileunload", ({ tile }) => this.canvases.delete(tile));
  },

  // Leaflet would take the nearest level, which may be coarser than the screen.
  _clampZoom() {
    const zoom = Math.ceil(this._map.getZoom() + Math.log2(devicePixelRatio) - 0.01);
    return Math.min(0, Math.max(zoom, -this.topLevel));
  },

  createTile({ x, y, z }, done) {
    const canvas = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    this.canvases.set(canvas, { url: address(this.path, { ...this.options.query, level: -z, column: x, row: y }), tag: "", asked: 0 });
    this.load(canvas).then(() => done(null, canvas));
    return canvas;
  },

  /** A tile is asked for once for each `edition`, if the layer has that option. */
  load(canvas) {
    const [tile, edition] = [this.canvases.get(canvas), this.options.edition?.() ?? NaN];
    if (tile.edition !== edition) Object.assign(tile, { edition, loading: this.draw(canvas, tile) });
    return tile.loading;
  },

  async draw(canvas, tile) {
    const turn = ++tile.asked;
    const response = await fetch(tile.url, { headers: { "If-None-Match": tile.tag } }).catch(() => null);
    if (response?.status === 304) return;
    if (response?.status !== 200) return delete tile.edition;
    const bitmap = await createImageBitmap(await response.blob());
    if (turn < tile.drawn) return;
    Object.assign(tile, { drawn: turn, tag: response.headers.get("ETag") });
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, TILE, TILE);
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
  },

  refresh() {
    return Promise.all([...this.canvases.keys()].map((canvas) => this.load(canvas)));
  },
});
