// Guide lines, source areas, sampling areas and recolouring, and the list of all steers.

import * as L from "../leaflet/leaflet-src.esm.js";
import { request } from "./api.js";
import { $, button, element } from "./dom.js";
import { inspect } from "./inspecting.js";
import { t } from "./language.js";
import { Drawing, cased, latLngs } from "./maps.js";
import { notify } from "./messages.js";
import { restoreAndShow } from "./restoring.js";
import { announce, command, on, projectPath } from "./session.js";
import { TOOLS, tool } from "./tools.js";
import { maps } from "./viewer.js";

const OUTLINE = { color: "#00c8ff", weight: 2, dashArray: "6 5", fill: false, interactive: false };

let drawn = null;
let samplings = null;
let area = null; // while it waits for its sample, or for its loss
let listed = null;

const add = (steer) => command({ kind: "steer", steer });

async function guide(points) {
  if (!$("#guide-width").reportValidity()) return;
  const [[x, y]] = points;
  $("#guide-colour").value = (await request("GET", projectPath("/colour"), { query: { x, y } })) ?? $("#guide-colour").value;
  const colour = $("#guide-colour").value.match(/\w\w/g).map((level) => parseInt(level, 16));
  await add({ kind: "guide", points, radius: TOOLS.guide.width / 2, colour });
  announce("reviewed");
}

async function source(points) {
  if (points.length < 2) throw new Error(t("Drag from inside a loss to the matching point of the paint to borrow."));
  await add({ kind: "source", loss: points[0], paint: points.at(-1), mirror: $("#mirror").value });
  await restoreAndShow();
  await inspect(points[0], 1);
}

function forgetArea() {
  for (const outline of area?.outlines ?? []) outline.remove();
  area = null;
}

function holdArea(points, nextStep) {
  area = { points, outlines: maps.map((map) => L.polygon(latLngs(points), OUTLINE).addTo(map)) };
  notify(nextStep);
}

async function sample(points) {
  if (!area && points.length < 3) return;
  if (!area && $("#sampling-scope").value === "loss") return holdArea(points, t("Now click the loss that this is for."));
  const [outline, loss] = area ? [area.points, points[0]] : [points, null];
  await add({ kind: "sampling", area: { points: outline }, allowed: $("#sampling-rule").value === "only", loss });
  forgetArea();
  notify("");
  announce("reviewed");
}

async function recolour(points) {
  if (points.length < 3) return;
  if (!area) return holdArea(points, t("Now draw round sound paint of the same colours."));
  const made = { kind: "recolour", area: { points: area.points }, sample: { points } };
  forgetArea();
  await add(made);
  await restoreAndShow();
}

function samplingShapes({ area: { points }, allowed, loss }) {
  const style = { ...OUTLINE, color: allowed ? "#ffe135" : "#ff4d4d" };
  const link = loss ? [L.polyline(latLngs([points[0], loss]), { ...style, weight: 1 })] : [];
  return [...cased((options) => L.polygon(latLngs(points), options), style), ...link];
}

function shapesOf(steer) {
  if (steer.kind === "sampling") return samplingShapes(steer);
  if (steer.kind === "quiet") return [L.circleMarker(latLngs([steer.loss])[0], { ...OUTLINE, color: "#fff" })];
  if (steer.kind === "recolour") return [L.polygon(latLngs(steer.area.points), OUTLINE), L.polygon(latLngs(steer.sample.points), { ...OUTLINE, color: "#fff" })];
  if (steer.kind === "guide") return [[5, "#fff"], [3, `rgb(${steer.colour})`]].map(([weight, color]) => L.polyline(latLngs(steer.points), { weight, color, interactive: false }));
  const [loss, paint] = latLngs([steer.loss, steer.paint]);
  return [L.polyline([loss, paint], { ...OUTLINE, color: "#fff" }), L.circleMarker(paint, { ...OUTLINE, color: "#fff", dashArray: null })];
}

function row(name, place, withdrawal) {
  const withdraw = () => command(withdrawal).then(() => announce("reviewed"));
  return element("li", {}, element("span", {}, `${name} (${place.map(Math.round).join(", ")})`), button("×", withdraw, { ariaLabel: t("Remove") }));
}

function steerRow(steer) {
  const sampling = steer.allowed ? t("Only from here") : t("Never from here");
  const name = { guide: t("Guide line"), source: t("Source area"), quiet: t("Quiet fill"), sampling, recolour: t("Recolouring") }[steer.kind];
  const scope = steer.kind !== "sampling" ? "" : `, ${steer.loss ? t("for one loss") : t("for the whole wall")}`;
  return row(name + scope, steer.loss ?? (steer.points ?? steer.area.points)[0], { kind: "withdraw", steer });
}

const cloneRow = ({ offset, start, strokes }) => row(`${t("Clone strokes")}: ${strokes}`, start, { kind: "withdraw-clones", offset });

function list({ steers, clones }) {
  if (listed === (listed = JSON.stringify([steers, clones]))) return;
  drawn.show(() => steers.flatMap(shapesOf));
  $("#steers").replaceChildren(...steers.map(steerRow), ...clones.map(cloneRow));
}

/** While they are being drawn, the sampling areas show on the restoration too. */
function showSamplings({ steers }) {
  const shown = tool() === TOOLS.sample ? steers.filter(({ kind }) => kind === "sampling") : [];
  samplings.show(() => shown.flatMap(samplingShapes));
}

export function setUpSteering() {
  [drawn, samplings] = maps.map((map) => new Drawing([map]));
  TOOLS.guide = {
    trace: "stroke",
    get colour() { return $("#guide-colour").value; },
    get width() { return $("#guide-width").valueAsNumber || 1; },
    complete: guide,
  };
  TOOLS.source = { trace: "line", colour: "#ffffff", complete: source };
  TOOLS.sample = { trace: "loop", colour: OUTLINE.color, complete: sample };
  $("#sampling-scope").onchange = forgetArea;
  TOOLS.recolour = { trace: "loop", colour: OUTLINE.color, complete: recolour };
  on("chosen", () => {
    forgetArea();
    if (!$("[data-for]:not([hidden])")) return;
    $("#steering").open = true;
    $("#steering").scrollIntoView({ block: "nearest" });
  });
  on("abandoned", () => area && (forgetArea(), notify("")));
  on("revised", forgetArea);
  on("state", list);
  for (const name of ["state", "chosen"]) on(name, showSamplings);
  on("state", ({ idleSteers }) => ($("#idle-steers").hidden = !idleSteers));
}
