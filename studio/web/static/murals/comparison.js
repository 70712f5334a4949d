// The same marks through several models, side by side.

import { studio } from "../core/api.js";
import { button, checkbox, dialog, dialogHeading, linked, select } from "../core/controls.js";
import { h } from "../core/dom.js";
import { differenceCell, Gallery } from "../core/gallery.js";
import { t } from "../core/language.js";
import { slice } from "../core/store.js";
import { Viewport } from "../core/viewport.js";
import { restoreAndShow } from "./restoring.js";
import { cancel, command, projectAddress, projectRequest, settled } from "./saving.js";
import { basisOf, figures } from "./scores.js";
import { wallTiles, viewport as wallViewport, wholeWall } from "./viewer.js";

const grid = slice("murals.grid", {
  shown: false,
  chosen: ["swift", "dunhuang-relu", "telea"],
  /** Identifies the run that is under way. */
  run: /** @type {symbol | null} */ (null),
  status: "",
  results: /** @type {[string, Api["ModelRun"]][]} */ ([]),
  difference: false,
  first: "",
  second: "",
});
const viewport = new Viewport("murals.grid");
const ZOOMING = viewport
  .zoomActions(wholeWall)
  .map((each) => ({ ...each, name: `grid-${each.name}`, shortcut: undefined }));

/** The last cancellation, which must not overtake the next run. @type {Promise<unknown>} */
let stopping = Promise.resolve();

/** @type {(query: { model: string, other?: string }) => TileSource} */
const tiles = (query) => ({ ...wallTiles("original"), url: projectAddress("/model-runs/tiles", { query }) });

/** The two models of the difference. */
function sides() {
  const models = grid.results.map(([model]) => model);
  return [grid.first, grid.second].map((model, index) =>
    models.includes(model) ? model : models[Math.min(index, models.length - 1)],
  );
}

function cells() {
  if (!grid.shown) return [];
  const [model, other] = sides();
  return [
    { title: t("Original"), layers: [wallTiles("original")] },
    ...grid.results.map(([model, { assessment, seconds }]) => ({
      title: model,
      note: [...figures(assessment), `${seconds.toFixed(2)}\u00a0s`].join(" · "),
      action: button(t("Use"), () => use(model)),
      layers: [tiles({ model })],
    })),
    ...(grid.difference && model ? [differenceCell(tiles({ model }), tiles({ model, other }))] : []),
  ];
}

const gallery = new Gallery({ viewport }, cells);

/** Resolves to what the user should be told. @param {symbol} own */
async function runEach(own) {
  await Promise.all([settled(), stopping]);
  for (const model of grid.chosen) {
    if (grid.run !== own) break;
    grid.status = t("Running {0}…", model);
    const result = await projectRequest("post", "/model-runs", { query: { model } });
    if (!result.filled) return t("Brush over the damage first.");
    if (grid.run === own) grid.results = [...grid.results, [model, result]];
  }
  return "";
}

async function run() {
  const own = Symbol();
  Object.assign(grid, { run: own, results: [] });
  const status = await runEach(own).catch((error) => error.message);
  if (grid.run === own) Object.assign(grid, { run: null, status });
}

function stop() {
  if (grid.run) stopping = cancel().catch(() => {});
  Object.assign(grid, { run: null, status: "" });
}

function close() {
  stop();
  grid.shown = false;
}

/** @param {string} model */
async function use(model) {
  close();
  await stopping;
  await command({ kind: "configure", model });
  await restoreAndShow();
}

/** It starts with the part of the wall that was in view. */
export function compareModels() {
  const [[left, top, right, bottom], [, , width, height]] = [wallViewport.visibleRect(), wholeWall()];
  /** @type {Rect} */
  const seen = [Math.max(left, 0), Math.max(top, 0), Math.min(right, width), Math.min(bottom, height)];
  viewport.fit(seen[0] < seen[2] && seen[1] < seen[3] ? seen : wholeWall());
  grid.shown = true;
  return run();
}

function content() {
  const models = Object.keys(studio.catalogue.models);
  const toggle = (/** @type {string} */ model) => () => {
    grid.chosen = models.filter((each) => grid.chosen.includes(each) !== (each === model));
  };
  const results = grid.results.map(([model]) => /** @type {const} */ ([model, model]));
  const [first = "", second = ""] = sides();
  return [
    dialogHeading(t("Compare models"), close),
    h(
      "div.strip",
      {},
      h(
        "span.strip",
        { id: "compared-models" },
        models.map((model) => checkbox(model, { checked: grid.chosen.includes(model), oninput: toggle(model) })),
      ),
      grid.run
        ? button(t("Cancel"), stop, { id: "stop-comparison" })
        : button(t("Run"), run, { id: "run-comparison", class: "primary" }),
      h(
        "span.hint",
        { id: "comparison-status", role: "status" },
        grid.status || (grid.results.length > 0 && basisOf(grid.results[0][1].assessment)),
      ),
    ),
    h(
      "div.strip",
      {},
      checkbox(t("Difference between"), { id: "show-difference", ...linked(grid, "difference") }),
      select(results, { "aria-label": t("First"), ...linked(grid, "first"), value: first }),
      select(results, { "aria-label": t("Second"), ...linked(grid, "second"), value: second }),
      viewport.zoomButtons(ZOOMING),
    ),
    gallery.view(),
  ];
}

export const comparisonDialog = () =>
  dialog({ id: "comparison", "aria-label": t("Compare models") }, close, grid.shown && content());
