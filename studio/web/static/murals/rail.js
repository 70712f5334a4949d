// The rail beside the wall: the marking tools, then panning, growing and the history.

import { action, actionButton, onKey } from "../core/actions.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { PAN } from "../core/toolbox.js";
import { revise } from "./restoring.js";
import { command, saving } from "./saving.js";
import { layer, mural } from "./state.js";
import { toolbox } from "./viewer.js";

toolbox.add({ ...PAN, label: () => t("Pan"), place: "rail", hint: () => t("With any other tool, hold Space to pan.") });

const isUnmarked = () => !mural.project?.marked;

const EDITS = [
  action("murals", {
    name: "grow",
    label: () => t("Grow the marks by 2 px"),
    shortcut: "g",
    icon: "M9 9h6v6H9zM4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4",
    disabled: isUnmarked,
    run: () => command({ kind: "grow", layer: layer() }),
  }),
  action("murals", {
    name: "undo",
    label: () => t("Undo"),
    shortcut: "ctrl+z",
    icon: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
    disabled: () => !mural.project?.canUndo && !saving.unsaved,
    run: () => revise({ kind: "undo" }),
  }),
  action("murals", {
    name: "redo",
    label: () => t("Redo"),
    shortcut: "ctrl+shift+z",
    icon: "m16 5 4 4-4 4M20 9H10a5 5 0 0 0 0 10h3",
    disabled: () => !mural.project?.canRedo && !saving.unsaved,
    run: () => revise({ kind: "redo" }),
  }),
  action("murals", {
    name: "clear",
    label: () => t("Clear all marks but locks"),
    icon: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
    disabled: isUnmarked,
    run: () => revise({ kind: "clear" }),
  }),
];
onKey("murals", "ctrl+y", () => revise({ kind: "redo" }));

export const railView = () =>
  h(
    "nav",
    { "aria-label": t("Tools") },
    toolbox.buttons("rail"),
    h("hr"),
    EDITS.map((each) => actionButton(each)),
  );
