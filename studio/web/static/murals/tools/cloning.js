// The clone brush. Its first stroke fixes the offset to the source, and later strokes keep it.

import { button, labelled, linked, slider } from "../../core/controls.js";
import { t } from "../../core/language.js";
import { notify } from "../../core/messages.js";
import { cased, circle, pointOf } from "../../core/shapes.js";
import { slice } from "../../core/store.js";
import { restore } from "../restoring.js";
import { command } from "../saving.js";
import { project, projectSlice, radius, showRestoration, watchProject } from "../state.js";
import { drawOnWall, toolbox, viewport } from "../viewer.js";

const brush = slice("murals.cloneBrush", { softness: 0.5 });
const cloning = projectSlice("cloning", {
  /** The paint that a stroke would copy. Once there is an offset, it follows the pointer. */
  source: /** @type {Point | null} */ (null),
  offset: /** @type {Point | null} */ (null),
});

const isChosen = () => toolbox.chosen.name === "clone";

/** @type {(source: Point | null, nextStep: string) => void} */
function takeSource(source, nextStep) {
  Object.assign(cloning, { source, offset: null });
  notify(nextStep);
}

toolbox.add({
  name: "clone",
  label: () => t("Clone brush"),
  place: "fill/steer",
  shortcut: "k",
  hint: () => t("Click the paint to copy, then paint inside a marked loss. Alt-click takes another source."),
  options: () => [
    labelled(t("Soft edge"), slider(0, 1, 0.05, { id: "softness", ...linked(brush, "softness") })),
    button(t("Choose the source"), () => takeSource(null, t("Click the paint to copy.")), {
      id: "clone-source",
      "aria-pressed": !cloning.source,
    }),
  ],
  gesture: "stroke",
  width: () => 2 * radius(),
  async complete(points, { altKey }) {
    const [{ source, offset: earlier }, [[x, y]]] = [cloning, points];
    if (!source || altKey) return takeSource([x, y], t("Now paint inside a marked loss."));
    notify("");
    /** @type {Point} */
    const offset = earlier ?? [Math.round(source[0] - x), Math.round(source[1] - y)];
    cloning.offset = offset;
    await command({
      kind: "steer",
      steer: { kind: "clone", points, radius: radius(), offset, softness: brush.softness },
    }).catch((error) => {
      if (!earlier) Object.assign(cloning, { source, offset: null }); // a refused stroke fixes nothing
      throw error;
    });
    await restore();
    showRestoration();
  },
});

for (const { map } of viewport.panes) {
  map.on("mousemove", ({ latlng }) => {
    const [{ offset }, [x, y]] = [cloning, pointOf(latlng)];
    if (offset && isChosen()) cloning.source = [x + offset[0], y + offset[1]];
  });
}
watchProject(isChosen, (chosen) => chosen && project().filled && showRestoration());
drawOnWall(
  () => isChosen() && cloning.source && { source: cloning.source, reach: radius() },
  ({ source, reach }) => cased((style) => circle(source, reach, style), { weight: 1.5, dashArray: "4 4" }),
);
