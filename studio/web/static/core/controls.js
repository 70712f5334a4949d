// The controls that views are made of. What is half typed in them is kept in the store too.

import { h } from "./dom.js";
import { t } from "./language.js";
import { slice } from "./store.js";

const controls = slice("controls", {
  /** Values that are being edited or saved, by the control's id. */
  drafts: /** @type {Record<string, string | boolean | undefined>} */ ({}),
  unfolded: /** @type {Record<string, boolean>} */ ({}),
});

/** @type {(label: Child, onclick: () => unknown, props?: Props) => Tree} */
export const button = (label, onclick, props) =>
  h("button", { type: "button", onclick: () => void onclick(), ...props }, label);

/** @type {(path: string) => Tree} */
export const icon = (path) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: path }));

/** @type {(path: string, label: string, onclick: () => unknown, props?: Props) => Tree} */
export const iconButton = (path, label, onclick, props) =>
  button(icon(path), onclick, { class: "plain", "aria-label": label, title: label, ...props });

/** @type {(label: string, onclick: () => unknown, props?: Props) => Tree} */
export const cross = (label, onclick, props) => iconButton("m7 7 10 10M17 7 7 17", label, onclick, props);

/** @type {(...text: Child[]) => Tree} */
export const hint = (...text) => h("p.hint", {}, text);

/** @type {(label: string, ...control: Child[]) => Tree} */
export const labelled = (label, ...control) => h("label.row", {}, h("span", {}, label), control);

/** @type {(colour: string) => Tree} */
export const swatch = (colour) => h("i.swatch", { style: `background: ${colour}` });

/** @type {(tag: string, cells: Child[]) => Tree} */
export const tableRow = (tag, cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => h(tag, {}, cell)),
  );

/**
 * The props of a control that shows `saved`, but shows the user's own value until `commit` has finished with it.
 * @template {string | boolean} T
 * @param {string} id
 * @param {T} saved
 * @param {(value: T) => unknown} commit
 */
export function bound(id, saved, commit) {
  const property = typeof saved === "boolean" ? "checked" : "value";
  /** @param {string | boolean} [value] */
  const draft = (value) => {
    controls.drafts = { ...controls.drafts, [id]: value };
  };
  return {
    id,
    [property]: controls.drafts[id] ?? saved,
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => draft(target[property]),
    async onchange(/** @type {{ target: HTMLInputElement }} */ { target }) {
      const value = /** @type {T} */ (target[property]);
      try {
        if (target.reportValidity()) await commit(value);
      } finally {
        if (controls.drafts[id] === value) draft(undefined);
      }
    },
  };
}

/**
 * The props of a control that edits one field of a slice, as it is typed or dragged.
 * @template {object} T
 * @param {T} part
 * @param {keyof T} field
 */
export function linked(part, field) {
  const kind = typeof part[field];
  const property = kind === "boolean" ? "checked" : "value";
  return {
    [property]: part[field],
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      void Reflect.set(part, field, kind === "number" ? target.valueAsNumber : target[property]),
  };
}

/** @type {(options: (readonly [string | number, string])[], props: Props) => Tree} */
export const select = (options, props) =>
  h(
    "select",
    props,
    options.map(([value, label]) => h("option", { value }, label)),
  );

/** @type {(min: number, max: number, step: number, props: Props) => Tree} */
export const slider = (min, max, step, props) => h("input", { type: "range", min, max, step, ...props });

/** @type {(label: string, props: Props) => Tree} */
export const checkbox = (label, props) => h("label.check", {}, h("input", { type: "checkbox", ...props }), label);

/** @type {(id: string, title: string, ...children: Child[]) => Tree} */
export const section = (id, title, ...children) => h("section", { id, key: id }, h("h3", {}, title), children);

export const isUnfolded = (/** @type {string} */ id) => Boolean(controls.unfolded[id]);

/** @type {(id: string, title: string, ...children: Child[]) => Tree} */
export function folded(id, title, ...children) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    controls.unfolded = { ...controls.unfolded, [id]: !isUnfolded(id) };
  };
  return h("details", { id, key: id, open: isUnfolded(id) }, h("summary", { onclick }, title), children);
}

/**
 * A modal dialog, which is open while it has `content`.
 * @type {(props: Props, close: () => void, content: Child) => Tree}
 */
export function dialog(props, close, content) {
  const after = (/** @type {HTMLDialogElement} */ element) => {
    if (element.open !== Boolean(content)) content ? element.showModal() : element.close();
  };
  // The close event comes late, when the dialog may be open again.
  const onclose = (/** @type {{ target: HTMLDialogElement }} */ { target }) => void (target.open || close());
  return h("dialog", { ...props, after, onclose, oncancel: () => void close() }, content);
}

/** @type {(title: string, close: () => void) => Tree} */
export const dialogHeading = (title, close) => h("div.row", {}, h("h2", {}, title), cross(t("Close"), close));
