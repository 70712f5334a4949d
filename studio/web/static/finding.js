// Help with marking: proposals, the wand and the crack tool.

import { $ } from "./dom.js";
import { t } from "./language.js";
import { notify } from "./messages.js";
import { command, on, session, working } from "./session.js";
import { TOOLS, layer, radius } from "./tools.js";
import { scale, show } from "./viewer.js";

const CRACK_REACH = 10; // screen pixels, unless the brush is wider

let fruitless = null; // a search that found nothing, for the slider to repeat

async function propose(like) {
  notify("");
  show("marks");
  await working(t("Looking for damage"), command({ kind: "propose", like, sensitivity: $("#sensitivity").valueAsNumber }));
  fruitless = session.state.proposal ? null : { like };
  if (fruitless) notify(t("Nothing was found. Try a higher sensitivity."));
}

export function setUpFinding() {
  TOOLS.wand = { complete: ([point]) => propose(point) };
  TOOLS.crack = {
    trace: "stroke",
    width: 1,
    complete: (points) => command({ kind: "crack", points, reach: Math.min(Math.max(radius(), CRACK_REACH / scale()), 128), layer: layer() }),
  };
  $("#detect").onclick = () => propose(null);
  $("#sensitivity").onchange = () => {
    const search = session.state.proposal ?? fruitless;
    return search ? propose(search.like) : undefined;
  };
  $("#accept-proposal").onclick = () => (notify(""), command({ kind: "accept-proposal", layer: layer() }));
  $("#discard-proposal").onclick = () => (notify(""), command({ kind: "discard-proposal" }));
  on("opened", () => (fruitless = null));
  on("state", ({ proposal }) => ($("#proposal").hidden = !proposal));
}
