// The open project as the server last described it, and how the user is looking at it.

import { studio } from "../core/api.js";
import { preferences } from "../core/preferences.js";
import { slice, watch } from "../core/store.js";

/** @typedef {Api["ProjectState"]} Project */
/** @typedef {"marks" | "restored" | "wipe" | "side"} View */

export const mural = slice("murals", {
  project: /** @type {Project | null} */ (null),
  /** Counts the projects that have been opened, since a reset example keeps its id. */
  opening: 0,
  step: "mark",
  /** The brush's width, as a power of two. */
  size: 4,
  /** Whether each stroke is restored on release. */
  live: false,
  marksOpacity: 0.6,
  outlines: false,
  wipe: 50,
});

/** @type {(() => void)[]} */
const resets = [];

/**
 * A slice that starts afresh with each project.
 * @template {object} T
 * @param {string} name
 * @param {T} initial
 */
export function projectSlice(name, initial) {
  const part = slice(`murals.${name}`, initial);
  resets.push(() => Object.assign(part, initial));
  return part;
}

export const looking = projectSlice("looking", {
  view: /** @type {View} */ ("marks"),
  overlay: /** @type {"added" | "uncertainty" | null} */ (null),
  underlayOpacity: 0,
  /** The alternative that stands beside the restoration, in the original's place. */
  compared: /** @type {string | null} */ (null),
});

export const marking = projectSlice("marking", { classId: "", locking: false });

/** For code that runs only once a project is open. */
export const project = () => /** @type {Project} */ (mural.project);

/** @param {Project} opened */
export function begin(opened) {
  for (const reset of resets) reset();
  mural.project = opened;
  mural.opening += 1;
  preferences.project = opened.id;
}

/** For work that may outlast its project: a test of whether the present one is still open. */
export function whileOpen() {
  const { opening } = mural;
  return () => opening === mural.opening;
}

/** Answers can overtake each other, or outlast their project. @param {Project} state */
export function receive(state) {
  if (state.id === project().id && state.moment >= project().moment) mural.project = state;
}

/**
 * `watch`, while a project is open. It also reacts to each opening.
 * @template const T
 * @param {(project: Project) => T} select
 * @param {(value: T) => unknown} react
 */
export function watchProject(select, react) {
  watch(
    () => mural.project && [mural.opening, select(mural.project)],
    (seen) => seen && react(/** @type {T} */ (seen[1])),
  );
}

/** The class of damage that is chosen, whether or not the lock is. */
export function chosenClass() {
  const { classes } = project().settings;
  const withId = (/** @type {string} */ wanted) => classes.find(({ id }) => id === wanted);
  return withId(marking.classId) ?? withId(studio.catalogue.firstClass) ?? classes[0];
}

/** The layer that marks go to. */
export const layer = () => (marking.locking ? "locked" : chosenClass().id);
export const layerColour = () => (marking.locking ? "#fff" : chosenClass().colour);
export const radius = () => Math.max(2 ** mural.size / 2, 0.71);
export const shownOverlay = () => (looking.view === "marks" ? null : looking.overlay);
export const example = () => studio.catalogue.examples.find((each) => each.project === mural.project?.id);

/** Leave the marks for a view that has the restoration. @param {View} [view] */
export function showRestoration(view = "restored") {
  if (looking.view === "marks") looking.view = view;
}
