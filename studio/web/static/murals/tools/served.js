// Tools that the server's commands declare, which need no code of their own here.

import { studio } from "../../core/api.js";
import { t } from "../../core/language.js";
import { revise } from "../restoring.js";
import { command } from "../saving.js";
import { layer, layerColour, radius } from "../state.js";
import { clickReach, toolbox } from "../viewer.js";

/** Each sends its command with those of the gesture's values that it has fields for. */
export function addServedTools() {
  for (const { kind, fields, label, gesture, step, shortcut, hint } of studio.catalogue.tools) {
    toolbox.add({
      name: kind,
      label: () => t(label),
      place: step,
      shortcut: shortcut || undefined,
      hint: hint ? () => t(hint) : undefined,
      gesture,
      picksLoss: () => step !== "mark" && fields.includes("reach"),
      colour: layerColour,
      width: gesture === "stroke" ? () => 2 * radius() : undefined,
      complete(points) {
        const values = { kind, points, point: points[0], reach: clickReach(), radius: radius(), layer: layer() };
        const made = Object.fromEntries(Object.entries(values).filter(([name]) => fields.includes(name)));
        return (step === "mark" ? command : revise)(/** @type {Command} */ (made));
      },
    });
  }
}
