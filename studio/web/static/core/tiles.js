// A Leaflet layer of the server's tiles, which refreshes in place without flicker.

import { L } from "./leaflet.js";

const TILE = 512;

/** @typedef {{ url: string, tag: string, asked: number, drawn: number, edition?: unknown, loading?: Promise<void> }} Tile */

export class Tiles extends L.GridLayer {
  /** @type {Map<HTMLCanvasElement, Tile>} */
  tiles = new Map();

  /** @param {TileSource} source */
  constructor(source) {
    const { picture, className } = source;
    const bounds = L.latLngBounds([0, 0], [picture.height, picture.width]);
    super({ tileSize: TILE, bounds, className, minZoom: -Infinity, keepBuffer: 1, updateWhenIdle: false });
    this.source = source;
    this.on("tileunload", ({ tile }) =>
      this.tiles.delete(/** @type {HTMLCanvasElement} */ (/** @type {unknown} */ (tile))),
    );
  }

  // Leaflet would take the nearest level, which may be coarser than the screen.
  _clampZoom() {
    const zoom = Math.ceil(this._map.getZoom() + Math.log2(devicePixelRatio) - 0.01);
    return Math.min(0, Math.max(zoom, -this.source.picture.topLevel));
  }

  /** @type {(place: L.Coords, done: L.DoneCallback) => HTMLElement} */
  createTile({ x, y, z }, done) {
    const canvas = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    const tile = { url: `${this.source.url}&level=${-z}&column=${x}&row=${y}`, tag: "", asked: 0, drawn: 0 };
    this.tiles.set(canvas, tile);
    this.load(canvas, tile).then(() => done(undefined, canvas));
    return canvas;
  }

  /** A tile is asked for once for each edition. @type {(canvas: HTMLCanvasElement, tile: Tile) => Promise<void>} */
  load(canvas, tile) {
    if (!tile.loading || tile.edition !== this.source.edition) {
      tile.edition = this.source.edition;
      tile.loading = this.draw(canvas, tile);
    }
    return tile.loading;
  }

  /** @type {(canvas: HTMLCanvasElement, tile: Tile) => Promise<void>} */
  async draw(canvas, tile) {
    const turn = ++tile.asked;
    const response = await fetch(tile.url, { headers: { "If-None-Match": tile.tag } }).catch(() => null);
    if (response && this._map) this.source.answered?.(response);
    if (response?.status === 304) return;
    if (response?.status !== 200) {
      tile.loading = undefined;
      return;
    }
    const bitmap = await createImageBitmap(await response.blob());
    if (turn < tile.drawn) return;
    Object.assign(tile, { drawn: turn, tag: response.headers.get("ETag") });
    const context = canvas.getContext("2d");
    context?.clearRect(0, 0, TILE, TILE);
    context?.drawImage(bitmap, 0, 0);
    bitmap.close();
  }

  /** Resolves once every tile in view is of the source's edition. */
  refresh() {
    return Promise.all([...this.tiles].map(([canvas, tile]) => this.load(canvas, tile)));
  }
}
