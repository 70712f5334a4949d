// Help with marking: proposals, the wand and the crack tool.

import { action, actionButton } from "../../core/actions.js";
import { bound, button, hint, labelled, section, slider, swatch } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { notify } from "../../core/messages.js";
import { slice } from "../../core/store.js";
import { cancellable, command } from "../saving.js";
import { chosenClass, layer, layerColour, looking, project, projectSlice, radius } from "../state.js";
import { clickReach, toolbox } from "../viewer.js";

const WIDEST_CRACK_REACH = 128;

const finding = slice("murals.finding", { sensitivity: 0.5 });
/** A search that found nothing, for the slider to repeat. */
const search = projectSlice("search", { fruitless: /** @type {{ like: Point | null } | null} */ (null) });

/** @param {Point | null} like */
async function propose(like) {
  notify("");
  looking.view = "marks";
  await cancellable(
    t("Looking for damage"),
    command({ kind: "propose", like, sensitivity: finding.sensitivity }, { quiet: true }),
  );
  search.fruitless = project().proposal ? null : { like };
  if (search.fruitless) notify(t("Nothing was found. Try a higher sensitivity."));
}

/** @param {string} value */
async function setSensitivity(value) {
  finding.sensitivity = Number(value);
  const last = project().proposal ?? search.fruitless;
  if (last) await propose(last.like);
}

/** @param {Command} made */
function decide(made) {
  notify("");
  return command(made);
}

toolbox.add({
  name: "wand",
  label: () => t("Wand"),
  place: "rail",
  shortcut: "w",
  icon: "M4 20 14 10M17 3v3M17 10v3M12 6l-1-1M19 8h3M20 5l1.5-1.5M20 11l1.5 1.5",
  hint: () => t("Click a loss, and all damage like that spot is proposed."),
  gesture: "click",
  complete: ([point]) => propose(point),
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

const DETECT = action("murals", {
  name: "detect",
  label: () => t("Find damage"),
  shortcut: "d",
  run: () => propose(null),
});

export const findingSection = () =>
  section(
    "finding",
    t("Let the studio look"),
    hint(t("It proposes flakes, pits and cracks. Nothing is marked until you add them.")),
    h("div.buttons", {}, actionButton(DETECT)),
    labelled(t("Sensitivity"), slider(0, 1, 0.05, bound("sensitivity", String(finding.sensitivity), setSensitivity))),
  );

/** A proposal is damage, so it goes to the chosen class even while the lock is chosen. */
export function proposalStatus() {
  const { id, name, colour } = chosenClass();
  return h(
    "div.status",
    { id: "proposal", key: "proposal" },
    h(
      "span",
      {},
      h("i.swatch.chequered"),
      " ",
      t("The chequered parts are only proposed. Erase or grow them, then decide."),
    ),
    button([swatch(colour), t("Add to “{0}”", t(name))], () => decide({ kind: "accept-proposal", layer: id }), {
      id: "add-proposal",
      class: "primary",
    }),
    button(t("Discard"), () => decide({ kind: "discard-proposal" }), { id: "discard-proposal" }),
  );
}
