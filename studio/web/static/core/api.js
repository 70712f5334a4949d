// Requests to the server, typed by its own description of its routes.

import { say, t } from "./language.js";
import { slice } from "./store.js";

export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

localStorage.intonacoVisitor ??= randomId();
const ROOT = new URL(`../../visitors/${localStorage.intonacoVisitor}`, import.meta.url);

/** The catalogue is loaded before anything is drawn. */
export const studio = slice("studio", { catalogue: /** @type {Api["Catalogue"]} */ ({}) });

/** Something that could not be done, in words for the user. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{ reason?: Api["Problem"]["reason"], transient?: boolean }} [details] `transient` if trying again may help
   */
  constructor(message, { reason = null, transient = false } = {}) {
    super(message);
    this.reason = reason;
    this.transient = transient;
  }
}

/** @type {(error: unknown, reason: Api["Problem"]["reason"]) => error is Refusal} */
export const isRefusal = (error, reason) => error instanceof Refusal && error.reason === reason;

/** @type {(route: Route, sent?: { ids?: Record<string, string>, query?: unknown }) => string} */
export function address(route, { ids = {}, query } = {}) {
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== null && value !== undefined);
  return `${ROOT}${route.replace(/\{(\w+)\}/g, (_, name) => ids[name])}?${new URLSearchParams(given)}`;
}

/**
 * The server's response, or else a `Refusal`.
 * @template {Method} M
 * @template {Route} R
 * @param {M} method
 * @param {R} route
 * @param {Sent<M, R>} [sent]
 */
export async function send(method, route, { ids, query, json, file } = {}) {
  const largest = studio.catalogue.limits?.uploadBytes;
  // A browser reports no reason when the server refuses a file half sent.
  if (file && file.size > largest) throw new Refusal(t("That is larger than the limit of {0} MB.", largest / 1e6));
  const response = await fetch(address(route, { ids, query: file ? { ...query, name: file.name } : query }), {
    method: method.toUpperCase(),
    body: file ?? (json && JSON.stringify(json)),
    headers: json ? { "Content-Type": "application/json" } : {},
  }).catch(() => {
    throw new Refusal(t("The studio is not answering. Is it still running?"), { transient: true });
  });
  if (response.ok) return response;
  /** @type {Partial<Api["Problem"]>} */
  const { message, reason } = await response.json().catch(() => ({}));
  const text = message?.id ? say(message) : t("The studio failed; its terminal says why.");
  throw new Refusal(text, { reason, transient: response.status > 500 });
}

/** @type {<M extends Method, R extends Route>(method: M, route: R, sent?: Sent<M, R>) => Promise<Answer<M, R>>} */
export const request = async (method, route, sent) => (await send(method, route, sent)).json();

export async function loadCatalogue() {
  studio.catalogue = await request("get", "/library");
}
