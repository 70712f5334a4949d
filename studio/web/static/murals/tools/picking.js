// The tools that take or drop one thing: a loss, a blob, a crack.

import { t } from "../../core/language.js";
import { notify, working } from "../../core/messages.js";
import { command } from "../saving.js";
import { layer, layerColour, radius } from "../state.js";
import { clickReach, toolbox } from "../viewer.js";

const WIDEST_CRACK_REACH = 128;

/** @param {Command} made */
function look(made) {
  notify("");
  return working(t("Looking for damage"), command(made));
}

toolbox.add({
  name: "pick",
  label: () => t("Take one loss"),
  place: "rail",
  shortcut: "q",
  icon: "M4 9l3-5 6 1 6-1 1 7-2 7-7 2-6-4zM12 9v6M9 12h6",
  hint: () => t("Click inside a loss, and it is marked up to its edge, with its pale rim."),
  gesture: "click",
  complete: ([point]) => look({ kind: "pick", point, layer: layer() }),
});

toolbox.add({
  name: "drop",
  label: () => t("Drop one blob"),
  place: "rail",
  shortcut: "x",
  icon: "M4 9l3-5 6 1 6-1 1 7-2 7-7 2-6-4zM9 12h6",
  hint: () => t("Click a false mark, or a part of a proposal. All of it goes, and is not proposed again."),
  gesture: "click",
  complete: ([point]) => look({ kind: "drop", point, reach: clickReach(), layer: layer() }),
});

toolbox.add({
  name: "crack",
  label: () => t("Crack"),
  place: "rail",
  shortcut: "c",
  icon: "m8 3 4 5-3 4 5 3-1 6M14 15l5-2",
  hint: () => t("Drag roughly along a crack, and the mark snaps to it."),
  gesture: "stroke",
  colour: layerColour,
  complete: (points) =>
    command({
      kind: "crack",
      points,
      reach: Math.min(Math.max(radius(), clickReach()), WIDEST_CRACK_REACH),
      layer: layer(),
    }),
});
