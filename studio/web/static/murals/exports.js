// Files that are made from a project.

import { studio } from "../core/api.js";
import { section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { saveFrom } from "../core/files.js";
import { t } from "../core/language.js";
import { ask, notify, notifyLost } from "../core/messages.js";
import { preferences } from "../core/preferences.js";
import { needsFill, restore } from "./restoring.js";
import { cancellable, projectAddress, projectRequest, refresh, settled } from "./saving.js";
import { project, showRestoration, whileOpen } from "./state.js";

/** Bring the screen in line with the file to come. Resolves to whether the file is still wanted. */
async function showFillFirst() {
  const isOpen = whileOpen();
  await refresh();
  if (isOpen() && needsFill()) await restore();
  if (!isOpen()) return true;
  if (!project().altered) {
    return ask(t("Nothing is filled, so this file would show no restoration."), { anyway: t("Download it anyway") });
  }
  showRestoration();
  return true;
}

/** @param {Api["OfferedExport"]} offered */
async function download({ name: kind, showsFill }) {
  const ids = { project: project().id, kind };
  notify("");
  await settled();
  if (showsFill && !(await showFillFirst())) return;
  const made = projectRequest("post", "/exports/{kind}", { ids, query: { language: preferences.language } });
  const { name, lost } = await cancellable(t("Exporting"), made);
  saveFrom(projectAddress("/download", { ids, query: { name } }), name);
  notifyLost(lost);
}

/** @type {(kind: string, label?: string, props?: Props) => Child} */
export const exportButton = (kind, label, props) =>
  studio.catalogue.exports
    .filter(({ name }) => name === kind)
    .map((offered) => {
      const onclick = (/** @type {MouseEvent} */ { detail: clicks }) => void (clicks < 2 && download(offered));
      return h("button", { type: "button", onclick, "data-export": kind, ...props }, label ?? t(offered.label));
    });

export const exportsSection = () =>
  section(
    "exports",
    t("Report and export"),
    h(
      "div.buttons",
      {},
      exportButton("report", t("Report"), { class: "primary" }),
      studio.catalogue.exports.map(({ name }) => name !== "report" && exportButton(name)),
    ),
  );
