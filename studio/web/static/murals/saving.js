// Requests about the open project, and the queue that saves its commands in order.

import { address, Refusal, randomId, request } from "../core/api.js";
import { t } from "../core/language.js";
import { notify, working } from "../core/messages.js";
import { slice } from "../core/store.js";
import { mural, project, receive } from "./state.js";

const RETRY_MS = 1000;
const BASE = "/projects/{project}";

export const saving = slice("murals.saving", {
  unsaved: 0,
  /** Whether a change is being sent again. */
  stalled: false,
  /** Counts the commands that may change the fill. */
  edits: 0,
});

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Resolves once every change so far is saved or refused. */
export const settled = () => queue;

/**
 * A request to a route of the open project.
 * @template {Method} M
 * @template {Below<typeof BASE>} Rest
 * @param {M} method
 * @param {Rest} rest
 * @param {Sent<M, `${typeof BASE}${Rest}`>} [sent]
 * @returns {Promise<Answer<M, `${typeof BASE}${Rest}`>>}
 */
export const projectRequest = (method, rest, sent) =>
  request(method, /** @type {`${typeof BASE}${Rest}` & Route} */ (BASE + rest), {
    ...sent,
    ids: { project: project().id, ...sent?.ids },
  });

/** @type {(rest: Below<typeof BASE>, sent?: Parameters<typeof address>[1]) => string} */
export const projectAddress = (rest, sent) =>
  address(`${BASE}${rest}`, { ...sent, ids: { project: project().id, ...sent?.ids } });

/** Take in what another tab, or a restart, has changed. */
export const refresh = async () => receive(await projectRequest("get", ""));

export const cancel = (ids = { project: project().id }) => projectRequest("post", "/cancellation", { ids });

/** Wait for long work on the project, which has progress and can be cancelled. @type {<T>(label: string, work: Promise<T>) => Promise<T>} */
export function cancellable(label, work) {
  const ids = { project: project().id }; // another may be opened meanwhile
  return working(label, work, {
    progress: () => projectRequest("get", "/progress", { ids }),
    cancel: () => cancel(ids),
  });
}

/**
 * Run `send` after all earlier changes, and again until the server has it.
 * @param {(ids: { project: string }) => Promise<Api["ProjectState"]>} send
 * @param {{ quiet?: boolean }} [options] `quiet` if it starts no live fill
 */
export async function save(send, { quiet = false } = {}) {
  const ids = { project: project().id };
  saving.unsaved += 1;
  const saved = queue
    .then(async () => {
      receive(await persistently(() => send(ids)));
      if (!quiet) saving.edits += 1;
    })
    .finally(() => {
      saving.unsaved -= 1;
    });
  queue = saved.catch(() => {});
  await saved;
}

/** @type {<T>(send: () => Promise<T>) => Promise<T>} */
async function persistently(send) {
  try {
    for (;;) {
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof Refusal && error.transient)) throw error;
        saving.stalled = true;
        notify(t("Not saved yet: {0}", error.message));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  } finally {
    if (saving.stalled) notify("");
    saving.stalled = false;
  }
}

/**
 * Send a command; the server holds all the rules.
 * @param {Command | ((latest: Api["ProjectState"]) => Command)} made a function gets what another tab may have changed
 * @param {{ quiet?: boolean }} [options]
 */
export function command(made, options) {
  const id = randomId();
  return save(async (ids) => {
    const sent = typeof made === "function" ? made(await projectRequest("get", "", { ids })) : made;
    const json = /** @type {Api["SentCommand"]} */ ({ id, command: sent }); // the server has defaults for the rest
    return projectRequest("post", "/commands", { ids, json });
  }, options);
}

addEventListener("focus", () => mural.project && refresh().catch(() => {}));
addEventListener("beforeunload", (event) => saving.unsaved && event.preventDefault());
