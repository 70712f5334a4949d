// The wall in two panes, shown singly, as a wipe or side by side.

import { h } from "../core/dom.js";
import { addPane } from "../core/gestures.js";
import { t } from "../core/language.js";
import { Toolbox } from "../core/toolbox.js";
import { Viewport } from "../core/viewport.js";
import { wipeHandle } from "../core/wipe.js";
import { filled, fills } from "./restoring.js";
import { projectAddress, refresh } from "./saving.js";
import { looking, mural, project, shownOverlay, watchProject } from "./state.js";

const CAPTION_ROOM = 32; // px
const CLICK_REACH = 10; // px of the screen

/** A tool's `place` is "rail", or begins with its step of the panel, as "fill/steer" does. */
export const toolbox = new Toolbox("murals", "brush", ({ place, options }) => {
  if (place !== "rail") mural.step = place.split("/")[0];
  else if (options) mural.step = "mark";
});
export const viewport = new Viewport("murals", CAPTION_ROOM);

/** @type {import("../core/gestures.js").Surface} */
const surface = {
  viewport,
  tool: () => toolbox.chosen,
  eraser: () => toolbox.tools.get("eraser"),
  settled: async () => mural.live && filled(),
};
export const [before, after] = [addPane(surface), addPane(surface)];

/** How far from a click its loss may lie, in the wall's pixels. */
export const clickReach = () => Math.min(CLICK_REACH / viewport.scale, 2048);

/** @returns {Rect} */
export const wholeWall = () => [0, 0, project().width, project().height];

/**
 * Keep on the wall the shapes that `shapes` makes of what `select` gives, unless that is falsy.
 * @template const T
 * @param {(project: Api["ProjectState"]) => T} select
 * @param {(value: Exclude<T, null | false>) => L.Layer[]} shapes
 */
export function drawOnWall(select, shapes, panes = viewport.panes) {
  watchProject(select, (value) => {
    for (const pane of panes) pane.draw(shapes, value ? shapes(/** @type {Exclude<T, null | false>} */ (value)) : []);
  });
}

/** A tile of a later restoration, or a refusal, shows that the server has moved on. @param {Response} response */
function answered({ status, headers }) {
  if (status === 400 || Number(headers.get("X-Shown-At")) > project().shownAt) refresh().catch(() => {});
}

/** @type {(view: string, more?: Partial<TileSource>, query?: object) => TileSource} */
export function wallTiles(view, more, query) {
  const { width, height, topLevel } = project();
  return {
    url: projectAddress("/tiles/{view}", { ids: { view }, query }),
    picture: { width, height, topLevel },
    ...more,
  };
}

/** @type {(view: string) => TileSource} */
const marks = (view) =>
  wallTiles(view, { edition: project().moment, opacity: mural.marksOpacity }, mural.outlines ? { outline: true } : {});

const proposal = () => project().proposal && { ...marks("proposal"), className: "proposal", opacity: Math.max(mural.marksOpacity, 0.5) };

const dabs = () => project().proposal && project().dabbed && { ...marks("dabs"), opacity: 0.75 };

function beforeLayers() {
  const [{ view, compared, underlayOpacity }, { underlay, moment }] = [looking, project()];
  if (view === "marks") {
    const second =
      underlay && underlayOpacity > 0 && wallTiles("underlay", { edition: moment, opacity: underlayOpacity });
    return [wallTiles("original"), second, marks("marks"), proposal(), dabs()];
  }
  if (view === "restored") return [];
  if (compared === null) return [wallTiles("original")];
  const url = projectAddress("/comparison/tiles", { query: { alternative: compared } });
  return [project().compared.includes(compared) && { ...wallTiles("original", { edition: moment, answered }), url }];
}

function afterLayers() {
  if (looking.view === "marks") return [];
  const [{ shownAt, upToDate }, overlay] = [project(), shownOverlay()];
  // A live fill usually comes at once, and drawing the marks that wait for it would delay it.
  const waiting = !upToDate && !(mural.live && fills.asked) && marks("pending");
  const ofFill = { edition: shownAt, answered };
  return [wallTiles("restored", ofFill), waiting, proposal(), overlay && wallTiles(overlay, ofFill)];
}

watchProject(
  () => null,
  () => {
    for (const pane of viewport.panes) pane.show([]);
    viewport.fit(wholeWall());
    toolbox.choose("brush");
  },
);
watchProject(
  () => looking.view,
  () => viewport.resized(),
);
watchProject(beforeLayers, (layers) => before.show(layers.filter((each) => !!each)));
watchProject(afterLayers, (layers) => after.show(layers.filter((each) => !!each)));

function afterCaption() {
  const { upToDate, altered, wasRestored } = project();
  if (upToDate && altered) return h("span.caption", {}, t("Restored"));
  if (fills.asked) return h("span.caption", {}, t("Restoring…"));
  return h("span.caption.stale", {}, wasRestored && !upToDate ? t("Out of date") : t("Not restored yet"));
}

/** @param {...Child} floating */
export function stageView(...floating) {
  const shown = mural.project && looking.view;
  return h(
    "main",
    { id: "stage", "data-shows": looking.view, style: `--wipe: ${mural.wipe}%` },
    h(
      "div.pane",
      { id: "before" },
      before.element,
      shown && h("span.caption", {}, shown === "marks" ? t("Marks") : (looking.compared ?? t("Original"))),
    ),
    h("div.pane", { id: "after" }, after.element, shown && afterCaption()),
    shown === "wipe" && wipeHandle(mural),
    floating,
  );
}
