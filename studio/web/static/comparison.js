// The same marks through several models, side by side.

import { request } from "./api.js";
import { MEASURES } from "./assessment.js";
import { $, all, button, element } from "./dom.js";
import { Gallery } from "./gallery.js";
import { t } from "./language.js";
import { restoreAndShow } from "./restoring.js";
import { configure, projectPath, session, settled } from "./session.js";
import { Tiles } from "./tiles.js";
import { visibleRect } from "./viewer.js";

const FIRST_CHOICE = ["swift", "dunhuang-relu", "telea"];

let gallery = null;
let results = new Map();
let chosen = FIRST_CHOICE;
let running = false;

const tiles = (query, options) => new Tiles(projectPath("/model-runs/tiles"), session.state, { query, ...options });

function note({ truth, trials, seconds }) {
  const scores = truth ? [truth] : trials.map((trial) => trial.scores);
  const mean = (key) => scores.reduce((sum, each) => sum + each[key], 0) / scores.length;
  const figures = scores.length ? MEASURES.map(([key, label, digits]) => `${label} ${mean(key).toFixed(digits)}`) : [];
  return [...figures, `${seconds.toFixed(2)} s`].join(" · ");
}

async function use(model) {
  $("#comparison").close();
  await configure({ model });
  await restoreAndShow();
}

function show(refit = false) {
  if (!$("#comparison").open) return;
  const { width, height } = session.state;
  const cells = [
    { title: t("Original"), layers: [new Tiles(projectPath("/tiles/original"), session.state)] },
    ...[...results].map(([model, result]) => ({ title: model, note: note(result), action: button(t("Use"), () => use(model)), layers: [tiles({ model })] })),
  ];
  const [model, other] = all("#comparison .side").map((side) => side.value);
  if ($("#show-difference").checked && model) {
    const layers = [tiles({ model }, { className: "dimmed" }), tiles({ model, other }, { zIndex: 2 })];
    cells.push({ title: t("Difference"), note: t("Violet differs least, yellow most."), layers });
  }
  const [left, top, right, bottom] = visibleRect();
  const seen = [Math.max(left, 0), Math.max(top, 0), Math.min(right, width), Math.min(bottom, height)];
  gallery.show(cells, seen[0] < seen[2] && seen[1] < seen[3] ? seen : [0, 0, width, height], refit);
}

async function runEach() {
  for (const model of chosen) {
    $("#comparison-status").textContent = t("Running {0}…", model);
    const result = await request("POST", projectPath("/model-runs"), { query: { model } });
    if (!result.filled) return t("Brush over the damage first.");
    if (!running) return "";
    results.set(model, result);
    all("#comparison .side").forEach((side, index) => {
      side.replaceChildren(...[...results.keys()].map((name) => element("option", {}, name)));
      side.selectedIndex = Math.min(index, results.size - 1);
    });
    $("#comparison-key").textContent = result.truth ? t("True scores, against the intact picture") : t("Estimate, from blind trials");
    show(true);
  }
  return "";
}

async function run() {
  chosen = all("#compared-models :checked").map(({ value }) => value);
  results = new Map();
  const busy = (state) => ([running, $("#run-comparison").disabled, $("#stop-comparison").hidden] = [state, state, !state]);
  busy(true);
  await settled();
  $("#comparison-status").textContent = await runEach().catch((error) => error.message);
  busy(false);
}

function stop() {
  if (running) request("POST", projectPath("/cancellation"));
  running = false;
}

export function setUpComparison() {
  gallery = new Gallery($("#comparison .gallery"));
  $("#compare").onclick = () => {
    const choice = (value) => element("label", {}, element("input", { type: "checkbox", value, checked: chosen.includes(value) }), ` ${value}`);
    $("#compared-models").replaceChildren(...Object.keys(session.catalogue.models).map(choice));
    $("#comparison").showModal();
    return run();
  };
  $("#run-comparison").onclick = run;
  $("#stop-comparison").onclick = stop;
  $("#comparison").onclose = () => (stop(), gallery.clear());
  $("#show-difference").onchange = () => show(true);
  for (const side of all("#comparison .side")) side.onchange = () => show();
}
