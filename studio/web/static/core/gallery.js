// Pictures of one size in a grid, with linked zoom.

import { h } from "./dom.js";
import { addPane } from "./gestures.js";
import { t } from "./language.js";
import { corners, line } from "./shapes.js";
import { watch } from "./store.js";
import { wipeHandle } from "./wipe.js";

/** @typedef {{ title: string, layers: TileSource[], frame?: Rect, note?: Child, action?: Child }} Cell */

export class Gallery {
  /**
   * @param {import("./gestures.js").Surface} surface
   * @param {() => Cell[]} cells
   */
  constructor(surface, cells) {
    this.surface = surface;
    this.cells = cells;
    watch(
      () => cells().map(({ layers, frame }) => ({ layers, frame })),
      (shown) => {
        surface.viewport.resized(); // first, so that no tile is fetched for the old size
        surface.viewport.panes.forEach((pane, index) => {
          const { layers = [], frame } = shown[index] ?? {};
          pane.show(layers);
          pane.draw(this, frame ? [line(corners(frame), { weight: 1 })] : []);
        });
      },
    );
  }

  /** @param {{ wipe: number } | false} [wiped] if given, the two cells lie on each other */
  view(wiped) {
    const [cells, { panes }] = [this.cells(), this.surface.viewport];
    const columns = cells.length < 4 ? cells.length : Math.ceil(cells.length / (cells.length > 8 ? 3 : 2));
    const figures = cells.map(({ title, note, action }, index) =>
      h(
        "figure",
        {},
        (panes[index] ?? addPane(this.surface)).element,
        h("figcaption", {}, h("b", {}, title), action, h("span", {}, note)),
      ),
    );
    const style = `--columns: ${columns}; --wipe: ${wiped ? wiped.wipe : 50}%`;
    return h("div.gallery", { class: wiped && "wiping", style }, figures, wiped && wipeHandle(wiped));
  }
}

/** @type {(picture: TileSource, difference: TileSource) => Cell} */
export const differenceCell = (picture, difference) => ({
  title: t("Difference"),
  note: t("Violet differs least, yellow most."),
  layers: [{ ...picture, className: "dimmed" }, difference],
});
