// The clone brush. Its first stroke fixes the offset to the source, and later strokes keep it.

import * as L from "../leaflet/leaflet-src.esm.js";
import { $ } from "./dom.js";
import { t } from "./language.js";
import { Drawing, cased, latLngs, pointOf } from "./maps.js";
import { notify } from "./messages.js";
import { restore } from "./restoring.js";
import { command, on, session } from "./session.js";
import { TOOLS, radius, tool } from "./tools.js";
import { maps, show, view } from "./viewer.js";

let drawing = null;
let source = null;
let offset = null;

function mark(point) {
  const ring = (options) => L.circle(latLngs([point])[0], { ...options, radius: radius() });
  drawing.show(() => (point ? cased(ring, { color: "#fff", weight: 1.5, dashArray: "4 4", fill: false }) : []));
}

function takeSource(point) {
  [source, offset] = [point, null];
  $("#clone-source").ariaPressed = !point;
  mark(point);
}

async function clone(points, { altKey }) {
  notify("");
  if (!source || altKey) {
    takeSource(points[0]);
    return notify(t("Now paint inside a marked loss."));
  }
  const isFirst = !offset;
  offset ??= source.map((value, axis) => Math.round(value - points[0][axis]));
  const steer = { kind: "clone", points, radius: radius(), offset, softness: $("#softness").valueAsNumber };
  await command({ kind: "steer", steer }).catch((error) => {
    if (isFirst) offset = null; // a refused stroke fixes nothing
    throw error;
  });
  await restore();
  if (view() === "marks") show("restored");
}

function follow({ latlng }) {
  if (offset && tool() === TOOLS.clone) mark(pointOf(latlng).map((value, axis) => value + offset[axis]));
}

export function setUpCloning() {
  drawing = new Drawing(maps);
  TOOLS.clone = { trace: "stroke", colour: "#ffffff", complete: clone };
  for (const map of maps) map.on("mousemove", follow);
  $("#clone-source").onclick = () => (takeSource(null), notify(t("Click the paint to copy.")));
  on("opened", () => takeSource(null));
  on("chosen", () => {
    const isChosen = tool() === TOOLS.clone;
    mark(isChosen ? source : null);
    if (isChosen && session.state.filled && view() === "marks") show("restored");
  });
}
