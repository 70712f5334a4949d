// What a fill rests on, for the eye: the overlays, the legend of its bases, and its sources on the wall.

import { action, actionButton } from "../core/actions.js";
import { button, hint, section, swatch } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { preferences } from "../core/preferences.js";
import { cased, dot, line, polygon } from "../core/shapes.js";
import { projectRequest } from "./saving.js";
import { looking, project, projectSlice, shownOverlay, showRestoration, watchProject } from "./state.js";
import { after, drawOnWall, toolbox } from "./viewer.js";

const [ANALOGY, HANDWORK] = ["#5dffc8", "#ff9bee"];
const MAJOR_SHARE = 0.15; // of the largest; a lesser source is drawn thinly

const sources = projectSlice("sources", { borrowings: /** @type {Api["Borrowing"][]} */ ([]) });

/** Each source's outline, joined to a dot on the place that it filled. @param {Api["Borrowing"][]} borrowings the largest first */
export const sourceShapes = (borrowings) =>
  borrowings.toReversed().flatMap(({ outline, start, end, area, byHand }) => {
    const [color, isMajor] = [byHand ? HANDWORK : ANALOGY, area >= MAJOR_SHARE * borrowings[0].area];
    const style = { color, weight: isMajor ? 2 : 1, opacity: isMajor ? 1 : 0.6 };
    return [
      ...cased((each) => polygon(outline, each), { ...style, className: "source" }),
      ...cased((each) => line([start, end], each), { ...style, weight: 1 }),
      dot(end, isMajor ? 3 : 2, { color: "#000", weight: 1, fill: true, fillColor: color, fillOpacity: 1 }),
    ];
  });

/** @param {Api["LegendRow"][]} legend */
export function legendView(legend) {
  const [total, scale] = [legend.reduce((sum, { pixels }) => sum + pixels, 0), project().settings.pixels_per_cm];
  const rows = legend.map(({ label, colour, pixels }) => {
    const area = scale
      ? `${(pixels / scale ** 2).toFixed(1)} cm²`
      : `${pixels.toLocaleString(preferences.language)} px`;
    return h(
      "li.row",
      {},
      swatch(colour),
      h("span", {}, t(label)),
      `${area} · ${((100 * pixels) / total).toFixed(1)}%`,
    );
  });
  return h("ul.legend", {}, rows);
}

const wanted = () => shownOverlay() === "uncertainty" && project().shownAt;

watchProject(wanted, async (shownAt) => {
  sources.borrowings = [];
  const borrowings = shownAt ? await projectRequest("get", "/borrowings") : [];
  if (shownAt === wanted()) sources.borrowings = borrowings;
});
drawOnWall(() => sources.borrowings, sourceShapes, [after]);

/** @type {(name: NonNullable<typeof looking.overlay>, shortcut: string, label: () => string) => Action} */
function overlay(name, shortcut, label) {
  function run() {
    looking.overlay = shownOverlay() === name ? null : name;
    showRestoration();
  }
  return action("murals", { name, shortcut, label, run });
}

const OVERLAYS = [overlay("added", "o", () => t("Not original")), overlay("uncertainty", "u", () => t("Uncertainty"))];

export const overlaysSection = () =>
  section(
    "overlays",
    t("What was changed"),
    h(
      "div.buttons",
      {},
      OVERLAYS.map((each) => actionButton(each, { "aria-pressed": each.name === shownOverlay() })),
      button(t("Show source"), () => toolbox.choose("inspect")),
    ),
    hint(t("Colour the pixels that were filled, or show what each one rests on.")),
  );

/** The key to the overlay that is shown. */
export function keyView() {
  const { altered, filled, legend } = project();
  if (!shownOverlay()) return null;
  const added =
    altered > filled
      ? t("Magenta pixels are filled, and blue ones recoloured. All others are untouched.")
      : t("Magenta pixels are not original. All others are untouched.");
  const uncertainty = [
    legendView(legend),
    h("p", {}, t("Paler is surer."), " ", t("Each outline is a source, joined to the place that it filled.")),
  ];
  return h("div.caption", { id: "key" }, shownOverlay() === "added" ? added : uncertainty);
}
