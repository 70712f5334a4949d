// The study of a ruin. The page keeps its recipe, so a server that has forgotten it can make it again.

import { address, isRefusal, request, send } from "../core/api.js";
import { saveResponse } from "../core/files.js";
import { t } from "../core/language.js";
import { ask, notify, working } from "../core/messages.js";
import { slice } from "../core/store.js";

/**
 * @typedef {{ crop: Rect } | { kept: Api["Brush"] }} Stroke one of the architect's crops or strokes
 * @typedef {{ subject: Api["TempleToBuild"] | File, strokes: Stroke[], shuffle?: string }} Recipe a `shuffle` makes it blind
 */
export const temples = slice("temples", {
  choices: /** @type {Api["TempleChoices"] | null} */ (null),
  /** What the controls show. The study follows it. */
  wanted: /** @type {Recipe | null} */ (null),
  shown: /** @type {{ recipe: Recipe, study: Api["StudyState"] } | null} */ (null),
  /** Of a blind review that is not saved, by panel and criterion. */
  opinions: /** @type {Record<string, string>} */ ({}),
});

/** @type {Promise<void> | null} */
let making = null;

/** @type {(recipe: Recipe) => Api["Framing"]} */
export const framingOf = ({ strokes }) => ({
  crop: strokes.findLast((each) => "crop" in each)?.crop,
  kept: strokes.filter((each) => "kept" in each).map(({ kept }) => kept),
});

/** @type {(study: string, recipe: Recipe) => Promise<Api["StudyState"]>} */
const reframed = (study, recipe) =>
  request("post", "/temples/studies/{study}", {
    ids: { study },
    query: { shuffle: recipe.shuffle },
    json: framingOf(recipe),
  });

/** @param {Recipe} recipe */
async function made(recipe) {
  const [{ subject, strokes, shuffle }, { shown }] = [recipe, temples];
  try {
    if (shown?.recipe.subject === subject) return await reframed(shown.study.id, recipe);
  } catch (error) {
    if (!isRefusal(error, "gone")) throw error;
  }
  const study = await (subject instanceof File
    ? request("post", "/temples/uploaded", { file: subject })
    : request("post", "/temples/built", { json: subject }));
  return strokes.length || shuffle ? reframed(study.id, recipe) : study;
}

/** One request at a time, for the latest wish only, so that none pushes the shown study out of the server. */
async function catchUp() {
  while (temples.wanted && temples.wanted !== temples.shown?.recipe) {
    const recipe = temples.wanted;
    try {
      const study = await made(recipe);
      if (recipe.shuffle !== temples.shown?.recipe.shuffle) temples.opinions = {};
      temples.shown = { recipe, study };
    } catch (error) {
      if (temples.wanted !== recipe) continue;
      temples.wanted = temples.shown?.recipe ?? null;
      throw error;
    }
  }
}

/** Resolves once the study of `recipe`, or of a later one, is shown. @param {Recipe} recipe */
export async function study(recipe) {
  const losesOpinions = Object.keys(temples.opinions).length && recipe.shuffle !== temples.wanted?.shuffle;
  if (losesOpinions && !(await ask(t("Discard the marks that you have not saved?"), { yes: t("Discard") }))) return;
  notify("");
  temples.wanted = recipe;
  making ??= working(
    t("Reconstructing"),
    catchUp().finally(() => {
      making = null;
    }),
  );
  await making;
}

/** Study the same ruin with some changes. @param {Partial<Recipe>} changes */
export const restudy = async (changes) => temples.wanted && study({ ...temples.wanted, ...changes });

/** For a study that the server no longer has. */
const revive = () => making ?? restudy({});

/**
 * Run `use` with the ids of the shown study, which is first made again if it must be.
 * @type {<T>(use: (ids: { study: string }) => Promise<T>) => Promise<T>}
 */
export async function withStudy(use) {
  const ids = () => ({ study: temples.shown?.study.id ?? "" });
  await making;
  try {
    return await use(ids());
  } catch (error) {
    if (!isRefusal(error, "gone")) throw error;
    await revive();
    return use(ids());
  }
}

/** @type {(route: "/temples/studies/{study}/sheet" | "/temples/studies/{study}/picture", panel?: string) => Promise<void>} */
export const download = async (route, panel) =>
  saveResponse(
    await working(
      t("Exporting"),
      withStudy((ids) => send("get", route, { ids, query: { panel } })),
    ),
  );

/** @param {Response} response */
async function answered(response) {
  if (
    response.status === 400 &&
    (await response.json()).reason === "gone" &&
    response.url.includes(`/${temples.shown?.study.id}/`)
  )
    await revive();
}

/** @type {(picture: Api["StudyState"], view: string, query: { panel?: string, other?: string }, opacity?: number) => TileSource} */
export function studyTiles(picture, view, query, opacity) {
  const url = address("/temples/studies/{study}/tiles/{view}", { ids: { study: picture.id, view }, query });
  return { url, picture, opacity, answered };
}

// Nothing of a study is stored, so leaving the page would lose these.
addEventListener("beforeunload", (event) => {
  if (Object.keys(temples.opinions).length || temples.wanted?.strokes.length) event.preventDefault();
});
