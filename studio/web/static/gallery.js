// Pictures of one size in a grid, with linked zoom.

import { element } from "./dom.js";
import { fitTo, link, pixelMap } from "./maps.js";

export class Gallery {
  maps = [];

  constructor(container) {
    this.container = container;
  }

  /** Each cell has a `title`, Leaflet `layers`, and perhaps a `note` and an `action`. The zoom stays unless `refit`. */
  show(cells, rect, refit) {
    const [old] = this.maps;
    const view = old && !refit && [old.getCenter(), old.getZoom()];
    this.clear();
    const figures = cells.map(({ title, note = "", action = "" }) =>
      element("figure", {}, element("div", { className: "map" }), element("figcaption", {}, element("b", {}, title), element("span", {}, note), action)),
    );
    const wiping = this.container.classList.contains("wiping");
    this.container.style.setProperty("--columns", wiping ? 1 : cells.length < 4 ? cells.length : Math.ceil(cells.length / (cells.length > 8 ? 3 : 2)));
    this.container.prepend(...figures);
    this.maps = figures.map((figure) => pixelMap(figure.firstChild));
    link(this.maps);
    fitTo(this.maps[0], this.maps, rect);
    if (view) this.maps[0].setView(...view, { animate: false });
    cells.forEach(({ layers }, index) => layers.forEach((layer) => layer.addTo(this.maps[index])));
  }

  clear() {
    for (const map of this.maps.splice(0)) map.remove().getContainer().parentElement.remove();
  }
}
