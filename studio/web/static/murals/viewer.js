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
const SPARSE_GAIN = 1.5;
const CLICK_REACH = 10; // px of the screen

/** A tool's `place` is "rail", or begins with its step of the panel, as "fill/steer" does. */
export const toolbox = new Toolbox("murals", "brush", ({ place, options, picksLoss }) => {
  if (picksLoss?.() && looking.view === "wipe") looking.view = "restored"; // a wipe would hide half the fills
  if (place !== "rail") mural.step = place.split("/")[0];
  else if (options) mural.step = "mark";
});
export const viewport = new Viewport("murals", CAPTION_ROOM);

/** @type {import("../core/gestures.js").Surface} */
const surface = {
  viewport,
  tool: () => (mural.project ? toolbox.chosen : undefined),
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

/**
 * Lines and patterns cover little, so they are drawn stronger.
 * @type {(view: string, isSparse?: boolean, outline?: boolean) => TileSource}
 */
function marks(view, isSparse = mural.outlines, outline = mural.outlines) {
  const opacity = isSparse ? Math.min(SPARSE_GAIN * mural.marksOpacity, 1) : mural.marksOpacity;
  return wallTiles(view, { edition: project().moment, opacity }, outline ? { outline } : {});
}

function proposal() {
  const { proposal } = project();
  return (
    proposal && { ...marks("proposal", true), className: "proposal", edition: `${proposal.edition} ${proposal.whole}` }
  );
}

/** The marks that the restoration lacks. A live fill usually comes at once, and drawing them would delay it. */
const unfilled = () => [!project().upToDate && !(mural.live && fills.asked) && marks("pending"), proposal()];

function beforeLayers() {
  const [{ view, compared, underlayOpacity }, { underlay, moment }] = [looking, project()];
  if (view === "marks") {
    const second =
      underlay && underlayOpacity > 0 && wallTiles("underlay", { edition: moment, opacity: underlayOpacity });
    return [wallTiles("original"), second, { ...marks("marks"), edition: project().marksEdition }, proposal()];
  }
  if (view === "restored") return [];
  if (compared === null) return [wallTiles("original"), ...(view === "wipe" ? unfilled() : [])];
  const url = projectAddress("/comparison/tiles", { query: { alternative: compared } });
  return [project().compared.includes(compared) && { ...wallTiles("original", { edition: moment, answered }), url }];
}

function afterLayers() {
  if (looking.view === "marks") return [];
  const [overlay, ofFill] = [shownOverlay(), { edition: project().shownAt, answered }];
  const losses = toolbox.chosen.picksLoss?.() && marks("marks", true, true);
  return [wallTiles("restored", ofFill), ...unfilled(), overlay && wallTiles(overlay, ofFill), losses];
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
// A wipe opens across the fill. In the middle of the wall, it might hide all that was restored.
watchProject(
  ({ altered }) => looking.view === "wipe" && altered > 0,
  (isWiping) => {
    if (!isWiping) return;
    const percent = (100 * after.map.latLngToContainerPoint([0, project().middleColumn]).x) / after.element.clientWidth;
    if (percent > 0 && percent < 100) mural.wipe = percent;
  },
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
