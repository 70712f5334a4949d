// The scores beside the picture.

import { request } from "./api.js";
import { $, element } from "./dom.js";
import { t } from "./language.js";
import { on, projectPath, session } from "./session.js";

export const MEASURES = [["psnr", "PSNR, dB ↑", 1], ["ssim", "SSIM ↑", 2], ["ciede2000", "ΔE00 ↓", 1]];
const PAUSE_MS = 1500; // while one fill follows another, trials wait for a rest

let timer = null;
let asked = 0;

const hint = (text) => element("p", { className: "hint" }, text);
const heading = (text) => element("p", { className: "verdict" }, text);

function range(values, digits) {
  const ends = [Math.min(...values), Math.max(...values)].map((value) => value.toFixed(digits));
  return [...new Set(ends)].join("–");
}

/** `columns` maps each heading to a list of scores. */
function table(columns) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((text) => element(tag, {}, text)));
  const rows = MEASURES.map(([key, label, digits]) =>
    row("td", [label, ...Object.values(columns).map((scores) => range(scores.map((s) => s[key]), digits))]),
  );
  return element("table", { className: "scores" }, row("th", ["", ...Object.keys(columns)]), ...rows);
}

function describeTrials(trials) {
  const middling = trials.toSorted((a, b) => a.scores.psnr - b.scores.psnr)[trials.length >> 1];
  const figures = [t("True paint"), t("Hidden"), t("Refilled")].map((alt, index) =>
    element("figure", {}, element("img", { src: middling.pictures[index], alt }), element("figcaption", {}, alt)),
  );
  return [
    heading(t("Estimate, from blind trials")),
    element("div", { className: "trial" }, ...figures),
    table({ [t("This model")]: trials.map((each) => each.scores), Telea: trials.map((each) => each.telea) }),
    hint(t("The lost paint is unknown, so intact paint nearby was hidden under the same shapes and refilled. Placements: {0}.", trials.length)),
    hint(session.state.steers.some(({ kind }) => ["guide", "source", "sampling"].includes(kind)) ? t("Blind trials use no guide lines, source areas or sampling limits.") : ""),
  ];
}

function describe({ truth, trials, referenceRefused }) {
  const parts = [];
  if (truth) parts.push(heading(t("True scores, against the intact picture")), table({ [t("In the fill")]: [truth] }));
  else if (trials.length) parts.push(...describeTrials(trials));
  else parts.push(heading(t("No score")), hint(t("No blind trial could be placed on intact paint nearby.")));
  if (referenceRefused) parts.push(hint(t("The reference matches this picture under the marks, so it is not used.")));
  const percent = Math.round((100 * session.state.conjecture) / session.state.filled);
  if (percent) {
    const warning = t("{0}% of the fill is conjecture: neither the rim nor a repeat supports it.", percent);
    parts.push(element("p", { className: "warning" }, warning));
  }
  return parts;
}

function clear(text) {
  clearTimeout(timer);
  asked += 1;
  $("#assessment").replaceChildren(hint(text));
}

export function assess() {
  if (!session.state.filled) return clear(t("Brush over the damage and press Restore."));
  clear(t("Measuring…"));
  const [turn, path] = [asked, projectPath("/assessment")];
  const moreFillsFollow = $("#live").checked || ["clone", "inspect"].includes($("#stage").dataset.using);
  timer = setTimeout(async () => {
    const assessment = await request("GET", path);
    if (turn === asked) $("#assessment").replaceChildren(...describe(assessment));
  }, moreFillsFollow ? PAUSE_MS : 200);
}

export function setUpAssessment() {
  on("opened", () => clear(t("Brush over the damage and press Restore.")));
  on("filled", assess);
}
