// The temple tab.

import { request } from "./api.js";
import { $, all, element } from "./dom.js";
import { pick } from "./files.js";
import { setUpFraming } from "./framing.js";
import { t } from "./language.js";
import { setUpReview } from "./review.js";
import { openStudy, setUpStudy } from "./study.js";

const CURVE_COLOURS = ["#d1495b", "#e09f3e", "#2a9d8f", "#5b7fd6"];

let seed = 1;
let started = null;

const upload = (file) => openStudy("/temples/uploaded", { file });
const build = () =>
  openStudy("/temples/built", { json: { seed, plan: $("#plan").value, degree: Number($("#degree").value), bearing: $("#bearing").valueAsNumber } });

function plot(curves) {
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    $("#curves").append(made);
  };
  const place = ([x, y]) => [200 + 48 * x, 108 - 50 * y];
  shape("path", { d: "M8 108H296M200 4V156", stroke: "#8888", "stroke-width": 1 });
  for (const x of [-4, -2, 2]) shape("text", { x: place([x, 0])[0] - 7, y: 102 }, x);
  Object.entries(curves).forEach(([name, points], index) => {
    shape("polyline", { points: points.map(place).join(" "), stroke: CURVE_COLOURS[index] });
    shape("path", { d: `M10 ${12 + 16 * index}h18`, stroke: CURVE_COLOURS[index] });
    shape("text", { x: 34, y: 16 + 16 * index }, name);
  });
}

async function start() {
  const choices = await request("GET", "/temples");
  $("#plan").append(...choices.plans.map((value) => element("option", { value, selected: value === "peripteral" }, t(value))));
  plot(choices.curves);
  setUpStudy();
  setUpFraming();
  setUpReview(choices);
  for (const each of all("#plan, #degree, #bearing")) each.onchange = build;
  $("#another").onclick = () => ((seed += 1), build());
  $("#upload-ruin").onclick = () => pick(upload);
  $("#temples").ondrop = ({ dataTransfer: { files } }) => (files.length ? upload(files[0]) : undefined);
  await build();
}

export const openTemples = () => (started ??= start());
