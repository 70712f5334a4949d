// The expert review: blind ratings, and the rater's ranking beside the metric's.

import { request } from "./api.js";
import { $, element } from "./dom.js";
import { t } from "./language.js";
import { download, framing, openStudy, study, studyPath } from "./study.js";

const MARKS = ["", 1, 2, 3, 4, 5];

const pick = (list) => list[Math.floor(Math.random() * list.length)];
const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
const shortName = (model) => model.replace("temples-", "");

function blankForm(criteria) {
  const letters = study.state.reconstructions;
  const choice = (letter, criterion) =>
    element("select", { name: `${letter} ${criterion}`, required: true, ariaLabel: `${letter}: ${t(criterion)}` }, ...MARKS.map((mark) => element("option", {}, mark)));
  const comment = (name) => element("textarea", { name, rows: 1, maxLength: 5000, placeholder: t("Comment on {0}", name), ariaLabel: t("Comment on {0}", name) });
  const rows = criteria.map((criterion) => row("td", [t(criterion), ...letters.map((letter) => choice(letter, criterion))]));
  $("#opinions").replaceChildren(element("table", {}, row("th", ["", ...letters]), ...rows), ...letters.map(comment));
}

async function showRankings() {
  const { count, scored, all, rater, metric } = await request("GET", "/temples/rankings", { query: { rater: $("#rater").value } });
  const standing = (entry, digits) => (entry ? `${shortName(entry[0])} ${entry[1].toFixed(digits)}` : "–");
  const rows = rater.map((entry, place) => row("td", [standing(entry, 2), standing(metric[place], 1)]));
  const table = element("table", { className: "scores" }, row("th", [t("Your mean mark"), t("Masked SSIM")]), ...rows);
  $("#rankings").replaceChildren(...(count ? [table, element("p", { className: "hint" }, t("Best first. Ratings: {0}; masked SSIM is known for {1}.", count, scored))] : []));
  $("#ratings-csv").disabled = !all;
}

const leave = () => openStudy(studyPath(), { json: framing(study.steps) }, study.steps);

async function save(criteria) {
  const form = new FormData($("#review-form"));
  const opinion = (letter) => ({ comment: form.get(letter), marks: Object.fromEntries(criteria.map((c) => [c, Number(form.get(`${letter} ${c}`))])) });
  const opinions = Object.fromEntries(study.state.reconstructions.map((letter) => [letter, opinion(letter)]));
  const models = await request("POST", studyPath("/rating"), { json: { rater: $("#rater").value, opinions } });
  study.unsaved = false;
  await leave();
  $("#revealed").textContent = `${t("Saved")}: ${Object.entries(models).map(([letter, model]) => `${letter} = ${shortName(model)}`).join(", ")}`;
  await showRankings();
}

export function setUpReview({ plans, criteria }) {
  const query = { blind: true };
  const named = (start) => () => ($("#rater").reportValidity() ? start() : undefined);
  $("#rater").value = localStorage.intonacoRater ?? "";
  $("#rater").onchange = () => ((localStorage.intonacoRater = $("#rater").value), showRankings());
  $("#review").ontoggle = showRankings;
  $("#review-this").onclick = named(() => openStudy(studyPath(), { query, json: framing(study.steps) }, study.steps));
  $("#review-new").onclick = named(() => {
    const bearing = (pick([0, 90, 180, 270]) + Math.round(80 * Math.random()) + 320) % 360; // never at a corner
    return openStudy("/temples/built", { query, json: { seed: Math.floor(Math.random() * 1e6), plan: pick(plans), degree: pick([1, 2, 3]), bearing } });
  });
  const submit = named(() => save(criteria));
  $("#review-form").onsubmit = (event) => (event.preventDefault(), submit());
  $("#review-form").oninput = () => (study.unsaved = true);
  $("#leave-review").onclick = leave;
  addEventListener("beforeunload", (event) => study.unsaved && event.preventDefault());
  $("#ratings-csv").onclick = () => download("/temples/ratings");
  study.addEventListener("opened", () => {
    $("#review-form").hidden = !study.state.blind;
    $("#revealed").textContent = "";
    if (!study.state.blind) return;
    $("#builder").open = false;
    blankForm(criteria);
  });
}
