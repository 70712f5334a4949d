// How good the fill is: one line under the wall, and the details in the panel.

import { button, hint, section, tableRow } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { open } from "./library.js";
import { projectRequest } from "./saving.js";
import { mural, project, projectSlice, watchProject } from "./state.js";
import { attachButton, companions, detachButton } from "./uploads.js";
import { toolbox, viewport } from "./viewer.js";

const [SOON_MS, PAUSE_MS] = [200, 1500]; // while one fill follows another, trials wait for a rest
const [BARELY, CLOSE_LOOK] = [2, 5]; // ΔE

/** @type {{ key: keyof Api["Scores"], name: string, unit: string, digits: number, meaning: () => string }[]} */
const MEASURES = [
  {
    key: "ciede2000",
    name: "ΔE",
    unit: "",
    digits: 1,
    meaning: () =>
      t("The mean difference in colour (CIEDE2000). Lower is better: under 2 is hard to see, and over 5 is plain."),
  },
  {
    key: "psnr",
    name: "PSNR",
    unit: " dB",
    digits: 1,
    meaning: () => t("How near each pixel is to the truth. Higher is better, but a blur can score well."),
  },
  {
    key: "ssim",
    name: "SSIM",
    unit: "",
    digits: 2,
    meaning: () => t("How alike the lines and the texture are, up to 1 for identical."),
  },
];

const scores = projectSlice("scores", {
  assessment: /** @type {Api["Assessment"] | "failed" | null} */ (null),
  wanted: false,
});
let timer = 0;

watchProject(
  ({ upToDate, filled, shownAt, reference }) => upToDate && filled && [shownAt, reference, companions.changes],
  (isDue) => {
    clearTimeout(timer);
    timer = 0;
    scores.assessment = null;
    if (!isDue) return;
    const moreFillsFollow = mural.live || ["clone", "inspect"].includes(toolbox.chosen.name);
    const own = setTimeout(
      async () => {
        const assessment = await projectRequest("get", "/assessment").catch(() => /** @type {const} */ ("failed"));
        if (timer === own) scores.assessment = assessment;
      },
      moreFillsFollow ? PAUSE_MS : SOON_MS,
    );
    timer = own;
  },
);

/** @type {(assessment: Api["Assessment"]) => Api["Scores"][]} */
const scoresOf = ({ truth, trials }) => (truth ? [truth] : trials.map((trial) => trial.scores));
/** @type {(list: Api["Scores"][], key: keyof Api["Scores"]) => number[]} */
const valuesOf = (list, key) => list.map((each) => each[key]);
/** @type {(values: number[]) => number} */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each measure's mean, as in "PSNR 24.1 dB". @param {Api["Assessment"]} assessment */
export function figures(assessment) {
  const list = scoresOf(assessment);
  return list.length
    ? MEASURES.map(({ key, name, unit, digits }) =>
        `${name} ${mean(valuesOf(list, key)).toFixed(digits)}${unit}`.replaceAll(" ", "\u00a0"),
      )
    : [];
}

/** @param {Api["Assessment"]} assessment */
export const basisOf = ({ truth }) =>
  truth ? t("True scores, against the intact picture") : t("Estimate, from blind trials");

const conjecture = () => Math.round((100 * project().conjecture) / project().filled);

/** @param {Api["Assessment"]} assessment */
function verdict(assessment) {
  if (!scoresOf(assessment).length) return t("No score");
  const difference = mean(valuesOf(scoresOf(assessment), "ciede2000"));
  const words =
    difference < BARELY ? t("barely differs") : difference < CLOSE_LOOK ? t("differs slightly") : t("differs visibly");
  return assessment.truth
    ? t("The fill {0} from the intact paint.", words)
    : t("Estimate: such a fill {0} from the true paint.", words);
}

export function scoreLine() {
  const { assessment } = scores;
  if (!assessment) return h("div.status", { key: "measuring" }, h("span", {}, t("Measuring…")));
  const numbers = assessment === "failed" ? [] : figures(assessment);
  const details = [...numbers, ...(conjecture() ? [t("{0}% conjecture", conjecture())] : [])].join(" · ");
  const words = assessment === "failed" ? t("No score") : verdict(assessment);
  function showDetails() {
    mural.step = "review";
    scores.wanted = true;
  }
  return button([h("span", {}, words, " ", h("small", {}, details, " ", h("u", {}, t("Details"))))], showDetails, {
    id: "score",
    key: "score",
    class: "status",
  });
}

/** @type {(values: number[], digits: number) => string} */
const range = (values, digits) =>
  [...new Set([Math.min(...values), Math.max(...values)].map((value) => value.toFixed(digits)))].join("–");

/** @param {Record<string, Api["Scores"][]>} columns by their headings */
const table = (columns) =>
  h(
    "table.scores",
    {},
    tableRow("th", ["", ...Object.keys(columns)]),
    MEASURES.map(({ key, name, unit, digits, meaning }) => [
      tableRow("td", [
        h("b", {}, name),
        ...Object.values(columns).map((list) => range(valuesOf(list, key), digits) + unit),
      ]),
      h("tr.meaning", {}, h("td.hint", { colspan: 3 }, meaning())),
    ]),
  );

/** @param {Api["Trial"][]} trials */
function trialsView(trials) {
  const middling = trials.toSorted((a, b) => a.scores.psnr - b.scores.psnr)[trials.length >> 1];
  const isSteered = project().steers.some(({ kind }) => ["guide", "source", "sampling"].includes(kind));
  return [
    hint(
      t(
        "The lost paint is unknown, so intact paint nearby was hidden under the same shapes and refilled. Placements: {0}.",
        trials.length,
      ),
    ),
    h(
      "div.trial",
      {},
      [t("True paint"), t("Hidden"), t("Refilled")].map((alt, index) =>
        h("figure", {}, h("img", { src: middling.pictures[index], alt }), h("figcaption", {}, alt)),
      ),
    ),
    table({ [t("This model")]: trials.map((each) => each.scores), Telea: trials.map((each) => each.telea) }),
    isSteered && hint(t("Blind trials use no guide lines, source areas or sampling limits.")),
  ];
}

function assessmentView() {
  const { assessment } = scores;
  if (!project().upToDate || !project().filled) return hint(t("Press Restore, and the fill is scored here."));
  if (!assessment) return hint(t("Measuring…"));
  if (assessment === "failed") return hint(t("The fill could not be scored. Press Restore to try again."));
  const { truth, trials, referenceRefused } = assessment;
  const isScored = truth || trials.length;
  return [
    h("p.verdict", {}, isScored ? basisOf(assessment) : t("No score")),
    truth && table({ [t("In the fill")]: [truth] }),
    trials.length > 0 && trialsView(trials),
    isScored
      ? (project().settings.finish !== "mimetic" || project().hasOwnFinishes) &&
        hint(t("Scores are of the mimetic fill, before any other finish."))
      : hint(t("No blind trial could be placed on intact paint nearby.")),
    referenceRefused && hint(t("The reference matches this picture under the marks, so it is not used.")),
    conjecture() > 0 &&
      h("p.warning", {}, t("{0}% of the fill is conjecture: neither the rim nor a repeat supports it.", conjecture())),
  ];
}

/** @param {Element} element */
function reveal(element) {
  if (scores.wanted) element.parentElement?.scrollIntoView({ block: "nearest" });
  scores.wanted = false;
}

export const scoresSection = () =>
  section(
    "scores",
    t("How good is the fill?"),
    h("div.stack", { id: "assessment", after: reveal }, assessmentView()),
    h(
      "div.buttons",
      {},
      attachButton("reference", t("Intact reference…")),
      button(
        t("Simulate damage"),
        () => open(() => projectRequest("post", "/simulation", { json: viewport.visibleRect() })),
        { id: "simulate" },
      ),
      detachButton("reference", t("Remove the reference")),
    ),
  );
