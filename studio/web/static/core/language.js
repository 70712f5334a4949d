// Translation. A message's id is its English text, with places {0} and {1} for values.

import { preferences } from "./preferences.js";
import { slice } from "./store.js";

const language = slice("language", { texts: /** @type {Map<string, string>} */ (new Map()) });

/** @type {(id: string, ...values: (string | number)[]) => string} */
export const t = (id, ...values) =>
  (language.texts.get(id) ?? id).replace(/\{(\d)\}/g, (place, index) => String(values[index] ?? place));

/** @type {(message: Api["Message"]) => string} */
export const say = ({ id, values }) => t(id, ...values.map((each) => (typeof each === "string" ? each : say(each))));

/** @type {(code: import("./preferences.js").Language, texts: Record<string, string>) => void} */
export function speak(code, texts) {
  language.texts = new Map(Object.entries(texts));
  preferences.language = code;
  document.documentElement.lang = code;
}
