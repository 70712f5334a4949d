// Requests to the server.

import { randomId } from "./dom.js";
import { t, translateMessage } from "./language.js";

localStorage.intonacoVisitor ??= randomId();
const ROOT = new URL(`../visitors/${localStorage.intonacoVisitor}`, import.meta.url);

export const address = (path, query = {}) => `${ROOT}${path}?${new URLSearchParams(query)}`;

/** Throws an Error with the server's sentence, and `transient` if trying again may help. */
export async function request(method, path, { query, json, file } = {}) {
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
