// Help with marking: proposals, the wand and the crack tool.

import { request } from "./api.js";
import { $ } from "./dom.js";
import { t } from "./language.js";
import { notify } from "./messages.js";
import { announce, edit, on, projectPath, save, session, working } from "./session.js";
import { TOOLS, layer, radius } from "./tools.js";
import { scale, show } from "./viewer.js";

const CRACK_REACH = 10; // screen pixels, unless the brush is wider

let fruitless = null; // a search that found nothing, for the slider to repeat

const post = (path, options, target = projectPath(path)) => save(() => request("POST", target, options));

async function propose(like) {
  notify("");
  show("marks");
  await working(t("Looking for damage"), post("/proposal", { json: { like, sensitivity: $("#sensitivity").valueAsNumber } }));
  fruitless = session.state.proposal ? null : { like };
  if (fruitless) notify(t("Nothing was found. Try a higher sensitivity."));
}

async function mark(path, options) {
  announce("marking");
  await post(path, options);
  announce("edited");
}

export function setUpFinding() {
  TOOLS.wand = { complete: ([point]) => propose(point) };
  TOOLS.crack = {
    trace: "stroke",
    width: 1,
    complete: (points) => mark("/cracks", { json: { points, reach: Math.min(Math.max(radius(), CRACK_REACH / scale()), 128), layer: layer() } }),
  };
  $("#detect").onclick = () => propose(null);
  $("#sensitivity").onchange = () => {
    const search = session.state.proposal ?? fruitless;
    return search ? propose(search.like) : undefined;
  };
  $("#accept-proposal").onclick = () => (notify(""), mark("/proposal/acceptance", { query: { layer: layer() } }));
  $("#discard-proposal").onclick = () => (notify(""), edit({ kind: "proposal" }));
  on("opened", () => (fruitless = null));
  on("state", ({ proposal }) => ($("#proposal").hidden = !proposal));
}
