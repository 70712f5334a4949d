// Panes that all look at the same place. A fitted picture stays fitted, and any other keeps its zoom.

import { actionButton } from "./actions.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { Pane } from "./pane.js";
import { latLng } from "./shapes.js";
import { slice } from "./store.js";

const MARGIN = 8; // px of the screen, round a fitted picture
const CLOSEST_FIT = 3;

export class Viewport {
  /** @type {Pane[]} */
  panes = [];
  #moving = false;

  /**
   * @param {string} name
   * @param {number} [headroom] px at the top of each pane that a fitted picture leaves for captions
   */
  constructor(name, headroom = 0) {
    this.headroom = headroom;
    this.state = slice(`${name}.viewport`, {
      centre: /** @type {Point} */ ([0, 0]),
      zoom: 0,
      fitted: /** @type {Rect | null} */ (null),
    });
  }

  /** The screen's pixels to one of the picture's. */
  get scale() {
    return 2 ** this.state.zoom;
  }

  addPane() {
    const pane = new Pane();
    this.panes.push(pane);
    pane.map.on("move", () => this.#moving || this.#follow(pane));
    new ResizeObserver(() => this.resized()).observe(pane.element);
    return pane;
  }

  /** @param {Rect} rect */
  fit(rect) {
    this.state.fitted = rect;
    this.resized();
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    const { fitted, centre } = this.state;
    const middle = fitted ? [(fitted[0] + fitted[2]) / 2, (fitted[1] + fitted[3]) / 2] : centre;
    Object.assign(this.state, { zoom, centre: middle, fitted: null });
    this.#place(this.panes);
  }

  /** The part of the picture in view. @returns {Rect} */
  visibleRect() {
    const bounds = this.panes[0].map.getBounds();
    const [left, top, right, bottom] = [bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()].map(
      Math.round,
    );
    return [left, top, right, bottom];
  }

  resized() {
    const { clientWidth, clientHeight } = this.panes[0]?.element ?? {};
    const [width, height] = [clientWidth - 2 * MARGIN, clientHeight - 2 * MARGIN - this.headroom];
    if (!(width > 0 && height > 0)) return; // behind the other tab it has no size
    if (this.state.fitted) {
      const [left, top, right, bottom] = this.state.fitted;
      const zoom = Math.min(Math.log2(Math.min(width / (right - left), height / (bottom - top))), CLOSEST_FIT);
      Object.assign(this.state, { zoom, centre: [(left + right) / 2, (top + bottom - this.headroom / 2 ** zoom) / 2] });
      for (const { map } of this.panes) map.options.minZoom = Math.min(zoom - 3, -1);
    }
    this.#place(this.panes);
  }

  /** @param {Pane} moved by the user */
  #follow(moved) {
    const { lng, lat } = moved.map.getCenter();
    Object.assign(this.state, { centre: [lng, lat], zoom: moved.map.getZoom(), fitted: null });
    this.#place(this.panes.filter((pane) => pane !== moved));
  }

  /** @param {Pane[]} panes */
  #place(panes) {
    this.#moving = true;
    for (const { map } of panes)
      map.invalidateSize({ pan: false }).setView(latLng(this.state.centre), this.state.zoom, { animate: false });
    for (const { element } of this.panes) element.classList.toggle("magnified", this.state.zoom >= 1.5);
    this.#moving = false;
  }

  /** The actions that fit `whole` and zoom to 100%. @type {(whole: () => Rect) => Action[]} */
  zoomActions(whole) {
    return [
      { name: "fit", label: () => t("Fit"), shortcut: "0", run: () => this.fit(whole()) },
      { name: "actual", label: () => t("Zoom to 100%"), shortcut: "9", run: () => this.zoomTo(0) },
    ];
  }

  /** @type {(actions: Action[]) => Tree} */
  zoomButtons([fit, actual]) {
    return h("div.segments.zoom", {}, actionButton(fit), actionButton(actual, {}, `${Math.round(100 * this.scale)}%`));
  }
}
