// What this browser remembers between visits.

import { slice, watch } from "./store.js";

/** @typedef {"en" | "es" | "zh"} Language */
export const LANGUAGES = { en: "English", es: "Español", zh: "中文" };

const offered = navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => code in LANGUAGES);

export const preferences = slice("preferences", {
  language: /** @type {Language} */ (localStorage.intonacoLanguage ?? offered ?? "en"),
  theme: String(localStorage.intonacoTheme ?? (document.body.classList.contains("dark") ? "dark" : "light")),
  tab: String(sessionStorage.intonacoTab ?? "murals"),
  project: String(localStorage.intonacoProject ?? ""),
  rater: String(localStorage.intonacoRater ?? ""),
});

/**
 * Only a change is stored, so that the language and the theme follow the system's until the user chooses.
 * @type {(field: keyof typeof preferences, storage: Storage, key: string) => void}
 */
function remember(field, storage, key) {
  const first = preferences[field];
  watch(
    () => preferences[field],
    (value) => (value !== first || key in storage) && storage.setItem(key, value),
  );
}

remember("language", localStorage, "intonacoLanguage");
remember("theme", localStorage, "intonacoTheme");
remember("tab", sessionStorage, "intonacoTab");
remember("project", localStorage, "intonacoProject");
remember("rater", localStorage, "intonacoRater");
