// Mouse, pen, touch and keyboard on any pane. One finger uses the tool; two pinch and pan.

import { isTyping } from "./actions.js";
import { studio } from "./api.js";
import { element } from "./dom.js";
import { t } from "./language.js";
import { corners, line, pointOf } from "./shapes.js";
import { caughtUp, slice, watch } from "./store.js";

const [MIDDLE_BUTTON, RIGHT_BUTTON, PEN_ERASER] = [1, 2, 5];
const LEAST_MOVE = 1.5; // px of the screen

/**
 * @typedef {import("./pane.js").Pane} Pane
 * @typedef {Pick<Tool, "gesture" | "complete" | "colour" | "width">} Used
 * @typedef {object} Surface
 * @property {import("./viewport.js").Viewport} viewport
 * @property {() => Used | undefined} [tool] without one, dragging pans
 * @property {() => Used | undefined} [eraser] for the other end of a pen
 * @property {() => Promise<unknown>} [settled] waits for whatever follows a tool's own work
 * @typedef {{ surface: Surface, tool: Used, points: Point[], pointer?: PointerEvent }} Gesture the keyboard has no pointer
 */

/** @type {Used} */
const PANNING = { gesture: "pan" };
const input = slice("input", { gesture: /** @type {Gesture | null} */ (null), spaceHeld: false });

/** @param {Gesture} gesture */
function trace(gesture) {
  const {
    surface: { viewport },
    tool,
    points,
  } = gesture;
  if (tool.gesture === "click" || tool.gesture === "pan") return;
  const [first, last] = [points[0], points[points.length - 1]];
  const shown = { line: [first, last], box: corners([...first, ...last]), stroke: [first, ...points], loop: points }[
    tool.gesture
  ];
  const weight = tool.width ? tool.width() * viewport.scale : 2;
  const style = {
    color: tool.colour?.() ?? "#fff",
    opacity: 0.7,
    fill: tool.gesture === "loop",
    smoothFactor: 0,
    weight,
  };
  for (const pane of viewport.panes) pane.draw(gesture, [line(shown, style)]);
}

/** @param {Gesture} gesture */
function erase(gesture) {
  for (const pane of gesture.surface.viewport.panes) pane.draw(gesture, []);
}

/** @param {Gesture} gesture */
function begin(gesture) {
  abandon();
  input.gesture = gesture;
  trace(gesture);
}

/** @type {(gesture: Gesture, point: Point) => void} */
function extend(gesture, point) {
  if (gesture.points.length >= studio.catalogue.limits.strokePoints) return;
  gesture.points.push(point);
  trace(gesture);
}

function abandon() {
  if (input.gesture) erase(input.gesture);
  input.gesture = null;
}

/** The trace stays until the tiles show what it did. @type {(gesture: Gesture, keys: KeyboardEvent | PointerEvent) => Promise<void>} */
async function finish(gesture, { altKey, shiftKey }) {
  const { surface, tool, points } = gesture;
  input.gesture = null;
  try {
    if (tool.gesture === "loop" && points.length < 3) return;
    await tool.complete?.(points, { altKey, shiftKey });
    await caughtUp();
    await surface.settled?.();
    await caughtUp();
    await Promise.all(surface.viewport.panes.map((pane) => pane.loaded()));
  } finally {
    erase(gesture);
  }
}

/** @type {(surface: Surface) => Used} */
const toolOf = (surface) => (input.spaceHeld ? PANNING : (surface.tool?.() ?? PANNING));

/** @type {(surface: Surface, pane: Pane, event: PointerEvent) => void} */
function press(surface, pane, event) {
  const held = input.gesture?.pointer;
  if (held?.pointerType === "touch" && event.pointerType === "touch") abandon(); // a pinch
  if (input.gesture?.pointer || !event.isPrimary || event.button === RIGHT_BUTTON) return;
  const special = { [MIDDLE_BUTTON]: PANNING, [PEN_ERASER]: surface.eraser?.() }[event.button];
  begin({
    surface,
    tool: special ?? toolOf(surface),
    points: [pointOf(pane.map.mouseEventToLatLng(event))],
    pointer: event,
  });
  pane.element.setPointerCapture(event.pointerId);
}

/** @type {(pane: Pane, event: PointerEvent) => void} */
function move({ map }, event) {
  const { gesture } = input;
  if (gesture?.pointer?.pointerId !== event.pointerId) return;
  const [dx, dy] = [gesture.pointer.clientX - event.clientX, gesture.pointer.clientY - event.clientY];
  if (Math.hypot(dx, dy) < LEAST_MOVE) return;
  gesture.pointer = event;
  if (gesture.tool.gesture === "pan") map.panBy([dx, dy], { animate: false });
  else extend(gesture, pointOf(map.mouseEventToLatLng(event)));
}

/** From the keyboard, the tool acts at the middle of the view, and panning draws. @type {(surface: Surface, pane: Pane, event: KeyboardEvent) => void} */
function pressEnter(surface, { map }, event) {
  const [held, tool] = [input.gesture, toolOf(surface)];
  if (held?.pointer || tool.gesture === "pan") return;
  const gesture = held ?? { surface, tool, points: [pointOf(map.getCenter())] };
  if (held || tool.gesture === "click") finish(gesture, event);
  else begin(gesture);
}

/** The pointer shows what a press would do: a hand, a cross, or a ring as wide as the stroke. @type {(surface: Surface, pane: Pane) => void} */
function showCursor(surface, pane) {
  const ring = pane.element.appendChild(element("div", { className: "ring" }));
  pane.element.addEventListener("pointermove", (event) => {
    const { x, y } = pane.map.mouseEventToContainerPoint(event);
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  });
  watch(
    () => [toolOf(surface).gesture, (toolOf(surface).width?.() ?? 0) * surface.viewport.scale],
    ([gesture, width]) => {
      pane.element.classList.toggle("pans", gesture === "pan");
      ring.hidden = width < 4;
      ring.style.width = `${width}px`;
    },
  );
}

/** A new pane of the surface, which takes gestures. @param {Surface} surface */
export function addPane(surface) {
  const pane = surface.viewport.addPane();
  const { element, map } = pane;
  element.onpointerdown = (event) => press(surface, pane, event);
  element.onpointermove = (event) => move(pane, event);
  element.onpointerup = (event) =>
    void (input.gesture?.pointer?.pointerId === event.pointerId && finish(input.gesture, event));
  element.onpointercancel = abandon;
  element.onkeydown = (event) => void (event.key === "Enter" && !event.repeat && pressEnter(surface, pane, event));
  element.onblur = () => void (input.gesture?.pointer || abandon());
  map.on("moveend", () => {
    const { gesture } = input;
    if (gesture && !gesture.pointer && document.activeElement === element) extend(gesture, pointOf(map.getCenter()));
  });
  showCursor(surface, pane);
  watch(
    () => t("The picture. Arrow keys pan, + and − zoom, and Enter starts and ends a stroke."),
    (label) => element.setAttribute("aria-label", label),
  );
  return pane;
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") abandon();
  if (event.key !== " " || isTyping(event) || !document.querySelector(".map:hover")) return;
  event.preventDefault();
  input.spaceHeld = true;
});
addEventListener("keyup", (event) => {
  if (event.key !== " " || !input.spaceHeld) return;
  event.preventDefault();
  input.spaceHeld = false;
});
addEventListener("blur", () => {
  input.spaceHeld = false;
});
