// The plot of the four activation functions.

import { hint, section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";

const COLOURS = ["#d1495b", "#e09f3e", "#2a9d8f", "#5b7fd6"];

/** @param {number[]} point */
const place = ([x, y]) => [200 + 48 * x, 108 - 50 * y];

/** @param {Api["TempleChoices"]} choices */
export const curvesSection = ({ curves }) =>
  section(
    "activations",
    t("Activation functions"),
    h(
      "svg",
      { id: "curves", viewBox: "0 0 300 160", role: "img", "aria-label": t("Activation functions") },
      h("path", { d: "M8 108H296M200 4V156", stroke: "#8888", "stroke-width": 1 }),
      [-4, -2, 2].map((x) => h("text", { x: place([x, 0])[0] - 7, y: 102 }, x)),
      Object.entries(curves).map(([name, points], index) => [
        h("polyline", { points: points.map(place).join(" "), stroke: COLOURS[index] }),
        h("path", { d: `M10 ${12 + 16 * index}h18`, stroke: COLOURS[index] }),
        h("text", { x: 34, y: 16 + 16 * index }, name),
      ]),
    ),
    hint(
      t(
        "The four networks differ only in this function, in their decoders. Each result is a hypothesis, not evidence of what stood.",
      ),
    ),
  );
