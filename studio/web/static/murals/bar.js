// The bar over the wall: what is being marked, how wide the brush is, and the view.

import { action, actionButton, onKey } from "../core/actions.js";
import { button, icon, linked, select, slider, swatch } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { chosenClass, looking, marking, mural, project, radius } from "./state.js";

const LOCK = "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3";
const FRAME = "M3 5h18v14H3z";
const [SIZES, SIZE_STEP] = [9, 0.3];

/** @type {(name: typeof looking.view, shortcut: string, label: () => string, drawing: string) => Action} */
const view = (name, shortcut, label, drawing) =>
  action("murals", { name, shortcut, label, icon: drawing, run: () => Object.assign(looking, { view: name }) });

const VIEWS = [
  view("marks", "1", () => t("Marks"), `${FRAME}M7 15l3-5 3 4 4-5`),
  view("restored", "2", () => t("Restored"), `${FRAME}M3 16l5-5 5 5 3-3 5 4M15.5 9h.1`),
  view("wipe", "3", () => t("Wipe"), `${FRAME}M12 2v20M9 10l-2 2 2 2M15 10l2 2-2 2`),
  view("side", "4", () => t("Side by side"), "M2 6h8.5v12H2zM13.5 6H22v12h-8.5z"),
];

for (const [key, by] of Object.entries({ "[": -SIZE_STEP, "]": SIZE_STEP })) {
  onKey("murals", key, () => Object.assign(mural, { size: Math.min(Math.max(mural.size + by, 0), SIZES) }), true);
}

/** @param {string} classId */
export const chooseClass = (classId) => void Object.assign(marking, { classId, locking: false });

function layerChoice() {
  /** @type {[string, string][]} */
  const classes = project().settings.classes.map(({ id, name, restored }) => [
    id,
    restored ? t(name) : `${t(name)} (${t("recorded only")})`,
  ]);
  const { id, colour } = chosenClass();
  const oninput = (/** @type {{ target: HTMLSelectElement }} */ { target }) => chooseClass(target.value);
  const toggleLock = () => Object.assign(marking, { locking: !marking.locking });
  return h(
    "div.layer",
    { class: marking.locking && "locking" },
    h(
      "label.chip",
      {},
      swatch(colour),
      select(classes, { id: "class", value: id, oninput, "aria-label": t("Class to mark"), title: t("Class to mark") }),
    ),
    button([icon(LOCK), h("span", {}, t("Lock"))], toggleLock, {
      id: "lock",
      "aria-pressed": marking.locking,
      "aria-label": t("Lock"),
      title: t("Mark zones that are never changed"),
    }),
  );
}

export const barView = () =>
  h(
    "div",
    { id: "bar" },
    mural.project && layerChoice(),
    h(
      "label.size",
      {},
      h("span", {}, t("Size")),
      slider(0, SIZES, 0.05, { id: "size", "aria-label": t("Size"), ...linked(mural, "size") }),
      h("output", {}, `${Math.round(2 * radius())} px`),
    ),
    h(
      "div.segments.views",
      { role: "group", "aria-label": t("View") },
      VIEWS.map((each) =>
        actionButton(each, { id: null, "data-view": each.name, "aria-pressed": each.name === looking.view }),
      ),
    ),
  );
