// Guide lines, source areas and recolouring.

import * as L from "../leaflet/leaflet-src.esm.js";
import { request } from "./api.js";
import { $, button, element } from "./dom.js";
import { t } from "./language.js";
import { latLngs } from "./maps.js";
import { notify } from "./messages.js";
import { restoreAndShow } from "./restoring.js";
import { announce, command, on, projectPath } from "./session.js";
import { TOOLS } from "./tools.js";
import { maps } from "./viewer.js";

const OUTLINE = { color: "#00c8ff", weight: 2, dashArray: "6 5", fill: false, interactive: false };

const drawn = L.layerGroup();
let area = null; // to recolour, while it waits for its sample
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
}

function forgetArea() {
  for (const outline of area?.outlines ?? []) outline.remove();
  area = null;
}

async function recolour(points) {
  if (points.length < 3) return;
  if (!area) {
    area = { points, outlines: maps.map((map) => L.polygon(latLngs(points), OUTLINE).addTo(map)) };
    return notify(t("Now draw round sound paint of the same colours."));
  }
  const made = { kind: "recolour", area: { points: area.points }, sample: { points } };
  forgetArea();
  await add(made);
  await restoreAndShow();
}

function shapesOf(steer) {
  if (steer.kind === "recolour") return [L.polygon(latLngs(steer.area.points), OUTLINE), L.polygon(latLngs(steer.sample.points), { ...OUTLINE, color: "#fff" })];
  if (steer.kind === "guide") return [[5, "#fff"], [3, `rgb(${steer.colour})`]].map(([weight, color]) => L.polyline(latLngs(steer.points), { weight, color, interactive: false }));
  const [loss, paint] = latLngs([steer.loss, steer.paint]);
  return [L.polyline([loss, paint], { ...OUTLINE, color: "#fff" }), L.circleMarker(paint, { ...OUTLINE, color: "#fff", dashArray: null })];
}

function row(steer) {
  const name = { guide: t("Guide line"), source: t("Source area"), recolour: t("Recolouring") }[steer.kind];
  const place = (steer.loss ?? (steer.points ?? steer.area.points)[0]).map(Math.round).join(", ");
  const withdraw = () => command({ kind: "withdraw", steer }).then(() => announce("reviewed"));
  return element("li", {}, element("span", {}, `${name} (${place})`), button("×", withdraw, { ariaLabel: t("Remove") }));
}

function list({ steers }) {
  if (listed === (listed = JSON.stringify(steers))) return;
  drawn.clearLayers();
  for (const shape of steers.flatMap(shapesOf)) drawn.addLayer(shape);
  $("#steers").replaceChildren(...steers.map(row));
}

export function setUpSteering() {
  drawn.addTo(maps[0]);
  TOOLS.guide = {
    trace: "stroke",
    get colour() { return $("#guide-colour").value; },
    get width() { return $("#guide-width").valueAsNumber || 1; },
    complete: guide,
  };
  TOOLS.source = { trace: "line", colour: "#ffffff", complete: source };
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
  on("state", ({ idleSteers }) => ($("#idle-steers").hidden = !idleSteers));
}
