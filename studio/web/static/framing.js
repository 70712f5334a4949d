// Cropping a ruin, and brushing where it must be kept.

import * as L from "../leaflet/leaflet-src.esm.js";
import { $, all, press } from "./dom.js";
import { latLngs, pointOf } from "./maps.js";
import { framing, openStudy, study, studyPath } from "./study.js";

let tool = "pan";
let sending = Promise.resolve();

/** Changes take turns, so that a quick second stroke does not lose the first. */
function reframe(change) {
  const sent = sending.then(() => {
    const steps = change(study.steps);
    return openStudy(studyPath(), { json: framing(steps) }, steps);
  });
  sending = sent.catch(() => {});
  return sent;
}

function stepOf(points, map) {
  if (tool === "keep") return { points, radius: Math.min(Math.max($("#keep-size").value / 2 / 2 ** map.getZoom(), 0.5), 2000), adds: ["locked"] };
  const [xs, ys] = [0, 1].map((axis) => [points[0][axis], points.at(-1)[axis]].map(Math.round).sort((a, b) => a - b));
  return { crop: [xs[0], ys[0], xs[1], ys[1]] };
}

function draw(map, down) {
  if (tool === "pan" || down.button) return;
  const [surface, points] = [map.getContainer(), []];
  const trace = L.polyline([], { color: "#fff", opacity: 0.7, weight: tool === "keep" ? $("#keep-size").valueAsNumber : 2, interactive: false }).addTo(map);
  surface.setPointerCapture(down.pointerId);
  surface.onpointermove = (event) => {
    points.push(pointOf(map.mouseEventToLatLng(event)));
    const [[x0, y0], [x1, y1]] = [points[0], points.at(-1)];
    trace.setLatLngs(latLngs(tool === "keep" ? points : [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]));
  };
  surface.onpointermove(down);
  surface.onpointerup = () => {
    surface.onpointermove = surface.onpointerup = null;
    const step = stepOf(points, map);
    return reframe((steps) => [...steps, step]).finally(() => trace.remove());
  };
}

function arm() {
  press("draws", tool);
  study.gallery.container.classList.toggle("drawing", tool !== "pan");
  $("#unframe").disabled = !study.steps.length;
  for (const map of study.gallery.maps) {
    tool === "pan" ? map.dragging.enable() : map.dragging.disable();
    map.getContainer().onpointerdown = (event) => draw(map, event);
  }
}

export function setUpFraming() {
  for (const each of all("[data-draws]")) each.onclick = () => ((tool = each.dataset.draws), arm());
  $("#unframe").onclick = () => reframe((steps) => steps.slice(0, -1));
  study.addEventListener("shown", () => {
    if (study.state.blind) tool = "pan";
    $("#framing").hidden = study.state.blind;
    arm();
  });
}
