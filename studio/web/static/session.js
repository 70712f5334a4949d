// The open project: its state, and the queue that saves commands in order.

import { request } from "./api.js";
import { $, randomId } from "./dom.js";
import { t } from "./language.js";
import { notify } from "./messages.js";

const RETRY_MS = 1000;
const POLL_MS = 300;

export const session = Object.assign(new EventTarget(), { state: null, catalogue: null });
export const on = (name, listener) => session.addEventListener(name, () => listener(session.state));
export const announce = (name) => session.dispatchEvent(new Event(name));
export const projectPath = (path = "") => `/projects/${session.state.id}${path}`;

let queue = Promise.resolve();
let unsaved = 0;
let jobs = 0;

export function begin(state) {
  session.state = state;
  localStorage.intonacoProject = state.id;
  announce("opened");
  announce("state");
}

/** Answers can overtake each other, or outlast their project. */
export function update(state) {
  if (state.id !== session.state.id || state.moment < session.state.moment) return;
  session.state = state;
  announce("state");
}

/** Run `send` after all earlier changes, and again until the server has it. */
export function save(send) {
  unsaved += 1;
  $("#saved").textContent = t("Saving…");
  const saved = queue.then(() => persistently(send)).then(update);
  queue = saved
    .then(() => t("Saved"), () => (announce("state"), ""))
    .then((status) => {
      unsaved -= 1;
      if (!unsaved) $("#saved").textContent = status;
    });
  return saved;
}

async function persistently(send) {
  for (let failed = false; ; failed = true) {
    try {
      const state = await send();
      if (failed) notify("");
      return state;
    } catch (error) {
      if (!error.transient) throw error;
      $("#saved").textContent = t("Not saved yet: {0}", error.message);
      notify($("#saved").textContent);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

export const settled = () => queue;

const QUIET = ["restore", "propose"];

/** Send a command; the server holds all the rules. `made` may be a function of the latest state, which another tab may have changed. */
export async function command(made) {
  const [path, id] = [projectPath(), randomId()];
  await save(async () => {
    const command = made.kind ? made : made(await request("GET", path));
    return request("POST", `${path}/commands`, { json: { id, command } });
  });
  if (["undo", "redo", "clear"].includes(made.kind)) announce("revised");
  else if (!QUIET.includes(made.kind)) announce("edited");
}

export const configure = (changes) => command({ kind: "configure", ...changes });

/** Wait for long work, with a progress bar once it has taken a moment. */
export async function working(label, work, cancellable = true) {
  const [bar, path] = [$("#busy progress"), cancellable && projectPath("/progress")];
  let finished = false;
  jobs += 1;
  const poll = setInterval(async () => {
    const done = cancellable ? await request("GET", path).catch(() => null) : null;
    if (finished) return;
    done === null ? bar.removeAttribute("value") : (bar.value = done);
    $("#busy span").textContent = label;
    $("#cancel").hidden = !cancellable;
    $("#busy").hidden = false;
  }, POLL_MS);
  try {
    return await work;
  } finally {
    clearInterval(poll);
    finished = true;
    jobs -= 1;
    if (!jobs) $("#busy").hidden = true;
  }
}

addEventListener("focus", () => session.state && request("GET", projectPath()).then(update, () => {}));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
