// The steers that a project has, listed in the panel and drawn on the wall.

import { cross, hint, section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { cased, dot, line, polygon } from "../core/shapes.js";
import { revise } from "./restoring.js";
import { project } from "./state.js";
import { after, before, drawOnWall, toolbox } from "./viewer.js";

export const DASHED = { color: "#00c8ff", dashArray: "6 5" };
const WHITE_DASHED = { ...DASHED, color: "#fff" };

/** @type {(steer: Steer) => { name: string, place: Point, shapes: () => L.Layer[] }} */
function described(steer) {
  switch (steer.kind) {
    case "guide": {
      const shapes = () => [
        line(steer.points, { weight: 5 }),
        line(steer.points, { weight: 3, color: `rgb(${steer.colour})` }),
      ];
      return { name: t("Guide line"), place: steer.points[0], shapes };
    }
    case "source":
      return {
        name: t("Source area"),
        place: steer.loss,
        shapes: () => [line([steer.loss, steer.paint], WHITE_DASHED), dot(steer.paint, 10)],
      };
    case "quiet":
      return { name: t("Quiet fill"), place: steer.loss, shapes: () => [dot(steer.loss, 10, WHITE_DASHED)] };
    case "sampling": {
      const {
        area: { points },
        allowed,
        loss,
      } = steer;
      const style = { ...DASHED, color: allowed ? "#ffe135" : "#ff4d4d" };
      return {
        name: `${allowed ? t("Only from here") : t("Never from here")}, ${loss ? t("for one loss") : t("for the whole wall")}`,
        place: loss ?? points[0],
        shapes: () => [
          ...cased((each) => polygon(points, each), style),
          ...(loss ? [line([points[0], loss], { ...style, weight: 1 })] : []),
        ],
      };
    }
    case "recolour": {
      const shapes = () => [polygon(steer.area.points, DASHED), polygon(steer.sample.points, WHITE_DASHED)];
      return { name: t("Recolouring"), place: steer.area.points[0], shapes };
    }
    case "clone":
      return { name: t("Clone brush"), place: steer.points[0], shapes: () => [] };
  }
}

/** @param {Steer[]} steers */
const shapesOf = (steers) => steers.flatMap((steer) => described(steer).shapes());

drawOnWall(({ steers }) => steers, shapesOf, [before]);
// While they are being drawn, the sampling areas show on the restoration too.
drawOnWall(
  ({ steers }) => toolbox.chosen.name === "sample" && steers.filter(({ kind }) => kind === "sampling"),
  shapesOf,
  [after],
);

/** @type {(name: string, place: Point, withdrawal: Command) => Tree} */
const row = (name, place, withdrawal) =>
  h(
    "li.row",
    {},
    h("span", {}, `${name} (${place.map(Math.round).join(", ")})`),
    cross(t("Remove"), () => revise(withdrawal)),
  );

export function steersSection() {
  const { steers, clones, idleSteers } = project();
  return section(
    "steering",
    t("Steer the fill"),
    h("div.buttons", {}, toolbox.buttons("fill/steer")),
    toolbox.options("fill/steer") ??
      hint(t("Where a fill is wrong, see where its paint came from, and choose better.")),
    idleSteers > 0 &&
      h(
        "p.warning",
        { id: "idle-steers" },
        t("A steer in this list has no effect: it lies on no loss, or its source has no paint to give."),
      ),
    h(
      "ul.list",
      { id: "steers" },
      steers.map((steer) => row(described(steer).name, described(steer).place, { kind: "withdraw", steer })),
      clones.map(({ offset, start, strokes }) =>
        row(`${t("Clone strokes")}: ${strokes}`, start, { kind: "withdraw-clones", offset }),
      ),
    ),
  );
}
