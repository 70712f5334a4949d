// The damage map: its classes, their areas, and how the marks are drawn.

import { randomId } from "../core/api.js";
import {
  bound,
  button,
  checkbox,
  cross,
  folded,
  hint,
  isUnfolded,
  labelled,
  linked,
  section,
  slider,
  tableRow,
} from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { ask, askFor } from "../core/messages.js";
import { chooseClass } from "./bar.js";
import { command, projectRequest } from "./saving.js";
import { layer, mural, project, projectSlice, watchProject } from "./state.js";

const areas = projectSlice("areas", { extents: /** @type {Record<string, Api["Extent"] | undefined>} */ ({}) });

watchProject(
  ({ moment }) => mural.step === "mark" && isUnfolded("classes") && moment,
  async (moment) => {
    if (!moment) return;
    const extents = await projectRequest("get", "/extents");
    if (moment === project().moment) areas.extents = extents;
  },
);

async function add() {
  const name = await askFor(t("Name of the new class"), t("Add a class"), { maxlength: 80 });
  if (!name) return;
  const added = {
    id: `class-${randomId().slice(0, 12)}`,
    name,
    colour: `#${randomId().slice(0, 6)}`,
    visible: true,
    restored: true,
  };
  await command({ kind: "add-class", added });
  chooseClass(added.id);
}

/** @param {Api["DamageClass"]} removed */
async function remove({ id, name }) {
  if (await ask(t("Remove the class “{0}” and its marks?", t(name)), { yes: t("Remove") }))
    await command({ kind: "remove-class", id });
}

/** @param {string} id */
function area(id) {
  const { percent, squareCm } = areas.extents[id] ?? {};
  const figure = Number((squareCm ?? percent ?? 0).toPrecision(3));
  return figure ? `${figure}${squareCm ? " cm²" : "%"}` : "";
}

/** @param {Api["DamageClass"]} shown */
function row(shown) {
  const { id } = shown;
  /** @type {(name: string, type: string, label: string, saved: string | boolean, props?: Props) => Tree} */
  const input = (name, type, label, saved, props) =>
    h("input", {
      name,
      type,
      "aria-label": label,
      ...props,
      ...bound(`${id}-${name}`, saved, (value) => command({ kind: "change-class", id, [name]: value })),
    });
  const cells = [
    h("input", {
      type: "radio",
      name: "layer",
      "aria-label": t(shown.name),
      checked: id === layer(),
      oninput: () => chooseClass(id),
    }),
    input("colour", "color", t("Colour"), shown.colour.toLowerCase()),
    input("name", "text", t("Name"), t(shown.name), { maxlength: 80 }),
    h("output", {}, area(id)),
    input("visible", "checkbox", t("Show"), shown.visible),
    input("restored", "checkbox", t("Filled"), shown.restored),
    cross(t("Remove"), () => remove(shown), { disabled: project().settings.classes.length === 1 }),
  ];
  return h(
    "tr",
    { key: id, id },
    cells.map((cell) => h("td", {}, cell)),
  );
}

export const classesSection = () =>
  folded(
    "classes",
    t("Classes of damage"),
    hint(t("Choose the class to mark with. A class that is not filled is only recorded.")),
    h(
      "table",
      {},
      tableRow("th", ["", "", t("Class"), t("Area"), t("Show"), t("Filled"), ""]),
      project().settings.classes.map(row),
    ),
    h("div.buttons", {}, button(t("Add a class"), add, { id: "add-class" })),
  );

export const marksSection = () =>
  section(
    "marks",
    t("Show the marks"),
    labelled(t("Opacity"), slider(0, 1, 0.05, { id: "marks-opacity", ...linked(mural, "marksOpacity") })),
    checkbox(t("Outlines only"), { id: "outlines", ...linked(mural, "outlines") }),
  );
