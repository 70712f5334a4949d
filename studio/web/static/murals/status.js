// The line under the wall. It says what the picture is, and what to do next.

import { action, actionButton } from "../core/actions.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { busyView } from "../core/messages.js";
import { fills, RESTORE } from "./restoring.js";
import { scoreLine } from "./scores.js";
import { example, marking, mural, project } from "./state.js";
import { proposalStatus } from "./tools/finding.js";
import { viewport, wholeWall } from "./viewer.js";

const ZOOMING = viewport
  .zoomActions(wholeWall)
  .map((each) => action("murals", { ...each, disabled: () => !mural.project }));

/** @type {(key: string, text: string, ...more: Child[]) => Tree} */
const status = (key, text, ...more) => h("div.status", { key, class: key }, h("span", {}, text), more);

function projectStatus() {
  const { proposal, wasRestored, upToDate, marked, filled } = project();
  if (proposal) return proposalStatus();
  if (fills.asked) return status("plain", t("Restoring…"));
  if (wasRestored && !upToDate) {
    return status(
      "stale",
      t("The restoration is out of date: it lacks your latest changes."),
      actionButton(RESTORE, { id: null }),
    );
  }
  if (filled) return scoreLine();
  if (marking.locking) return status("plain", t("You are marking zones that are never changed."));
  if (!marked) return status("plain", t("Brush over the damage, or press Find damage. Then press Restore."));
  if (example() && project().reference && !wasRestored) {
    return status(
      "welcome",
      t("This is an example, and its damage is already marked. Press Restore, or open a wall of your own."),
    );
  }
  return status("plain", t("When the damage is marked, press Restore."));
}

export const statusView = () =>
  h("div", { id: "status" }, busyView() ?? (mural.project && projectStatus()), viewport.zoomButtons(ZOOMING));
