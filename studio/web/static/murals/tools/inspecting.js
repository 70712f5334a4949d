// Click a loss to see where its paint came from, and step through the other choices for it.

import { action, actionButton } from "../../core/actions.js";
import { cross, hint } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { notify, working } from "../../core/messages.js";
import { cased, dot } from "../../core/shapes.js";
import { same } from "../../core/store.js";
import { needsFill, restore } from "../restoring.js";
import { command, projectRequest, settled } from "../saving.js";
import { legendView, sourceShapes } from "../sources.js";
import { projectSlice, showRestoration, watchProject } from "../state.js";
import { clickReach, drawOnWall, toolbox } from "../viewer.js";

const inspecting = projectSlice("inspecting", { loss: /** @type {Api["Loss"] | null} */ (null), stepping: false });
let asked = 0;

export function closeLoss() {
  inspecting.loss = null;
  asked += 1;
}

/**
 * With `earlier` choices that hold the present one, those stay: the user's own source is among them.
 * @type {(point: Point, reach?: number, earlier?: Api["Loss"]["choices"]) => Promise<void>}
 */
async function look([x, y], reach = 0, earlier = []) {
  const turn = ++asked;
  const found = await working(t("Looking for sources"), projectRequest("get", "/loss", { query: { x, y, reach } }));
  if (turn !== asked) return;
  const chosen = earlier.findIndex((each) => same(each, found.choices[found.chosen]));
  inspecting.loss = chosen < 0 ? found : { ...found, choices: earlier, chosen };
}

/** @type {(point: Point, reach: number) => Promise<void>} */
export async function inspect(point, reach) {
  closeLoss();
  notify("");
  await settled();
  if (needsFill()) await restore();
  showRestoration();
  await look(point, reach);
}

/** @param {number} by */
async function step(by) {
  if (!inspecting.loss || inspecting.stepping) return;
  const { point, choices, chosen } = inspecting.loss;
  const steer = choices[(chosen + by + choices.length) % choices.length];
  inspecting.stepping = true;
  try {
    await command(steer ? { kind: "steer", steer } : { kind: "automatic", point });
    await restore();
    if (inspecting.loss?.point === point) await look(point, 0, choices);
  } finally {
    inspecting.stepping = false;
  }
}

const disabled = () => inspecting.loss?.accepted ?? true;
const PREVIOUS = action("murals", {
  name: "previous-choice",
  label: () => t("Previous choice"),
  shortcut: ",",
  disabled,
  run: () => step(-1),
});
const NEXT = action("murals", {
  name: "next-choice",
  label: () => t("Next choice"),
  shortcut: ".",
  disabled,
  run: () => step(1),
});

/** @param {Api["Loss"]} loss */
function choiceName({ choices, chosen }) {
  if (!choices[chosen]) return t("Automatic");
  if (choices[chosen].kind === "quiet") return t("Quiet fill");
  return chosen > choices.findIndex((each) => each?.kind === "quiet")
    ? t("Your own source")
    : t("Candidate {0}", chosen);
}

export function lossView() {
  const { loss, stepping } = inspecting;
  if (!loss) return null;
  const name = loss.accepted ? t("Accepted") : `${choiceName(loss)} (${loss.chosen + 1}/${loss.choices.length})`;
  return h(
    "div.stack",
    { id: "loss", role: "group", "aria-label": t("Show source"), "aria-busy": stepping },
    h(
      "div.row",
      {},
      actionButton(PREVIOUS, {}, "‹"),
      h("b", { id: "choice", role: "status" }, name),
      actionButton(NEXT, {}, "›"),
      cross(t("Close"), closeLoss),
    ),
    legendView(loss.legend),
    loss.accepted && hint(t("Reopen this fill to change it.")),
  );
}

toolbox.add({
  name: "inspect",
  label: () => t("Show source"),
  place: "fill/steer",
  shortcut: "p",
  hint: () =>
    t(
      "Click a loss to see where its paint came from, then step through the other choices. The one that you stop at is kept.",
    ),
  options: lossView,
  gesture: "click",
  picksLoss: () => !inspecting.loss,
  complete: ([point]) => inspect(point, clickReach()),
  drop: closeLoss,
});

watchProject(
  ({ shownAt }) => shownAt,
  () => inspecting.loss && !inspecting.stepping && look(inspecting.loss.point).catch(closeLoss),
);
drawOnWall(
  () => inspecting.loss,
  ({ borrowings, point }) => [...sourceShapes(borrowings), ...cased((style) => dot(point, 7, style), {})],
);
