// Asking for fills: by the button, after a change, after each stroke, and on reopening.

import { action } from "../core/actions.js";
import { t } from "../core/language.js";
import { notify } from "../core/messages.js";
import { cancellable, command, projectRequest, saving, settled } from "./saving.js";
import { mural, project, projectSlice, receive, showRestoration, watchProject, whileOpen } from "./state.js";

/** `asked` counts the fills that are running or waiting. */
export const fills = projectSlice("fills", { asked: 0 });

/** @type {Promise<void> | null} */
let waiting = null;
/** @type {Promise<unknown>} */
let running = Promise.resolve();
let latest = running;

/** Calls made while a fill is running share the next one. */
function fill() {
  waiting ??= running.then(async () => {
    waiting = null;
    receive(await cancellable(t("Restoring"), projectRequest("post", "/fill")));
  });
  running = waiting.catch(() => {});
  return waiting;
}

/** @param {Promise<void>} work */
async function counted(work) {
  const isOpen = whileOpen();
  fills.asked += 1;
  latest = work.catch(() => {});
  try {
    await work;
  } finally {
    if (isOpen()) fills.asked -= 1;
  }
}

/** Fill the project as it is now. */
export const restore = () => counted(command({ kind: "restore" }, { quiet: true }).then(fill));

/** Resolves once the fills that were asked for have ended. */
export const filled = () => latest;

/** A fill under way may be of an earlier version, and would then put the picture out of date. */
export const needsFill = () => !project().upToDate || fills.asked > 0;

/** Bring the fill up to date, if the user has asked for one before. */
export async function refill() {
  if (project().wasRestored && needsFill() && !mural.live) await restore();
}

/** Send a command that is about the fill, and show its effect. @param {Command} made */
export const revise = (made) => command(made).then(refill);

export async function restoreAndShow() {
  const isOpen = whileOpen();
  notify("");
  await settled();
  if (project().marked || project().altered) await restore();
  if (!isOpen()) return;
  if (project().altered) showRestoration(mural.live ? "restored" : "wipe");
  else if (project().proposal) notify(t("Add the proposal to the marks first: only marked damage is filled."));
  else notify(t("There is nothing to fill. Brush over the damage in a class that is filled, outside locked zones."));
}

export const RESTORE = action("murals", {
  name: "restore",
  label: () => t("Restore"),
  shortcut: "r",
  disabled: () => !mural.project,
  run: restoreAndShow,
});

watchProject(
  () => mural.live && saving.edits + 1,
  (edits) => edits && needsFill() && restore(),
);
watchProject(
  ({ openedAt }) => openedAt,
  () => project().wasRestored && !project().upToDate && counted(fill()),
);
