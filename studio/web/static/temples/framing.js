// Cropping a ruin, and brushing where it must be kept.

import { action, actionButton } from "../core/actions.js";
import { labelled, linked, section, slider } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { slice, watch } from "../core/store.js";
import { PAN, Toolbox } from "../core/toolbox.js";
import { Viewport } from "../core/viewport.js";
import { restudy, temples } from "./study.js";

export const toolbox = new Toolbox("temples", "pan");
export const viewport = new Viewport("temples");

/** `size` is in the screen's pixels. */
const keeping = slice("temples.keeping", { size: 24 });

const radius = () => Math.min(Math.max(keeping.size / 2 / viewport.scale, 0.5), 2000);
const strokes = () => temples.wanted?.strokes ?? [];
const isBlind = () => Boolean(temples.wanted?.shuffle);

/** @param {import("./study.js").Stroke} stroke */
const add = (stroke) => restudy({ strokes: [...strokes(), stroke] });

toolbox.add({ ...PAN, icon: undefined, label: () => t("Pan"), place: "framing" });

toolbox.add({
  name: "crop",
  label: () => t("Crop"),
  place: "framing",
  shortcut: "c",
  disabled: isBlind,
  hint: () => t("Drag a box round the temple. The networks then see nothing else."),
  gesture: "box",
  complete(points) {
    const [[x0, y0], [x1, y1]] = [points[0], points[points.length - 1]].map((point) => point.map(Math.round));
    return add({ crop: [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)] });
  },
});

toolbox.add({
  name: "keep",
  label: () => t("Keep as it is"),
  place: "framing",
  shortcut: "b",
  disabled: isBlind,
  hint: () => t("Brush over whatever the networks must leave alone."),
  options: () => labelled(t("Size"), slider(4, 80, 1, { id: "keep-size", ...linked(keeping, "size") })),
  gesture: "stroke",
  width: () => 2 * radius(),
  complete: (points) => add({ kept: { kind: "brush", points, radius: radius(), adds: ["locked"], erases: [] } }),
});

const UNDO = action("temples", {
  name: "unframe",
  label: () => t("Undo"),
  shortcut: "ctrl+z",
  disabled: () => isBlind() || !strokes().length,
  run: () => restudy({ strokes: strokes().slice(0, -1) }),
});

watch(isBlind, (blind) => blind && toolbox.choose("pan"));

export const framingSection = () =>
  !isBlind() &&
  section(
    "framing",
    t("Crop and keep"),
    h("div.buttons", {}, toolbox.buttons("framing"), actionButton(UNDO)),
    toolbox.options("framing"),
  );
