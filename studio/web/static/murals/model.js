// The choice of model.

import { loadCatalogue, studio } from "../core/api.js";
import { bound, button, checkbox, hint, linked, section, select } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { compareModels } from "./comparison.js";
import { revise } from "./restoring.js";
import { looking, mural, project } from "./state.js";

/** @param {{ target: HTMLInputElement }} event */
function watchLive({ target }) {
  if (target.checked) looking.view = "restored";
}

export function modelSection() {
  const [{ model }, { models }] = [project().settings, studio.catalogue];
  const names = [...new Set([...Object.keys(models), model])];
  return section(
    "model-section",
    t("Model"),
    h(
      "div.buttons",
      {},
      select(
        names.map((name) => [name, name]),
        {
          "aria-label": t("Model"),
          ...bound("model", model, (chosen) => revise({ kind: "configure", model: chosen })),
        },
      ),
      button(t("Compare…"), compareModels, { id: "compare", title: t("Compare models") }),
    ),
    hint(t(models[model] ?? "")),
    checkbox(t("Restore each stroke on release"), { id: "live", ...linked(mural, "live"), onchange: watchLive }),
  );
}

// A model that was trained since the page opened appears when the window is next in front.
addEventListener("focus", () => loadCatalogue().catch(() => {}));
