// Requests to the server.

import { randomId } from "./dom.js";
import { t, translateMessage } from "./language.js";

localStorage.intonacoVisitor ??= randomId();
const ROOT = new URL(`../visitors/${localStorage.intonacoVisitor}`, import.meta.url);

let largestFile = Infinity; // a browser reports no reason when the server refuses a file half sent
export const limitFiles = (bytes) => (largestFile = bytes);

export const address = (path, query = {}) => `${ROOT}${path}?${new URLSearchParams(query)}`;

/** Throws an Error with the server's sentence, and `transient` if trying again may help. */
export async function request(method, path, { query, json, file } = {}) {
  if (file?.size > largestFile) throw new Error(t("That is larger than the limit of {0} MB.", largestFile / 1e6));
  const response = await fetch(address(path, file ? { ...query, name: file.name } : query), {
    method,
    body: file ?? (json && JSON.stringify(json)),
    headers: json ? { "Content-Type": "application/json" } : {},
  }).catch(() => {
    throw Object.assign(new Error(t("The studio is not answering. Is it still running?")), { transient: true });
  });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => ({ detail: t("The studio failed; its terminal says why.") }));
  throw Object.assign(new Error(translateMessage(body.detail)), body, { transient: response.status > 500 });
}
