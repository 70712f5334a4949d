// The ruin and its reconstructions: all together, as a wipe, or with their difference.

import { action } from "../core/actions.js";
import { button, checkbox, iconButton, linked, select } from "../core/controls.js";
import { h } from "../core/dom.js";
import { differenceCell, Gallery } from "../core/gallery.js";
import { t } from "../core/language.js";
import { notifyLost } from "../core/messages.js";
import { slice, watch } from "../core/store.js";
import { toolbox, viewport } from "./framing.js";
import { download, framingOf, studyTiles, temples } from "./study.js";

const DOWNLOAD = "M12 4v11M7 10l5 5 5-5M5 20h14";
const OVERLAY_OPACITY = 0.6;

const looking = slice("temples.looking", { layout: "grid", first: "", second: "", added: false, wipe: 50 });

/** @param {string} panel */
const titleOf = (panel) => ({ ruin: t("Ruin"), truth: t("Complete temple") })[panel] ?? panel;

/** The two panels of a wipe or a difference. @param {string[]} panels */
const sides = (panels) =>
  [looking.first, looking.second].map((panel, index) => (panels.includes(panel) ? panel : panels[index]));

/** @param {Api["Figures"]} figures */
function note({ ssim, gain, maskedSsim, added, seconds }) {
  const parts = [t("{0}% added", added.toFixed(1)), `${seconds.toFixed(2)} s`];
  if (maskedSsim !== null) parts.unshift(t("masked {0}", maskedSsim.toFixed(1)));
  if (ssim !== null && gain !== null)
    parts.unshift(`SSIM ${ssim.toFixed(1)} (${gain < 0 ? "" : "+"}${gain.toFixed(1)})`);
  return parts.map((part) => part.replaceAll(" ", "\u00a0")).join(" · ");
}

/** @returns {import("../core/gallery.js").Cell[]} */
function cells() {
  if (!temples.shown) return [];
  const { study, recipe } = temples.shown;
  const [{ crop, kept }, [first, second]] = [framingOf(recipe), sides(study.panels)];
  const shown = (looking.layout === "grid" ? study.panels : [first, second]).map((panel) => {
    const [layers, figures] = [[studyTiles(study, "picture", { panel })], study.figures[panel]];
    if (looking.added) layers.push(studyTiles(study, "added", { panel }, OVERLAY_OPACITY));
    if (panel === "ruin" && kept.length) layers.push(studyTiles(study, "kept", {}, OVERLAY_OPACITY));
    const save = () => download("/temples/studies/{study}/picture", panel).then(() => notifyLost(study.lost));
    const more = figures && { note: note(figures), action: iconButton(DOWNLOAD, t("Download"), save) };
    return { title: titleOf(panel), layers, frame: crop ? study.frame : undefined, ...more };
  });
  if (looking.layout !== "difference") return shown;
  return [
    ...shown,
    differenceCell(
      studyTiles(study, "picture", { panel: first }),
      studyTiles(study, "difference", { panel: first, other: second }),
    ),
  ];
}

/** @returns {Rect} */
const frame = () => temples.shown?.study.frame ?? [0, 0, 1, 1];

watch(frame, (rect) => viewport.fit(rect));
const gallery = new Gallery({ viewport, tool: () => toolbox.chosen }, cells);

export const ZOOMING = viewport.zoomActions(frame).map((each) => action("temples", each));
export const panelsView = () => gallery.view(looking.layout === "wipe" && looking);

export function barView() {
  const panels = temples.shown?.study.panels ?? [];
  const [options, [first, second]] = [
    panels.map((panel) => /** @type {const} */ ([panel, titleOf(panel)])),
    sides(panels),
  ];
  const layouts = Object.entries({ grid: t("All"), wipe: t("Wipe"), difference: t("Difference") }).map(
    ([layout, label]) =>
      button(label, () => Object.assign(looking, { layout }), {
        "data-layout": layout,
        "aria-pressed": layout === looking.layout,
      }),
  );
  return h(
    "div",
    { id: "bar" },
    h("div.segments", { role: "group", "aria-label": t("View") }, layouts),
    looking.layout !== "grid" &&
      h(
        "span.strip",
        {},
        select(options, { "aria-label": t("First"), ...linked(looking, "first"), value: first }),
        select(options, { "aria-label": t("Second"), ...linked(looking, "second"), value: second }),
      ),
    checkbox(t("What was added"), { id: "show-added", ...linked(looking, "added") }),
  );
}
