// Mouse, pen, touch and keyboard on the canvas. One finger draws; two pinch and pan.

import * as L from "../leaflet/leaflet-src.esm.js";
import { $ } from "./dom.js";
import { latLngs, pointOf } from "./maps.js";
import { session } from "./session.js";
import { TOOLS, layerColour, radius, tool } from "./tools.js";
import { maps, refreshed, scale } from "./viewer.js";

const [MIDDLE_BUTTON, RIGHT_BUTTON, PEN_ERASER] = [1, 2, 5];

let gesture = null;

/** Draws a gesture until the server's tiles show it. */
class Trace {
  constructor({ trace, colour = layerColour(), width = 2 * radius() }) {
    this.kind = trace;
    const style = { color: colour, opacity: 0.7, interactive: false, fill: trace === "loop", smoothFactor: 0 };
    style.weight = trace === "stroke" ? width * scale() : 2;
    this.lines = trace ? maps.map((map) => L.polyline([], style).addTo(map)) : [];
  }

  draw(points) {
    const shown = this.kind === "line" ? [points[0], points.at(-1)] : [points[0], ...points];
    for (const line of this.lines) line.setLatLngs(latLngs(shown));
  }

  remove() {
    for (const line of this.lines) line.remove();
  }
}

const wallPoint = (map, event) => pointOf(map.mouseEventToLatLng(event));

export function abandonGesture() {
  gesture?.trace.remove();
  gesture = null;
}

function start(map, event) {
  if (gesture) return gesture.type === "touch" && event.pointerType === "touch" && abandonGesture();
  if (!event.isPrimary || event.button === RIGHT_BUTTON) return;
  const panning = event.button === MIDDLE_BUTTON || $("#stage").classList.contains("panning");
  const used = panning ? TOOLS.pan : event.button === PEN_ERASER ? TOOLS.eraser : tool();
  gesture = { used, id: event.pointerId, type: event.pointerType, last: event, points: [wallPoint(map, event)], trace: new Trace(used) };
  gesture.trace.draw(gesture.points);
  map.getContainer().setPointerCapture(event.pointerId);
}

function move(map, event) {
  moveCursor(event);
  if (gesture?.id !== event.pointerId) return;
  const [dx, dy] = [gesture.last.clientX - event.clientX, gesture.last.clientY - event.clientY];
  if (Math.hypot(dx, dy) < 1.5 || gesture.points.length >= session.catalogue.limits.stroke_points) return;
  gesture.last = event;
  if (gesture.used.pans) return map.panBy([dx, dy], { animate: false });
  gesture.points.push(wallPoint(map, event));
  gesture.trace.draw(gesture.points);
}

/** From the keyboard, the tool acts at the middle of the view, and panning draws. */
function pressEnter(map) {
  if (gesture) return finish();
  gesture = { used: tool(), type: "keyboard", points: [], trace: new Trace(tool()) };
  followCentre(map);
  if (!tool().trace) return finish();
}

function followCentre(map) {
  if (gesture?.type !== "keyboard") return;
  gesture.points.push(pointOf(map.getCenter()));
  gesture.trace.draw(gesture.points);
}

async function finish({ altKey } = {}) {
  const { used, points, trace } = gesture;
  gesture = null;
  try {
    await used.complete?.(points, { altKey });
    await refreshed();
  } finally {
    trace.remove();
  }
}

function moveCursor({ clientX, clientY }) {
  const { left, top } = $("#stage").getBoundingClientRect();
  Object.assign($("#cursor").style, { left: `${clientX - left}px`, top: `${clientY - top}px` });
}

function sizeCursor() {
  $("#cursor").style.width = `${2 * radius() * scale()}px`;
  $("#size-shown").value = `${Math.round(2 * radius())} px`;
}

export function setUpPointer() {
  for (const map of maps) {
    Object.assign(map.getContainer(), {
      onpointerdown: (event) => void start(map, event),
      onpointermove: (event) => void move(map, event),
      onpointerup: (event) => (gesture?.id === event.pointerId ? finish(event) : undefined),
      onkeydown: (event) => (event.key === "Enter" && !event.repeat ? pressEnter(map) : undefined),
      onpointercancel: abandonGesture,
    });
    map.on("move", sizeCursor);
    map.on("moveend", () => followCentre(map));
  }
  $("#size").oninput = sizeCursor;
}
