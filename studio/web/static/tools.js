// What each tool does with a completed gesture. Points are [x, y] in the wall's pixels.

import { $, all, element, press } from "./dom.js";
import { t } from "./language.js";
import { ask } from "./messages.js";
import { announce, configure, command, on, session } from "./session.js";
import { scale } from "./viewer.js";

const CLICK_REACH = 10; // screen pixels

export const radius = () => Math.max(2 ** $("#size").valueAsNumber / 2, 0.71);
export const clickReach = () => Math.min(CLICK_REACH / scale(), 2048);
export const layer = () => $("[name=layer]:checked").value;
export const layerColour = () => session.state.settings.classes.find(({ id }) => id === layer())?.colour ?? "#ffffff";

async function measure(points) {
  const [[x0, y0], [x1, y1]] = [points[0], points.at(-1)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 2) throw new Error(t("Drag along something whose length you know."));
  const cm = await ask(t("How many centimetres long is that line?"), { set: t("Set the scale") }, true);
  if (cm) await configure({ pixels_per_cm: length / cm });
  choose("brush");
}

/** A tool that only sends its command, with those of the gesture's values that the command has fields for. */
const commandTool = (kind, { gesture, fields }) => ({
  trace: gesture === "click" ? undefined : gesture,
  async complete(points) {
    if (gesture === "loop" && points.length < 3) return;
    const values = { kind, points, point: points[0], reach: clickReach(), radius: radius(), layer: layer(), finish: $("#loss-finish").value || null };
    await command(Object.fromEntries(fields.map((name) => [name, values[name]])));
    if (gesture === "click") announce("reviewed");
  },
});

// `trace` is how the gesture is drawn while it lasts. The server's table and other modules add more.
export const TOOLS = {
  eraser: { trace: "stroke", colour: "#ffffff", complete: (points) => command({ kind: "eraser", points, radius: radius(), layer: layer() }) },
  measure: { trace: "line", colour: "#ffffff", complete: measure },
  pan: { pans: true },
};

export const tool = () => TOOLS[$("#stage").dataset.using];

export function choose(name) {
  $("#stage").dataset.using = name;
  press("tool", name);
  for (const each of all("[data-for]")) each.hidden = each.dataset.for !== name;
  announce("chosen");
}

export function setUpTools() {
  for (const [kind, offered] of Object.entries(session.catalogue.tools)) {
    TOOLS[kind] = commandTool(kind, offered);
    if (!$(`[data-tool=${kind}]`)) $("#more-tools").appendChild(element("button", {}, t(offered.label))).dataset.tool = kind;
  }
  for (const each of all("[data-tool]")) each.onclick = () => choose(each.dataset.tool);
  for (const kind of ["undo", "redo", "clear"]) $(`#${kind}`).onclick = () => command({ kind });
  $("#grow").onclick = () => command({ kind: "grow", layer: layer() });
  $("#loss-finish").onchange = () => choose("finish");
  on("opened", () => choose("brush"));
  on("state", (state) => {
    $("#undo").disabled = !state.canUndo;
    $("#redo").disabled = !state.canRedo;
    $("#clear").disabled = $("#grow").disabled = !state.marked;
  });
}
