// Source areas, sampling areas, guide lines and recolouring.

import { Refusal } from "../../core/api.js";
import { bound, labelled, linked, select } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { notify } from "../../core/messages.js";
import { polygon } from "../../core/shapes.js";
import { slice } from "../../core/store.js";
import { refill, restoreAndShow, revise } from "../restoring.js";
import { command, projectRequest } from "../saving.js";
import { projectSlice } from "../state.js";
import { DASHED } from "../steers.js";
import { drawOnWall, toolbox } from "../viewer.js";
import { closeLoss, inspect, lossView } from "./inspecting.js";

const steering = slice("murals.steering", {
  mirror: /** @type {Api["Source-Input"]["mirror"]} */ ("none"),
  rule: "only",
  scope: "wall",
  guideColour: "#3a2418",
  guideWidth: 3,
});
/** An area that waits for its sample, or for its loss. */
const held = projectSlice("held", { area: /** @type {Point[] | null} */ (null) });

/** @type {(area: Point[], nextStep: string) => void} */
function hold(area, nextStep) {
  held.area = area;
  notify(nextStep);
}

function drop() {
  if (held.area) notify("");
  held.area = null;
}

drawOnWall(
  () => held.area,
  (area) => [polygon(area, DASHED)],
);

toolbox.add({
  name: "source",
  label: () => t("Source area"),
  place: "fill/steer",
  shortcut: "s",
  hint: () => t("Drag from inside a loss to the matching point of the paint to borrow."),
  options: () => [
    labelled(
      t("Mirror"),
      select(
        [
          ["none", t("no")],
          ["left-right", t("left to right")],
          ["top-bottom", t("top to bottom")],
        ],
        { id: "mirror", ...linked(steering, "mirror") },
      ),
    ),
    lossView(),
  ],
  gesture: "line",
  async complete(points) {
    if (points.length < 2)
      throw new Refusal(t("Drag from inside a loss to the matching point of the paint to borrow."));
    const [loss, paint] = [points[0], points[points.length - 1]];
    await command({
      kind: "steer",
      steer: { kind: "source", loss, paint, mirror: steering.mirror, angle: 0, scale: 1 },
    });
    await restoreAndShow();
    await inspect(loss, 1);
  },
  drop: closeLoss,
});

toolbox.add({
  name: "sample",
  label: () => t("Limit sampling"),
  place: "fill/steer",
  shortcut: "n",
  hint: () => t("Draw round the paint that may, or may not, be borrowed."),
  options: () => [
    labelled(
      t("Sample"),
      select(
        [
          ["only", t("Only from here")],
          ["never", t("Never from here")],
        ],
        { id: "sampling-rule", ...linked(steering, "rule") },
      ),
    ),
    labelled(
      t("Applies"),
      select(
        [
          ["wall", t("for the whole wall")],
          ["loss", t("for one loss")],
        ],
        { id: "sampling-scope", ...linked(steering, "scope"), onchange: drop },
      ),
    ),
  ],
  get gesture() {
    return held.area ? "click" : "loop";
  },
  colour: () => DASHED.color,
  async complete(points) {
    if (!held.area && steering.scope === "loss") return hold(points, t("Now click the loss that this is for."));
    const [area, loss] = held.area ? [held.area, points[0]] : [points, null];
    await command({
      kind: "steer",
      steer: { kind: "sampling", area: { points: area }, allowed: steering.rule === "only", loss },
    });
    drop();
    await refill();
  },
  drop,
});

toolbox.add({
  name: "guide",
  label: () => t("Guide line"),
  place: "fill/steer",
  shortcut: "i",
  hint: () =>
    t("Draw a line through a loss. Start on intact paint to take its colour, or inside the loss to use this one."),
  options: () => [
    labelled(t("Colour"), h("input", { id: "guide-colour", type: "color", ...linked(steering, "guideColour") })),
    labelled(
      t("Width in px"),
      h("input", {
        type: "number",
        min: 1,
        max: 400,
        required: true,
        ...bound("guide-width", String(steering.guideWidth), (typed) =>
          Object.assign(steering, { guideWidth: Number(typed) }),
        ),
      }),
    ),
  ],
  gesture: "stroke",
  colour: () => steering.guideColour,
  width: () => steering.guideWidth,
  async complete(points) {
    const [[x, y]] = points;
    steering.guideColour = (await projectRequest("get", "/colour", { query: { x, y } })) ?? steering.guideColour;
    const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(steering.guideColour.slice(at, at + 2), 16));
    await revise({
      kind: "steer",
      steer: { kind: "guide", points, radius: steering.guideWidth / 2, colour: [red, green, blue] },
    });
  },
});

toolbox.add({
  name: "recolour",
  label: () => t("Recolour"),
  place: "fill/steer",
  shortcut: "f",
  hint: () => t("Draw round the faded or sooty paint, then round sound paint of the same colours."),
  options: () => h("p.warning", {}, t("This alters original paint, and is recorded apart from fills.")),
  gesture: "loop",
  colour: () => DASHED.color,
  async complete(points) {
    const { area } = held;
    if (!area) return hold(points, t("Now draw round sound paint of the same colours."));
    drop();
    await command({ kind: "steer", steer: { kind: "recolour", area: { points: area }, sample: { points } } });
    await restoreAndShow();
  },
  drop,
});
