// Files that are made from a project.

import { studio } from "../core/api.js";
import { button, section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { saveFrom } from "../core/files.js";
import { t } from "../core/language.js";
import { ask, notify, notifyLost } from "../core/messages.js";
import { preferences } from "../core/preferences.js";
import { needsFill, restore } from "./restoring.js";
import { cancellable, projectAddress, projectRequest, refresh, settled } from "./saving.js";
import { project } from "./state.js";

/** Bring the screen in line with the file to come. Resolves to whether the file is still wanted. */
async function showFillFirst() {
  await refresh();
  if (needsFill()) await restore();
  return (
    project().altered ||
    ask(t("Nothing is filled, so this file would show no restoration."), { anyway: t("Download it anyway") })
  );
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
    .map((offered) => button(label ?? t(offered.label), () => download(offered), { "data-export": kind, ...props }));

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
