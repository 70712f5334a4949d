// The expert review: blind ratings, and the rater's ranking beside the metric's.

import { Refusal, randomId, request, send } from "../core/api.js";
import { button, folded, hint, isUnfolded, labelled, linked, select, tableRow } from "../core/controls.js";
import { h } from "../core/dom.js";
import { saveResponse } from "../core/files.js";
import { t } from "../core/language.js";
import { preferences } from "../core/preferences.js";
import { slice, watch } from "../core/store.js";
import { restudy, temples, withStudy } from "./study.js";

const MARKS = ["", "1", "2", "3", "4", "5"].map((mark) => /** @type {const} */ ([mark, mark]));

const review = slice("temples.review", {
  saves: 0,
  /** The model that each letter stood for, in the review that was last saved. */
  revealed: /** @type {Record<string, string>} */ ({}),
  rankings: /** @type {Api["Rankings"] | null} */ (null),
});

/** @type {<T>(list: T[]) => T} */
const anyOf = (list) => list[Math.floor(Math.random() * list.length)];
const shortName = (/** @type {string} */ model) => model.replace("temples-", "");

watch(
  () => isUnfolded("review") && { rater: preferences.rater, saves: review.saves },
  async (wanted) => {
    if (!wanted) return;
    const rankings = await request("get", "/temples/rankings", { query: { rater: wanted.rater } });
    if (wanted.rater === preferences.rater) review.rankings = rankings;
  },
);

function rater() {
  if (!preferences.rater.trim()) throw new Refusal(t("Give your name first."));
  return preferences.rater;
}

/** @param {Partial<import("./study.js").Recipe>} ruin what differs from the open one */
async function begin(ruin) {
  rater();
  review.revealed = {};
  await restudy({ ...ruin, shuffle: randomId() });
}

/** @param {Api["TempleChoices"]} choices */
function newRuin({ plans }) {
  const bearing = (anyOf([0, 90, 180, 270]) + Math.round(80 * Math.random()) + 320) % 360; // never at a corner
  return {
    subject: { seed: Math.floor(Math.random() * 1e6), plan: anyOf(plans), degree: anyOf([1, 2, 3]), bearing },
    strokes: [],
  };
}

const leave = () => restudy({ shuffle: undefined });

/** @type {(letters: string[], criteria: string[]) => Promise<void>} */
async function save(letters, criteria) {
  const opinion = (/** @type {string} */ letter) => ({
    comment: temples.opinions[letter] ?? "",
    marks: Object.fromEntries(
      criteria.map((criterion) => [criterion, Number(temples.opinions[`${letter} ${criterion}`])]),
    ),
  });
  const json = { rater: rater(), opinions: Object.fromEntries(letters.map((letter) => [letter, opinion(letter)])) };
  review.revealed = await withStudy((ids) => request("post", "/temples/studies/{study}/rating", { ids, json }));
  temples.opinions = {};
  review.saves += 1;
  await leave();
}

/** @param {string} name */
const opinionField = (name) => ({
  name,
  value: temples.opinions[name] ?? "",
  oninput(/** @type {{ target: HTMLInputElement }} */ { target }) {
    temples.opinions = { ...temples.opinions, [name]: target.value };
  },
});

/** @type {(letters: string[], criteria: string[]) => Tree} */
function form(letters, criteria) {
  const marks = (/** @type {string} */ criterion) =>
    letters.map((letter) =>
      select(MARKS, {
        required: true,
        "aria-label": `${letter}: ${t(criterion)}`,
        ...opinionField(`${letter} ${criterion}`),
      }),
    );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(letters, criteria);
  };
  return h(
    "form.stack",
    { id: "review-form", onsubmit },
    h(
      "table",
      {},
      tableRow("th", ["", ...letters]),
      criteria.map((criterion) => tableRow("td", [t(criterion), ...marks(criterion)])),
    ),
    letters.map((letter) =>
      h("textarea", {
        rows: 1,
        maxlength: 5000,
        placeholder: t("Comment on {0}", letter),
        "aria-label": t("Comment on {0}", letter),
        ...opinionField(letter),
      }),
    ),
    h(
      "div.buttons",
      {},
      h("button.primary", {}, t("Save the ratings")),
      button(t("Cancel"), leave, { id: "leave-review" }),
    ),
  );
}

/** @param {Api["Rankings"]} rankings */
function rankingsView({ count, scored, rater, metric }) {
  /** @type {(entry: [string, number] | undefined, digits: number) => string} */
  const standing = (entry, digits) => (entry ? `${shortName(entry[0])} ${entry[1].toFixed(digits)}` : "–");
  const rows = rater.map((entry, place) => tableRow("td", [standing(entry, 2), standing(metric[place], 1)]));
  return h(
    "div.stack",
    { id: "rankings" },
    h("table.scores", {}, tableRow("th", [t("Your mean mark"), t("Masked SSIM")]), rows),
    hint(t("Best first. Ratings: {0}; masked SSIM is known for {1}.", count, scored)),
  );
}

/** @param {Api["TempleChoices"]} choices */
export function reviewSection(choices) {
  const [shown, { rankings }] = [temples.shown?.study, review];
  const revealed = Object.entries(review.revealed).map(([letter, model]) => `${letter} = ${shortName(model)}`);
  return folded(
    "review",
    t("Expert review"),
    hint(t("Rate shuffled panels without knowing which is which, from 1 (poor) to 5 (good).")),
    labelled(t("Your name"), h("input", { id: "rater", maxlength: 80, ...linked(preferences, "rater") })),
    h(
      "div.buttons",
      {},
      button(t("Rate a new ruin"), () => begin(newRuin(choices)), { id: "review-new", disabled: !shown }),
      button(t("Rate this ruin"), () => begin({}), { id: "review-this", disabled: !shown }),
    ),
    shown?.blind && form(shown.reconstructions, choices.criteria),
    revealed.length > 0 && h("p.hint", { id: "revealed", role: "status" }, `${t("Saved")}: ${revealed.join(", ")}`),
    rankings && rankings.count > 0 && rankingsView(rankings),
    h(
      "div.buttons",
      {},
      button(t("Ratings as CSV"), () => send("get", "/temples/ratings").then(saveResponse), {
        id: "ratings-csv",
        disabled: !rankings?.all,
      }),
    ),
  );
}
