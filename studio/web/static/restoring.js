// Asking for fills: by the button, after each stroke, and on reopening.

import { request } from "./api.js";
import { $, element } from "./dom.js";
import { t } from "./language.js";
import { notify } from "./messages.js";
import { announce, configure, command, on, projectPath, session, settled, update, working } from "./session.js";
import { show, view } from "./viewer.js";

let waiting = null;
let running = Promise.resolve();

/** Calls made while a fill is running share the next one. Being async, each call reports a failure. */
async function fill() {
  waiting ??= running.then(async () => {
    waiting = null;
    update(await working(t("Restoring"), request("POST", projectPath("/fill"))));
    announce("filled");
  });
  running = waiting.catch(() => {});
  return waiting;
}

export async function restore() {
  await command({ kind: "restore" });
  await fill();
}

export async function restoreAndShow() {
  notify("");
  await settled();
  if (session.state.marked || session.state.altered) await restore();
  if (!session.state.altered && session.state.proposal) return notify(t("Accept the proposal first: only marked damage is filled."));
  if (!session.state.altered) return notify(t("There is nothing to fill. Brush over the damage in a class that is filled, outside locked zones."));
  if (view() === "marks") show($("#live").checked ? "restored" : "wipe");
}

/** A model that was trained since the page opened appears when the window is next in front. */
function listModels() {
  $("#model").replaceChildren(...Object.keys(session.catalogue.models).map((name) => element("option", {}, name)));
  $("#model").value = session.state?.settings.model;
}

export function setUpRestoring() {
  const { finishes } = session.catalogue;
  listModels();
  addEventListener("focus", async () => {
    const { models } = await request("GET", "/library").catch(() => session.catalogue);
    if (Object.keys(models).join() === Object.keys(session.catalogue.models).join()) return;
    session.catalogue.models = models;
    listModels();
  });
  for (const list of ["#finish", "#loss-finish"]) $(list).append(...finishes.map((value) => element("option", { value }, t(value))));
  for (const setting of ["model", "finish"]) {
    $(`#${setting}`).onchange = async ({ target: { value } }) => {
      await configure({ [setting]: value });
      if (session.state.filled) await restore();
    };
  }
  $("#restore").onclick = restoreAndShow;
  $("#cancel").onclick = () => request("POST", projectPath("/cancellation"));
  $("#live").onchange = ({ target }) => {
    if (!target.checked) return;
    show("restored");
    return restore();
  };
  on("edited", (state) => $("#live").checked && !state.upToDate && restore());
  on("revised", (state) => (state.altered || $("#live").checked) && !state.upToDate && restore());
  on("reviewed", (state) => state.wasRestored && restore());
  on("opened", (state) => state.wasRestored && fill());
  on("state", ({ settings, upToDate }) => {
    $("#model").value = settings.model;
    $("#finish").value = settings.finish;
    $("#model-about").textContent = t(session.catalogue.models[settings.model] ?? "");
    $("#restore").classList.toggle("primary", !upToDate);
  });
}
