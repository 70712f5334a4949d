// Named versions: keep, compare, recall.

import { isRefusal } from "../core/api.js";
import { button, cross, hint, linked, section } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { ask } from "../core/messages.js";
import { restore } from "./restoring.js";
import { cancellable, command, projectRequest } from "./saving.js";
import { looking, project, projectSlice, receive, watchProject } from "./state.js";

const keeping = projectSlice("keeping", { name: "" });

/** Have the server make the alternative's picture. @param {string} alternative */
async function prepare(alternative) {
  try {
    receive(await cancellable(t("Restoring"), projectRequest("post", "/comparison", { query: { alternative } })));
  } catch (error) {
    if (looking.compared === alternative) looking.compared = null;
    throw error;
  }
}

// The server forgets the picture when it restarts, and the alternative can be discarded in any tab.
watchProject(
  ({ compared, alternatives }) => {
    const name = looking.compared;
    return name !== null && !compared.includes(name) && { name, exists: alternatives.includes(name) };
  },
  (missing) => missing && (missing.exists ? prepare(missing.name) : Object.assign(looking, { compared: null })),
);

/** @param {string} name */
async function toggleComparison(name) {
  const compared = name === looking.compared ? null : name;
  if (compared !== null) {
    await restore();
    await prepare(compared);
  }
  Object.assign(looking, { compared, view: looking.view === "wipe" ? "wipe" : "side" });
}

/** @param {string} name */
async function recall(name) {
  try {
    await command({ kind: "recall", name });
  } catch (error) {
    if (!isRefusal(error, "later-work")) throw error;
    const answer = await ask(error.message, { keep: t("Keep them"), drop: t("Drop them") });
    if (answer !== "keep" && answer !== "drop") return;
    await command({ kind: "recall", name, later_work: answer });
  }
  await restore();
}

/** @param {string} name */
async function discard(name) {
  if (await ask(t("Discard “{0}”?", name), { yes: t("Discard") })) await command({ kind: "discard", name });
}

/** @param {Event} event */
async function keep(event) {
  event.preventDefault();
  const { name } = keeping;
  keeping.name = ""; // which disables the button for the second click of a double one
  try {
    await command({ kind: "keep", name });
  } catch (error) {
    keeping.name ||= name;
    throw error;
  }
}

/** @param {string} name */
const row = (name) =>
  h(
    "li.row",
    { key: name },
    h("span", {}, name),
    button(t("Compare"), () => toggleComparison(name), { "aria-pressed": name === looking.compared }),
    button(t("Recall"), () => recall(name)),
    cross(t("Discard"), () => discard(name)),
  );

export const alternativesSection = () =>
  section(
    "alternatives",
    t("Alternatives"),
    hint(t("Keep the present marks and settings under a name, to compare or recall them.")),
    h(
      "form.row",
      { id: "keep", onsubmit: keep },
      h("input", {
        required: true,
        maxlength: 80,
        "aria-label": t("Name"),
        placeholder: t("Name"),
        ...linked(keeping, "name"),
      }),
      h("button", { disabled: !keeping.name }, t("Keep")),
    ),
    h("ul.list", {}, project().alternatives.map(row)),
  );
