// Help with marking: proposals, the wand and the crack tool.

import { request } from "./api.js";
import { $ } from "./dom.js";
import { t } from "./language.js";
import { notify } from "./messages.js";
import { announce, edit, on, projectPath, save, session, working } from "./session.js";
import { TOOLS, layer, radius } from "./tools.js";
import { scale, show } from "./viewer.js";

const CRACK_REACH = 10; // screen pixels, unless the brush is wider

let last = null; // the search that the slider repeats

const post = (path, options, target = projectPath(path)) => save(() => request("POST", target, options));

async function propose(like) {
  last = { like };
  notify("");
  show("marks");
  await working(t("Looking for damage"), post("/proposal", { json: { like, sensitivity: $("#sensitivity").valueAsNumber } }));
  if (!session.state.proposing) notify(t("Nothing was found. Try a higher sensitivity."));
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
  $("#sensitivity").onchange = () => last && propose(last.like);
  $("#accept-proposal").onclick = () => ((last = null), mark("/proposal/acceptance", { query: { layer: layer() } }));
  $("#discard-proposal").onclick = () => ((last = null), edit({ kind: "proposal" }));
  on("opened", ({ proposing }) => (last = proposing ? { like: null } : null));
  on("state", ({ proposing }) => ($("#proposal").hidden = !proposing));
}
