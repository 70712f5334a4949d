// Finishes: the wall's, and those of single losses.

import { studio } from "../../core/api.js";
import { bound, cross, hint, labelled, linked, section, select } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { tag } from "../../core/shapes.js";
import { slice } from "../../core/store.js";
import { revise } from "../restoring.js";
import { projectRequest } from "../saving.js";
import { looking, mural, project, projectSlice, watchProject } from "../state.js";
import { clickReach, drawOnWall, toolbox } from "../viewer.js";

/** @type {Record<Finish, () => string>} */
const MEANINGS = {
  mimetic: () => t("As like the wall as can be."),
  tratteggio: () => t("Fine vertical strokes, which blend from afar and show from near."),
  undertone: () => t("Slightly paler and flatter than the wall."),
  neutral: () => t("One quiet tone for each loss, with no drawing."),
};

const finishing = slice("murals.finishing", { forOneLoss: /** @type {Finish | ""} */ ("tratteggio") });
const own = projectSlice("finishes", { losses: /** @type {Api["OwnFinish"][]} */ ([]) });

const finishes = () => studio.catalogue.finishes.map((finish) => /** @type {const} */ ([finish, t(finish)]));

watchProject(
  ({ moment, hasOwnFinishes }) => hasOwnFinishes && moment,
  async (moment) => {
    const losses = moment ? await projectRequest("get", "/finishes") : [];
    if (!moment || moment === project().moment) own.losses = losses;
  },
);
drawOnWall(
  () =>
    (mural.step === "fill" || looking.view === "marks") &&
    own.losses.map(({ point, finish }) => ({ point, name: t(finish) })),
  (losses) => losses.map(({ point, name }) => tag(point, name)),
);

toolbox.add({
  name: "finish",
  label: () => t("Finish one loss"),
  place: "fill/finish",
  hint: () => t("Click a loss to give it a finish of its own."),
  options: () =>
    labelled(
      t("Finish"),
      select([...finishes(), ["", t("as the wall")]], { id: "loss-finish", ...linked(finishing, "forOneLoss") }),
    ),
  gesture: "click",
  picksLoss: () => true,
  complete: ([point]) => revise({ kind: "finish", point, reach: clickReach(), finish: finishing.forOneLoss || null }),
});

/** @param {Api["OwnFinish"]} loss */
const row = ({ finish, point }) =>
  h(
    "li.row",
    {},
    h("span", {}, `${t(finish)} (${point.map(Math.floor).join(", ")})`),
    cross(t("Remove"), () => revise({ kind: "finish", point, finish: null })),
  );

export function finishSection() {
  const { finish } = project().settings;
  return section(
    "finish-section",
    t("Finish"),
    h(
      "div.buttons",
      {},
      select(finishes(), {
        "aria-label": t("Finish"),
        ...bound("finish", finish, (chosen) => revise({ kind: "configure", finish: chosen })),
      }),
      toolbox.buttons("fill/finish"),
    ),
    toolbox.options("fill/finish"),
    h("ul.list", { id: "own-finishes" }, own.losses.map(row)),
    h(
      "div.meanings",
      {},
      finishes().map(([each, name]) =>
        hint(h("b", { class: each === finish && "chosen" }, name), " ", MEANINGS[each]()),
      ),
    ),
  );
}
