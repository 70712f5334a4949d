// One tab's tools. Adding a tool gives it its button, its key, its options and its gesture.

import { action, actionButton, onKey } from "./actions.js";
import { hint } from "./controls.js";
import { h } from "./dom.js";
import { slice } from "./store.js";

export class Toolbox {
  /** @type {Map<string, Tool & Action>} */
  tools = new Map();

  /**
   * @param {string} tab
   * @param {string} first the name of the tool that is chosen at the start
   * @param {(tool: Tool) => void} [onChoice]
   */
  constructor(tab, first, onChoice) {
    this.tab = tab;
    this.onChoice = onChoice;
    this.state = slice(`${tab}.tools`, { chosen: first });
    onKey(tab, "escape", () => this.chosen.drop?.());
  }

  /** @param {Tool} tool */
  add(tool) {
    const made = Object.assign(tool, { run: () => this.choose(tool.name) });
    action(this.tab, made);
    this.tools.set(tool.name, made);
  }

  get chosen() {
    return /** @type {Tool} */ (this.tools.get(this.state.chosen));
  }

  /** @param {string} name */
  choose(name) {
    this.chosen.drop?.();
    this.state.chosen = name;
    this.onChoice?.(this.chosen);
  }

  /** @param {string} place */
  buttons(place) {
    return [...this.tools.values()]
      .filter((tool) => tool.place === place)
      .map((tool) => actionButton(tool, { id: null, "data-tool": tool.name, "aria-pressed": tool === this.chosen }));
  }

  /** The chosen tool's hint and controls, if it stands in `place`. @param {string} place */
  options(place) {
    const tool = this.chosen;
    if (tool.place !== place || !(tool.hint || tool.options)) return null;
    return h("div.options.stack", { key: tool.name }, tool.hint && hint(tool.hint()), tool.options?.());
  }
}

/** @type {Omit<Tool, "label" | "place">} */
export const PAN = {
  name: "pan",
  shortcut: "h",
  gesture: "pan",
  icon: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
};
