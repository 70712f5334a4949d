// The scale, typed or measured.

import { Refusal } from "../../core/api.js";
import { bound, hint, labelled, section } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { askFor } from "../../core/messages.js";
import { revise } from "../restoring.js";
import { project } from "../state.js";
import { toolbox } from "../viewer.js";

const LENGTH = { type: "number", min: 0.001, step: "any" };

/** @param {number} scale in pixels per cm, or 0 if it is unknown */
const setScale = (scale) => revise({ kind: "configure", pixels_per_cm: scale || null });

toolbox.add({
  name: "measure",
  label: () => t("Measure a length"),
  place: "record/scale",
  shortcut: "m",
  hint: () => t("Drag along something whose length you know."),
  gesture: "line",
  async complete(points) {
    const [[x0, y0], [x1, y1]] = [points[0], points[points.length - 1]];
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < 2) throw new Refusal(t("Drag along something whose length you know."));
    const cm = Number(await askFor(t("How many centimetres long is that line?"), t("Set the scale"), LENGTH));
    toolbox.choose("brush");
    if (cm) await setScale(length / cm);
  },
});

export function scaleSection() {
  const scale = project().settings.pixels_per_cm;
  const shown = scale ? String(Number(scale.toPrecision(6))) : "";
  return section(
    "scale-section",
    t("Scale"),
    labelled(
      t("Pixels per cm"),
      h("input", { ...LENGTH, ...bound("scale", shown, (typed) => setScale(Number(typed))) }),
    ),
    h("div.buttons", {}, toolbox.buttons("record/scale")),
    toolbox.options("record/scale"),
    hint(t("Areas in cm² are true only on a rectified photograph.")),
  );
}
