// The damage map's list of classes, with their areas.

import { request } from "./api.js";
import { $, all, button, element, randomId } from "./dom.js";
import { t } from "./language.js";
import { ask } from "./messages.js";
import { command, configure, on, projectPath, session } from "./session.js";

let asked = 0;

const change = (id, values) => command({ kind: "change-class", id, ...values });

function makeRow(id) {
  const input = (key, type, ariaLabel, properties) =>
    element("input", {
      type, ariaLabel, name: key, ...properties,
      onchange: ({ target }) => target.reportValidity() ? change(id, { [key]: type === "checkbox" ? target.checked : target.value }) : undefined,
    });
  const remove = async () => {
    const question = t("Remove the class “{0}” and its marks?", $(`#${id} [name=name]`).value);
    if (await ask(question, { yes: t("Remove") })) await command({ kind: "remove-class", id });
  };
  const cells = [
    element("input", { type: "radio", name: "layer", value: id }),
    input("colour", "color", t("Colour")),
    input("name", "text", t("Name"), { maxLength: 80, required: true, pattern: ".*\\S.*" }),
    element("output"),
    input("visible", "checkbox", t("Show")),
    input("restored", "checkbox", t("Fill")),
    button("×", remove, { ariaLabel: t("Remove") }),
  ];
  return element("tr", { id }, ...cells.map((cell) => element("td", {}, cell)));
}

/** Rows are kept, so that focus and half-typed names survive. */
function showClasses({ settings: { classes, pixels_per_cm } }) {
  const rows = classes.map(({ id }) => $(`#${id}`) ?? makeRow(id));
  const body = $("#classes tbody");
  if (rows.length !== body.rows.length || rows.some((row, i) => row !== body.rows[i])) body.replaceChildren(...rows);
  classes.forEach((each, index) => {
    const field = (name) => rows[index].querySelector(`[name=${name}]`);
    field("layer").ariaLabel = t(each.name);
    field("colour").value = each.colour;
    if (field("name") !== document.activeElement) field("name").value = t(each.name);
    field("visible").checked = each.visible;
    field("restored").checked = each.restored;
    rows[index].querySelector("button").disabled = classes.length === 1;
  });
  if (!$("[name=layer]:checked")) chooseFirst();
  if ($("#scale") !== document.activeElement) $("#scale").value = pixels_per_cm ? Number(pixels_per_cm.toPrecision(6)) : "";
  showAreas();
}

function chooseFirst() {
  ($(`[name=layer][value=${session.catalogue.firstClass}]`) ?? $("[name=layer]")).checked = true;
}

async function showAreas() {
  if (!$("#map-panel").open) return;
  const turn = ++asked;
  const extents = await request("GET", projectPath("/extents"));
  if (turn !== asked) return;
  for (const row of all("#classes tbody tr")) {
    const { percent, squareCm } = extents[row.id] ?? {};
    const figure = Number((squareCm ?? percent ?? 0).toPrecision(3));
    row.querySelector("output").value = figure ? `${figure}${squareCm ? " cm²" : "%"}` : "";
  }
}

export function setUpClasses() {
  $("#map-panel").ontoggle = showAreas;
  $("#scale").onchange = ({ target }) => {
    const scale = { pixels_per_cm: target.valueAsNumber || null };
    return target.reportValidity() ? configure(scale) : undefined;
  };
  $("#add-class").onclick = async () => {
    const added = { id: `class-${randomId().slice(0, 12)}`, name: t("new class"), colour: `#${randomId().slice(0, 6)}` };
    await command({ kind: "add-class", added });
    $(`#${added.id} [name=layer]`).checked = true;
    $(`#${added.id} [name=name]`).select();
  };
  on("opened", () => all("[name=layer]").forEach((radio) => (radio.checked = false)));
  on("state", showClasses);
}
