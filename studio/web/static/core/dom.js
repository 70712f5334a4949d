// Views are trees made by `h`, and `render` brings the page in line with them. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";
const LIVE = ["value", "checked", "open"]; // the user can change these, so they are compared with the element's own

/** @type {WeakMap<Node, Tree>} */
const drawn = new WeakMap();

/**
 * `props` are attributes and `on…` handlers. `key` tells apart elements that must not be reused for each other, and
 * `after` is called with the element each time that it is drawn. A child that is false or null keeps its place.
 * @param {string} tag with any classes, as in "p.hint"
 * @param {Props} [props]
 * @param {...Child} children
 * @returns {Tree}
 */
export function h(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const className = [...classes, props.class].filter(Boolean).join(" ") || null;
  return { tag: name, props: { ...props, class: className }, children: children.flatMap(flattened) };
}

/** @type {(child: Child) => Tree["children"]} */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  if (child === false || child === null || child === undefined) return [""];
  return [typeof child === "number" ? String(child) : child];
}

/** @type {(parent: Element, children: Tree["children"]) => void} */
export function render(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = nodeFor(child, old, parent);
    if (node !== old) old ? old.replaceWith(node) : parent.append(node);
    if (typeof child !== "string" && !(child instanceof Node)) update(/** @type {Element} */ (node), child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @type {(child: Tree["children"][number], old: Node | undefined, parent: Element) => Node} */
function nodeFor(child, old, parent) {
  if (child instanceof Node) return child;
  if (typeof child === "string") return old instanceof Text && old.data === child ? old : new Text(child);
  const before = old && drawn.get(old);
  if (old && before?.tag === child.tag && before.props.key === child.props.key) return old;
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** @type {(element: Element, tree: Tree) => void} */
function update(element, tree) {
  const [before, { after, key, ...props }] = [drawn.get(element)?.props ?? {}, tree.props];
  drawn.set(element, tree);
  for (const name of Object.keys({ ...before, ...props })) {
    if (props[name] !== before[name] && ![...LIVE, "after", "key"].includes(name)) set(element, name, props[name]);
  }
  render(element, tree.children);
  for (const name of LIVE.filter((each) => each in props)) {
    if (String(Reflect.get(element, name)) !== String(props[name])) Reflect.set(element, name, props[name]);
  }
  if (typeof after === "function") after(element);
}

/** @type {(element: Element, name: string, value: unknown) => void} */
function set(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (value === null || value === undefined) element.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, String(value));
}

/**
 * An element that is not part of any view.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export function element(tag, properties) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  return made;
}
