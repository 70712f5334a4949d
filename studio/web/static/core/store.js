// The one store. Modules keep their state in its slices, and the page is drawn from them.

/** @type {Record<string, object>} */
const store = {};
/** @type {(() => void)[]} */
const watchers = [];
let draw = () => {};
let started = false;
/** @type {Promise<void> | null} */
let pending = null;

/**
 * A named part of the store. Assigning to a field of it redraws the page; values are never changed in place.
 * @template {object} T
 * @param {string} name
 * @param {T} initial
 * @returns {T}
 */
export function slice(name, initial) {
  const values = { ...initial };
  store[name] = values;
  return new Proxy(values, {
    set(target, key, value) {
      if (!Object.is(Reflect.get(target, key), value)) schedule();
      return Reflect.set(target, key, value);
    },
  });
}

/**
 * Call `react` with what `select` gives, at first and whenever that changes.
 * @template const T
 * @param {() => T} select
 * @param {(value: T) => unknown} react
 */
export function watch(select, react) {
  /** @type {unknown} */
  let last = Symbol();
  watchers.push(() => {
    const value = select();
    if (same(value, last)) return;
    last = value;
    react(value);
  });
  schedule();
}

/** @type {(first: unknown, second: unknown) => boolean} */
export function same(first, second) {
  if (Object.is(first, second)) return true;
  if (!isPlain(first) || !isPlain(second)) return false;
  const keys = Object.keys(first);
  return keys.length === Object.keys(second).length && keys.every((key) => same(first[key], second[key]));
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isPlain = (value) => Array.isArray(value) || value?.constructor === Object;

function schedule() {
  if (!started) return;
  pending ??= Promise.resolve().then(() => {
    pending = null;
    draw();
    for (const watcher of watchers) watcher();
  });
}

/** Resolves once the page and the watchers have caught up with the store. */
export async function caughtUp() {
  while (pending) await pending;
}

/** @param {() => void} drawPage */
export function start(drawPage) {
  [draw, started] = [drawPage, true];
  schedule();
}
