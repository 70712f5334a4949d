// The tools that mark by hand.

import { checkbox, linked } from "../../core/controls.js";
import { t } from "../../core/language.js";
import { command } from "../saving.js";
import { layer, layerColour, projectSlice, radius } from "../state.js";
import { toolbox } from "../viewer.js";

const lasso = projectSlice("lasso", { subtracts: false });

toolbox.add({
  name: "brush",
  label: () => t("Brush"),
  place: "rail",
  shortcut: "b",
  icon: "M20 4 10 13l2 2zM9.5 14.5C6 14 7 18.5 3.5 19.5 8 21 11.5 19.5 11 16",
  hint: () => t("Cover each loss, with its pale rim. Only marked pixels ever change."),
  gesture: "stroke",
  colour: layerColour,
  width: () => 2 * radius(),
  complete: (points) => command({ kind: "brush", points, radius: radius(), layer: layer() }),
});

toolbox.add({
  name: "eraser",
  label: () => t("Eraser"),
  place: "rail",
  shortcut: "e",
  icon: "M8 19 4 15 14 5l6 6-8 8zM9 10l6 6M8 19h12",
  hint: () =>
    t(
      "Rubs out every class that is shown. With the lock chosen it rubs out locks, and with a proposal waiting, only that.",
    ),
  gesture: "stroke",
  width: () => 2 * radius(),
  complete: (points) => command({ kind: "eraser", points, radius: radius(), layer: layer() }),
});

toolbox.add({
  name: "lasso",
  label: () => t("Lasso"),
  place: "rail",
  shortcut: "l",
  icon: "M3.5 10a8.5 5.5 0 1 0 17 0 8.5 5.5 0 1 0-17 0M7 14c-2 3 3 3 1 7",
  hint: () => t("Draw round a loss to mark all of it."),
  options: () => checkbox(t("Subtract (or hold Alt)"), { id: "subtract", ...linked(lasso, "subtracts") }),
  gesture: "loop",
  colour: () => (lasso.subtracts ? "#fff" : layerColour()),
  complete: (points, { altKey }) =>
    command({ kind: lasso.subtracts === altKey ? "lasso" : "subtract", points, layer: layer() }),
});
