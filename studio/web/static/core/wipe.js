// The handle that wipes between two pictures.

import { h } from "./dom.js";
import { t } from "./language.js";

/**
 * `state.wipe` is its place, in percent of its parent's width.
 * @param {{ wipe: number }} state
 */
export function wipeHandle(state) {
  const place = (/** @type {number} */ percent) => {
    state.wipe = Math.min(Math.max(percent, 0), 100);
  };
  /** @typedef {PointerEvent & { target: HTMLElement & { parentElement: HTMLElement } }} OnHandle */
  return h("div.wipe", {
    role: "slider",
    tabindex: 0,
    "aria-label": t("Wipe"),
    "aria-valuenow": Math.round(state.wipe),
    onpointerdown: (/** @type {OnHandle} */ { target, pointerId }) => target.setPointerCapture(pointerId),
    onpointermove(/** @type {OnHandle} */ { target, pointerId, clientX }) {
      const { left, width } = target.parentElement.getBoundingClientRect();
      if (target.hasPointerCapture(pointerId)) place((100 * (clientX - left)) / width);
    },
    onkeydown: (/** @type {KeyboardEvent} */ { key }) =>
      place(state.wipe + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0)),
  });
}
