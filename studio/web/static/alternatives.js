// Named versions: keep, compare, recall.

import { request } from "./api.js";
import { $, button, element } from "./dom.js";
import { t } from "./language.js";
import { ask } from "./messages.js";
import { restore } from "./restoring.js";
import { command, on, projectPath, update, working } from "./session.js";
import { show, view } from "./viewer.js";

let compared = null;
let listed = null;

/** Put an alternative beside the restoration, or the original if `name` is null. */
async function compare(name) {
  const query = name === null ? {} : { alternative: name };
  const state = await working(t("Restoring"), request("POST", projectPath("/comparison"), { query }));
  compared = name;
  update(state);
}

async function toggleComparison(name) {
  await restore();
  await compare(name === compared ? null : name);
  if (view() !== "wipe") show("side");
}

async function recall(name) {
  try {
    await command({ kind: "recall", name });
  } catch (error) {
    if (!error.laterWork) throw error;
    const answer = await ask(error.message, { keep: t("Keep them"), drop: t("Drop them") });
    if (!answer) return;
    await command({ kind: "recall", name, later_work: answer });
  }
  await restore();
}

async function discard(name) {
  if (!(await ask(t("Discard “{0}”?", name), { yes: t("Discard") }))) return;
  await command({ kind: "discard", name });
  if (name === compared) await compare(null);
}

function list({ alternatives }) {
  const contents = JSON.stringify([alternatives, compared]);
  if (contents === listed) return;
  listed = contents;
  $("#before-caption").textContent = compared ?? t("Original");
  $("#alternatives").replaceChildren(
    ...alternatives.map((name) =>
      element("li", {},
        element("span", {}, name),
        button(t("Compare"), () => toggleComparison(name), { ariaPressed: name === compared }),
        button(t("Recall"), () => recall(name)),
        button("×", () => discard(name), { ariaLabel: t("Discard") }),
      ),
    ),
  );
}

export function setUpAlternatives() {
  $("#keep").onsubmit = async (event) => {
    event.preventDefault();
    await command({ kind: "keep", name: $("#keep input").value });
    $("#keep").reset();
  };
  on("opened", () => compare(null));
  on("state", list);
}
