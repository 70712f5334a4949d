// Files that join a project: a mask, an intact reference, a second photograph.

import { isRefusal, randomId } from "../core/api.js";
import { button, folded, hint, labelled, slider } from "../core/controls.js";
import { h } from "../core/dom.js";
import { pick } from "../core/files.js";
import { t } from "../core/language.js";
import { ask, working } from "../core/messages.js";
import { projectRequest, save } from "./saving.js";
import { layer, looking, mural, project, projectSlice } from "./state.js";

/** @typedef {"reference" | "underlay"} Role */

export const companions = projectSlice("companions", { changes: 0 });

/** @type {(file: File, answer?: { invert?: boolean, insist?: boolean }) => Promise<void>} */
async function importMask(file, answer) {
  const query = { id: randomId(), layer: layer(), ...answer };
  try {
    await working(
      t("Reading"),
      save((ids) => projectRequest("post", "/mask", { ids, file, query })),
    );
  } catch (error) {
    if (!isRefusal(error, "inverted")) throw error;
    const chosen = await ask(error.message, { invert: t("Invert it"), insist: t("Use it as it is") });
    return chosen ? importMask(file, { [chosen]: true }) : undefined;
  }
  if (!mural.live) looking.view = "marks";
}

/** @param {number} underlayOpacity */
const showUnderlay = (underlayOpacity) => void Object.assign(looking, { underlayOpacity, view: "marks" });

/** @type {(role: Role, file: File) => Promise<void>} */
async function attach(role, file) {
  await working(
    t("Reading"),
    save((ids) => projectRequest("post", "/companions/{role}", { ids: { ...ids, role }, file }), { quiet: true }),
  );
  companions.changes += 1;
  if (role === "underlay") showUnderlay(1);
}

/** @param {Role} role */
const detach = (role) =>
  save((ids) => projectRequest("delete", "/companions/{role}", { ids: { ...ids, role } }), { quiet: true });

export const maskButton = () => button(t("Upload mask…"), () => pick(importMask), { "data-upload": "mask" });

/** @type {(role: Role, label: string) => Tree} */
export const attachButton = (role, label) =>
  button(label, () => pick((file) => attach(role, file)), { "data-upload": role });

/** @type {(role: Role, label: string) => Child} */
export const detachButton = (role, label) =>
  project()[role] && button(label, () => detach(role), { "data-detach": role });

export function underlaySection() {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => showUnderlay(target.valueAsNumber);
  return folded(
    "second-photograph",
    t("Second photograph"),
    hint(t("An aligned ultraviolet or raking-light photograph, shown under the marks.")),
    project().underlay &&
      labelled(t("Opacity"), slider(0, 1, 0.05, { id: "underlay", value: looking.underlayOpacity, oninput })),
    h("div.buttons", {}, attachButton("underlay", t("Choose…")), detachButton("underlay", t("Remove"))),
  );
}
