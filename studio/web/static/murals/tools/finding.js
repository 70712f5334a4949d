// Proposals: the search for damage, the dabs that teach it, and the decision on what it finds.

import { action, actionButton } from "../../core/actions.js";
import { bound, button, hint, labelled, section, slider, swatch } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { notify, working } from "../../core/messages.js";
import { cased, polygon } from "../../core/shapes.js";
import { caughtUp, slice } from "../../core/store.js";
import { cancellable, command, projectRequest, settled } from "../saving.js";
import { chosenClass, looking, project, receive, watchProject } from "../state.js";
import { drawOnWall, toolbox, viewport } from "../viewer.js";

const DAB = 4; // its radius, in px of the screen
const LARGEST_SPECK = 64; // px
const QUIET = { quiet: true }; // a proposal changes no fill

/** The settings that the next search begins with. */
const finding = slice("murals.finding", { sensitivity: 0.5, smallest: 0 });

const search = () => project().proposal?.search;
const dabRadius = () => Math.min(Math.max(DAB / viewport.scale, 1.5), 2000);

/** Search again, as before but for `changes`. @param {Partial<Api["Propose"]>} changes */
async function propose(changes) {
  notify("");
  looking.view = "marks";
  const made = (/** @type {Api["ProjectState"]} */ { proposal }) => {
    const { layer = chosenClass().id, like, within } = proposal?.search ?? {};
    return /** @type {Command} */ ({ kind: "propose", layer, like, within, ...finding, ...changes });
  };
  await command(made, QUIET);
}

/** @type {(points: Point[], damage: boolean) => Promise<void>} */
function dab(points, damage) {
  looking.view = "marks";
  return command({ kind: "dab", points, radius: dabRadius(), layer: chosenClass().id, damage, ...finding }, QUIET);
}

/** @param {string} layer */
function add(layer) {
  notify("");
  return cancellable(t("Looking for damage"), command({ kind: "accept-proposal", layer }));
}

/** The tiles in sight are worked out as they are asked for. Then the rest of the wall follows. @param {string} edition */
async function findTheRest(edition) {
  await caughtUp();
  await working(t("Looking for damage"), Promise.all(viewport.panes.map((pane) => pane.loaded())));
  await settled();
  if (project().proposal?.edition !== edition) return;
  const [left, top, right, bottom] = viewport.visibleRect();
  const query = { x: (left + right) / 2, y: (top + bottom) / 2 };
  receive(await cancellable(t("Looking over the rest of the wall"), projectRequest("post", "/finding", { query })));
}

watchProject(
  ({ proposal }) => proposal && !proposal.whole && proposal.edition,
  (edition) => edition && findTheRest(edition),
);
// Undo, and reopening, bring back a search's own settings.
watchProject(
  ({ proposal }) =>
    proposal?.search && { sensitivity: proposal.search.sensitivity, smallest: proposal.search.smallest },
  (settings) => Object.assign(finding, settings),
);
drawOnWall(
  ({ proposal }) => proposal?.search?.within?.points ?? null,
  (points) => cased((style) => polygon(points, style), { dashArray: "6 6" }),
);

toolbox.add({
  name: "wand",
  label: () => t("Wand"),
  place: "rail",
  shortcut: "w",
  icon: "M4 20 14 10M17 3v3M17 10v3M12 6l-1-1M19 8h3M20 5l1.5-1.5M20 11l1.5 1.5",
  hint: () => t("Click a loss, and all damage like that spot is proposed."),
  gesture: "click",
  complete: ([point]) => propose({ like: point, layer: chosenClass().id }),
});

toolbox.add({
  name: "dab-damage",
  label: () => t("This is damage"),
  place: "mark/dab",
  shortcut: "t",
  hint: () => t("Dab inside damage that was missed, and its like is proposed. Hold Alt to dab paint."),
  gesture: "stroke",
  colour: () => chosenClass().colour,
  width: () => 2 * dabRadius(),
  complete: (points, { altKey }) => dab(points, !altKey),
});

toolbox.add({
  name: "dab-paint",
  label: () => t("This is paint"),
  place: "mark/dab",
  shortcut: "y",
  hint: () => t("Dab on paint that was proposed, and its like is spared. Hold Alt to dab damage."),
  gesture: "stroke",
  width: () => 2 * dabRadius(),
  complete: (points, { altKey }) => dab(points, altKey),
});

toolbox.add({
  name: "find-within",
  label: () => t("Within a lasso"),
  place: "mark/find",
  shortcut: "j",
  hint: () => t("Draw round a part of the wall, and damage is proposed only there."),
  gesture: "loop",
  complete: (points) => propose({ within: { points } }),
});

const DETECT = action("murals", {
  name: "detect",
  label: () => t("Find damage"),
  shortcut: "d",
  run: () => propose({ layer: chosenClass().id, like: null, within: null }),
});

/** @type {(field: keyof typeof finding, most: number, step: number) => Tree} */
const setting = (field, most, step) =>
  slider(
    0,
    most,
    step,
    bound(field, String(finding[field]), async (value) => {
      finding[field] = Number(value);
      await settled();
      if (search()) await propose({ [field]: Number(value) });
    }),
  );

export const findingSection = () =>
  section(
    "finding",
    t("Let the studio look"),
    hint(t("It proposes the damage, and learns from your dabs. Nothing is marked until you add it.")),
    h("div.buttons", {}, actionButton(DETECT), toolbox.buttons("mark/find")),
    h("div.buttons", {}, toolbox.buttons("mark/dab")),
    labelled(t("Sensitivity"), setting("sensitivity", 1, 0.05)),
    labelled(t("Drop specks under {0} px", finding.smallest), setting("smallest", LARGEST_SPECK, 1)),
    toolbox.options("mark/find"),
    toolbox.options("mark/dab"),
    project().dabbed &&
      h(
        "div.buttons",
        {},
        button(t("Forget the dabs"), () => command({ kind: "forget-dabs" }, QUIET), { id: "forget-dabs" }),
      ),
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
      project().proposal?.empty
        ? t("Nothing was found. Dab on some damage, or raise the sensitivity.")
        : t("The chequered parts are only proposed. Dab to correct them, then decide."),
    ),
    button([swatch(colour), t("Add to “{0}”", t(name))], () => add(id), {
      id: "add-proposal",
      class: "primary",
    }),
    button(t("Discard"), () => command({ kind: "discard-proposal" }, QUIET), { id: "discard-proposal" }),
  );
}
