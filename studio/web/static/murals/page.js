// The murals tab.

import "./tools/index.js";
import { actionButton } from "../core/actions.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { noticeView } from "../core/messages.js";
import { header } from "../core/shell.js";
import { barView } from "./bar.js";
import { comparisonDialog } from "./comparison.js";
import { exportButton } from "./exports.js";
import { libraryDialog, nameView, openButton } from "./library.js";
import { notes } from "./notes.js";
import { panelView } from "./panel.js";
import { railView } from "./rail.js";
import { RESTORE } from "./restoring.js";
import { saving } from "./saving.js";
import { keyView } from "./sources.js";
import { mural } from "./state.js";
import { statusView } from "./status.js";
import { stageView } from "./viewer.js";

/** @param {Api["ProjectState"]} opened */
function title(opened) {
  const saved = saving.stalled
    ? t("Not saved yet")
    : saving.unsaved || notes.typed !== null
      ? t("Saving…")
      : t("Saved");
  return [
    h("p.name", {}, nameView(opened)),
    h(
      "p.facts",
      {},
      h("span", { id: "dimensions" }, t("{0} × {1}, {2} bit", opened.width, opened.height, opened.bits)),
      h("span", { id: "saved", role: "status", class: saving.stalled && "alarm" }, saved),
    ),
  ];
}

/** Whichever of the two comes next stands out. @param {Api["ProjectState"]} opened */
function actions({ upToDate, altered }) {
  const isDone = upToDate && altered > 0;
  return [
    actionButton(RESTORE, { class: !isDone && "primary" }),
    exportButton("restored", t("Download"), { class: isDone && "primary" }),
  ];
}

export function muralsPage() {
  const opened = mural.project;
  return h(
    "div.tab",
    { id: "murals", key: "murals" },
    header(openButton(), opened && title(opened), opened && actions(opened)),
    railView(),
    barView(),
    stageView(opened && keyView(), noticeView()),
    statusView(),
    panelView(),
    libraryDialog(),
    comparisonDialog(),
  );
}
