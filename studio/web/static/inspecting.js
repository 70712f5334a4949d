// Click a loss to see where its paint came from, and step through the other choices for it.

import * as L from "../leaflet/leaflet-src.esm.js";
import { request } from "./api.js";
import { $ } from "./dom.js";
import { t } from "./language.js";
import { Drawing, cased, latLngs } from "./maps.js";
import { notify } from "./messages.js";
import { restore } from "./restoring.js";
import { command, on, projectPath, session, settled, working } from "./session.js";
import { legendRows, sourceShapes } from "./sources.js";
import { TOOLS, clickReach } from "./tools.js";
import { maps, show, view } from "./viewer.js";

let drawing = null;
let loss = null; // the server's account of the one that is open
let asked = 0;
let stepping = false;

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

function nameOf(choice, index) {
  if (!choice) return t("Automatic");
  if (choice.kind === "quiet") return t("Quiet fill");
  return index > loss.choices.findIndex((each) => each?.kind === "quiet") ? t("Your own source") : t("Candidate {0}", index);
}

function draw() {
  $("#loss").hidden = !loss;
  if (!loss) return drawing.show(() => []);
  const { point, borrowings, choices, chosen, accepted, legend } = loss;
  const ring = (options) => L.circleMarker(latLngs([point])[0], options);
  drawing.show(() => [...sourceShapes(borrowings), ...cased(ring, { radius: 7, color: "#fff", weight: 2, fill: false })]);
  $("#choice").textContent = accepted ? t("Accepted") : `${nameOf(choices[chosen], chosen)} (${chosen + 1}/${choices.length})`;
  $("#loss ul").replaceChildren(...legendRows(legend));
  $("#loss .hint").hidden = !accepted;
  $("#previous-choice").disabled = $("#next-choice").disabled = accepted;
}

function close() {
  [loss, asked] = [null, asked + 1];
  draw();
}

/** With `earlier` choices that hold the present one, those stay: the user's own source is among them. */
async function look([x, y], reach = 0, earlier = []) {
  const turn = ++asked;
  const found = await working(t("Looking for sources"), request("GET", projectPath("/loss"), { query: { x, y, reach } }), false);
  if (turn !== asked) return;
  const chosen = earlier.findIndex((each) => same(each, found.choices[found.chosen]));
  loss = chosen < 0 ? found : { ...found, choices: earlier, chosen };
  draw();
}

export async function inspect(point, reach = 0) {
  close();
  notify("");
  await settled();
  if (!session.state.upToDate) await restore();
  if (view() === "marks") show("restored");
  await look(point, reach);
}

async function step(by) {
  if (!loss || stepping) return;
  const { point, choices, chosen } = loss;
  const steer = choices[(chosen + by + choices.length) % choices.length];
  stepping = $("#loss").ariaBusy = true;
  try {
    await command(steer ? { kind: "steer", steer } : { kind: "automatic", point });
    await restore();
    if (loss?.point === point) await look(point, 0, choices);
  } finally {
    stepping = $("#loss").ariaBusy = false;
  }
}

export function setUpInspecting() {
  drawing = new Drawing(maps);
  TOOLS.inspect = { complete: ([point]) => inspect(point, clickReach()) };
  $("#previous-choice").onclick = () => step(-1);
  $("#next-choice").onclick = () => step(1);
  $("#close-loss").onclick = close;
  for (const name of ["opened", "chosen", "abandoned"]) on(name, close);
  on("filled", () => loss && !stepping && look(loss.point).catch(close));
}
