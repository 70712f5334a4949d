// What each tool does with a completed gesture. Points are [x, y] in the wall's pixels.

import { request } from "./api.js";
import { $, all, press } from "./dom.js";
import { t } from "./language.js";
import { ask } from "./messages.js";
import { announce, configure, edit, on, projectPath, save, session } from "./session.js";
import { scale } from "./viewer.js";

const LOCKED = "locked";
const PROPOSED = "proposed";
const VERDICTS = ["accepted", "reverted"];
const GROWTH = 2;
const CLICK_REACH = 10; // screen pixels

export const radius = () => Math.max(2 ** $("#size").valueAsNumber / 2, 0.71);
export const layer = () => $("[name=layer]:checked").value;
export const layerColour = () => session.state.settings.classes.find(({ id }) => id === layer())?.colour ?? "#ffffff";

/** The eraser and Grow act on all the damage that is shown, or else on a waiting proposal, or on locks while those are marked. */
function reached(decisions) {
  if (session.state.proposal) return [PROPOSED];
  if (layer() === LOCKED) return [LOCKED];
  return [...session.state.settings.classes.filter((c) => c.visible).map((c) => c.id), ...decisions];
}

/** A reverted loss, or one with its own finish, stays so all over when it grows. */
const growing = () => ({ layers: reached(["reverted", ...session.catalogue.finishes.map((name) => `finish-${name}`)]) });

/** Marking over a loss takes back the verdict on those pixels. */
function marking() {
  announce("marking");
  return { adds: [layer()], erases: layer() === LOCKED ? [] : VERDICTS };
}

const erasing = () => ({ erases: reached(VERDICTS) });

async function measure(points) {
  const [[x0, y0], [x1, y1]] = [points[0], points.at(-1)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 2) throw new Error(t("Drag along something whose length you know."));
  const cm = await ask(t("How many centimetres long is that line?"), { set: t("Set the scale") }, true);
  if (cm) await configure(() => ({ pixels_per_cm: length / cm }));
  choose("brush");
}

const onLoss = (decision) => ({
  async complete([point]) {
    const path = projectPath(`/losses/${decision}`);
    const json = { point, reach: Math.min(CLICK_REACH / scale(), 2048), finish: $("#loss-finish").value || null };
    await save(() => request("POST", path, { json }));
    announce("reviewed");
  },
});

// `trace` is how the gesture is drawn while it lasts. Other modules add their own tools.
export const TOOLS = {
  brush: { trace: "stroke", complete: (points) => edit({ kind: "brush", points, radius: radius(), ...marking() }) },
  eraser: { trace: "stroke", colour: "#ffffff", complete: (points) => edit({ kind: "brush", points, radius: radius(), ...erasing() }) },
  lasso: { trace: "loop", complete: (points) => points.length > 2 && edit({ kind: "lasso", points, ...marking() }) },
  measure: { trace: "line", colour: "#ffffff", complete: measure },
  pan: { pans: true },
  accept: onLoss("accept"),
  revert: onLoss("revert"),
  reopen: onLoss("reopen"),
  finish: onLoss("finish"),
};

export const tool = () => TOOLS[$("#stage").dataset.using];

export function choose(name) {
  $("#stage").dataset.using = name;
  press("tool", name);
  for (const each of all("[data-for]")) each.hidden = each.dataset.for !== name;
  announce("chosen");
}

export function setUpTools() {
  for (const each of all("[data-tool]")) each.onclick = () => choose(each.dataset.tool);
  for (const kind of ["undo", "redo", "clear"]) $(`#${kind}`).onclick = () => edit({ kind });
  $("#grow").onclick = () => edit({ kind: "grow", radius: GROWTH, ...growing() });
  $("#loss-finish").onchange = () => choose("finish");
  on("opened", () => choose("brush"));
  on("state", (state) => {
    $("#undo").disabled = !state.canUndo;
    $("#redo").disabled = !state.canRedo;
    $("#clear").disabled = $("#grow").disabled = !state.marked;
  });
}
