// What a fill rests on, for the eye: the legend of its bases, and its sources drawn on the wall.

import * as L from "../leaflet/leaflet-src.esm.js";
import { request } from "./api.js";
import { $, element } from "./dom.js";
import { t } from "./language.js";
import { Drawing, cased, latLngs } from "./maps.js";
import { on, projectPath, session } from "./session.js";
import { maps, shownOverlay } from "./viewer.js";

const [ANALOGY, HANDWORK] = ["#5dffc8", "#ff9bee"];
const MAJOR_SHARE = 0.15; // of the largest; a lesser source is drawn thinly

let drawing = null;
let drawnAt = null;

/** Each source's outline, joined to a dot on the place that it filled. The largest comes first. */
export const sourceShapes = (borrowings) =>
  borrowings.toReversed().flatMap(({ outline, start, end, area, by_hand }) => {
    const [color, isMajor] = [by_hand ? HANDWORK : ANALOGY, area >= MAJOR_SHARE * borrowings[0].area];
    const style = { color, weight: isMajor ? 2 : 1, opacity: isMajor ? 1 : 0.6, fill: false };
    return [
      ...cased((options) => L.polygon(latLngs(outline), options), { ...style, className: "source" }),
      ...cased((options) => L.polyline(latLngs([start, end]), options), { ...style, weight: 1 }),
      L.circleMarker(latLngs([end])[0], { radius: isMajor ? 3 : 2, color: "#000", weight: 1, fillColor: color, fillOpacity: 1, interactive: false }),
    ];
  });

export function legendRows(legend) {
  const [total, scale] = [legend.reduce((sum, { pixels }) => sum + pixels, 0), session.state.settings.pixels_per_cm];
  return legend.map(({ label, colour, pixels }) => {
    const area = scale ? `${(pixels / scale ** 2).toFixed(1)} cm²` : `${pixels.toLocaleString(document.documentElement.lang)} px`;
    const swatch = element("i", { style: `background: ${colour}` });
    return element("li", {}, swatch, element("span", {}, t(label)), `${area} · ${((100 * pixels) / total).toFixed(1)}%`);
  });
}

async function showAll() {
  const { shownAt, legend } = session.state;
  const wanted = shownOverlay() === "uncertainty" ? shownAt : null;
  $("#legend").replaceChildren(...(wanted ? legendRows(legend) : []));
  if (drawnAt === (drawnAt = wanted)) return;
  const borrowings = wanted ? await request("GET", projectPath("/borrowings")) : [];
  if (drawnAt === wanted) drawing.show(() => sourceShapes(borrowings));
}

export function setUpSources() {
  drawing = new Drawing([maps[1]]);
  on("arranged", showAll);
}
