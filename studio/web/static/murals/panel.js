// The panel, laid out by the work: mark, fill, review, record.

import { button, hint, section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { footer } from "../core/shell.js";
import { alternativesSection } from "./alternatives.js";
import { classesSection, marksSection } from "./classes.js";
import { exportButton, exportsSection } from "./exports.js";
import { modelSection } from "./model.js";
import { notesSection } from "./notes.js";
import { scoresSection } from "./scores.js";
import { overlaysSection } from "./sources.js";
import { mural } from "./state.js";
import { steersSection } from "./steers.js";
import { findingSection } from "./tools/finding.js";
import { finishSection } from "./tools/finishing.js";
import { scaleSection } from "./tools/measuring.js";
import { maskButton, underlaySection } from "./uploads.js";
import { toolbox } from "./viewer.js";

/** The buttons of the tools whose place is `step` itself, and the chosen one's options. @param {string} step */
const toolsOf = (step) => [h("div.buttons.tools", {}, toolbox.buttons(step)), toolbox.options(step)];

/** @param {string} step */
const moreTools = (step) => toolbox.buttons(step).length > 0 && section("more-tools", t("Tools"), toolsOf(step));

function railSection() {
  const tool = toolbox.chosen;
  return tool.place === "rail" && section("tool", tool.label(), toolbox.options("rail"));
}

const maskSection = () => section("mask", t("Mask file"), h("div.buttons", {}, maskButton(), exportButton("mask")));

const verdictsSection = () =>
  section(
    "verdicts",
    t("Decide on each loss"),
    hint(
      t("Choose a verdict, then click a loss. An accepted fill stays as it is; a reverted loss shows the original."),
    ),
    toolsOf("review"),
    toolbox.chosen.place === "review" && hint(t("Accepted losses are hatched green, and reverted ones grey.")),
  );

/** @type {Record<string, { label: () => string, sections: () => Child }>} */
const STEPS = {
  mark: {
    label: () => t("Mark"),
    sections: () => [
      findingSection(), // first, or its buttons would move whenever another tool is chosen
      railSection(),
      moreTools("mark"),
      marksSection(),
      maskSection(),
      classesSection(),
      underlaySection(),
    ],
  },
  fill: {
    label: () => t("Fill"),
    sections: () => [modelSection(), steersSection(), finishSection(), moreTools("fill")],
  },
  review: {
    label: () => t("Review"),
    sections: () => [verdictsSection(), overlaysSection(), alternativesSection(), scoresSection()], // last, since its height changes
  },
  record: {
    label: () => t("Record"),
    sections: () => [notesSection(), exportsSection(), scaleSection(), moreTools("record")],
  },
};

/** A tool whose button goes out of sight gives way to the brush. @param {string} step */
function goTo(step) {
  const { place } = toolbox.chosen;
  if (place !== "rail" && !place.startsWith(step)) toolbox.choose("brush");
  mural.step = step;
}

export function panelView() {
  const steps = Object.entries(STEPS).map(([step, { label }], index) =>
    button([h("i", {}, index + 1), label()], () => goTo(step), {
      "data-step": step,
      "aria-pressed": step === mural.step,
    }),
  );
  return h(
    "aside",
    {},
    h("div.steps", { role: "group", "aria-label": t("Steps of the work") }, steps),
    h("div.sections", { key: mural.step }, mural.project && STEPS[mural.step].sections()),
    footer(),
  );
}
