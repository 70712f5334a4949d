// Choosing the ruin: built from a plan, or uploaded.

import { request } from "../core/api.js";
import { bound, button, labelled, section, select, slider } from "../core/controls.js";
import { h } from "../core/dom.js";
import { onDrop, pick } from "../core/files.js";
import { t } from "../core/language.js";
import { preferences } from "../core/preferences.js";
import { slice, watch } from "../core/store.js";
import { study, temples } from "./study.js";

export const builder = slice("temples.builder", {
  /** The last that was built, which stays in the controls while a photograph is studied. */
  temple: /** @type {Api["TempleToBuild"]} */ ({ seed: 1, plan: "peripteral", degree: 2, bearing: 24 }),
  failed: false,
});

watch(
  () => temples.wanted?.subject,
  (subject) => subject && !(subject instanceof File) && Object.assign(builder, { temple: subject }),
);

/** @param {Partial<Api["TempleToBuild"]>} changes */
const build = (changes) => study({ subject: { ...builder.temple, ...changes }, strokes: [] });

/** @param {File} subject */
const upload = (subject) => study({ subject, strokes: [] });

/** Whatever the tab still lacks. */
export async function start() {
  builder.failed = false;
  try {
    temples.choices ??= await request("get", "/temples");
    if (!temples.wanted) await build({});
  } catch (error) {
    builder.failed = true;
    throw error;
  }
}

watch(
  () => preferences.tab === "temples",
  (isShown) => isShown && start(),
);
onDrop("temples", upload);

export const uploadButton = () => button(t("Open a ruin…"), () => pick(upload), { id: "upload-ruin" });

/** @param {Api["TempleChoices"]} choices */
export function builderSection({ plans }) {
  const { seed, plan, degree, bearing } = builder.temple;
  return section(
    "builder",
    t("Build a ruin"),
    labelled(
      t("Plan"),
      select(
        plans.map((each) => [each, t(each)]),
        bound("plan", plan, (chosen) => build({ plan: chosen })),
      ),
    ),
    labelled(
      t("Degree of ruin"),
      select(
        [0, 1, 2, 3].map((each) => [each, String(each)]),
        bound("degree", String(degree), (chosen) => build({ degree: Number(chosen) })),
      ),
    ),
    labelled(
      t("View"),
      slider(
        0,
        359,
        1,
        bound("bearing", String(bearing), (chosen) => build({ bearing: Number(chosen) })),
      ),
    ),
    h(
      "div.buttons",
      {},
      button(t("Another temple"), () => build({ seed: seed + 1 }), { id: "another" }),
    ),
  );
}
