// Opening, renaming and deleting projects, and resetting examples.

import { loadCatalogue, request, send, studio } from "../core/api.js";
import { button, cross, dialog, dialogHeading, hint, iconButton } from "../core/controls.js";
import { h } from "../core/dom.js";
import { onDrop, pick } from "../core/files.js";
import { t } from "../core/language.js";
import { ask, askFor, notify, working } from "../core/messages.js";
import { preferences } from "../core/preferences.js";
import { slice, watch } from "../core/store.js";
import { refresh, settled } from "./saving.js";
import { begin, example, mural } from "./state.js";

const PENCIL = "m5 19 1-4L16 5l3 3L9 18zM14 7l3 3";
const RESET = "M5 5v5h5M5.5 10a7 7 0 1 1 .5 5.5";

const library = slice("murals.library", {
  shown: false,
  /** Addresses, by the project's id. */
  thumbnails: /** @type {Record<string, string>} */ ({}),
});

let asked = 0;

const close = () => void Object.assign(library, { shown: false });

/** @param {() => Promise<Api["ProjectState"]>} opening */
export async function open(opening) {
  const turn = ++asked;
  close();
  notify("");
  await settled();
  const opened = await working(t("Opening"), opening());
  if (turn !== asked) return;
  begin(opened);
  if (!opened.wasRestored) mural.step = "mark";
}

const openFile = (/** @type {File} */ file) => open(() => request("post", "/projects", { file }));
const openProject = (/** @type {string} */ project) =>
  open(() => request("get", "/projects/{project}", { ids: { project } }));
const openExample = (/** @type {string} */ name) => open(() => request("post", "/examples", { query: { name } }));

/** The project that this browser had open, or else the latest, or else an example. */
function openFirst() {
  const { projects, examples } = studio.catalogue;
  const last = projects.find(({ id }) => id === preferences.project) ?? projects[0];
  return last ? openProject(last.id) : openExample(examples[0].name);
}

/** @param {{ id: string, name: string }} renamed */
async function rename({ id, name }) {
  const title = await askFor(t("Name of the project"), t("Rename"), { maxlength: 80 }, name);
  if (!title) return;
  await request("put", "/projects/{project}/title", { ids: { project: id }, json: { title } });
  await Promise.all([loadCatalogue(), mural.project && refresh()]);
}

/** @param {Api["ListedProject"]} listed */
async function remove({ id, name }) {
  if (
    !(await ask(t("Delete the project of {0}, with all its marks? Your own file is not touched.", name), {
      yes: t("Delete"),
    }))
  )
    return;
  await settled();
  await request("delete", "/projects/{project}", { ids: { project: id } });
  await (id === mural.project?.id ? openExample(studio.catalogue.examples[0].name) : loadCatalogue());
}

/** @param {Api["ListedExample"]} listed */
async function reset({ name, project }) {
  if (!(await ask(t("Reset the example “{0}”? Your changes to it are lost.", name), { yes: t("Reset") }))) return;
  await settled();
  await request("delete", "/projects/{project}", { ids: { project } });
  await openExample(name);
}

/** One at a time, since the first of a large wall is slow. */
async function loadThumbnails() {
  const { projects, examples } = studio.catalogue;
  const wanted = new Map([
    ...projects.map(
      ({ id }) =>
        /** @type {const} */ ([id, () => send("get", "/projects/{project}/thumbnail", { ids: { project: id } })]),
    ),
    ...examples.map(
      ({ name, project }) =>
        /** @type {const} */ ([project, () => send("get", "/examples/thumbnail", { query: { name } })]),
    ),
  ]);
  for (const [id, fetchOne] of wanted) {
    if (!library.shown || library.thumbnails[id]) continue;
    const picture = await fetchOne().then(
      (response) => response.blob(),
      () => null,
    ); // opening it will say why
    if (picture) library.thumbnails = { ...library.thumbnails, [id]: URL.createObjectURL(picture) };
  }
}

async function browse() {
  await loadCatalogue();
  library.shown = true;
  await loadThumbnails();
}

/** @type {(id: string, name: string, onclick: () => unknown, ...below: Child[]) => Tree} */
function card(id, name, onclick, ...below) {
  const src = library.thumbnails[id];
  return h(
    "li.card",
    { key: id },
    button([h("div.thumbnail", {}, src && h("img", { src, alt: "" })), h("b", {}, name)], onclick),
    h("div.row", {}, below),
  );
}

/** @param {number} seconds */
const when = (seconds) =>
  new Date(1000 * seconds).toLocaleString(preferences.language, { dateStyle: "short", timeStyle: "short" });
const renameButton = (/** @type {{ id: string, name: string }} */ named) =>
  iconButton(PENCIL, t("Rename"), () => rename(named));
const resetButton = (/** @type {Api["ListedExample"]} */ listed) =>
  iconButton(RESET, t("Reset the example"), () => reset(listed));

function libraryContent() {
  const { projects, examples } = studio.catalogue;
  const own = projects.filter(({ id }) => !examples.some(({ project }) => project === id));
  const exampleCard = (/** @type {Api["ListedExample"]} */ listed) => {
    const begun = projects.find(({ id }) => id === listed.project);
    return card(
      listed.project,
      begun?.name ?? listed.name,
      () => openExample(listed.name),
      begun && [h("time", {}, when(begun.modified)), resetButton(listed)],
    );
  };
  return [
    dialogHeading(t("Open a wall"), close),
    button(t("Choose a photograph or a project…"), () => pick(openFile), { class: "primary", "data-upload": "wall" }),
    hint(t("JPEG, PNG, WebP, TIFF, JPEG 2000, BMP or .intonaco. You can also drop one on the page.")),
    own.length > 0 && h("h3", {}, t("Recent projects")),
    h(
      "ul.cards",
      { id: "projects" },
      own.map((each) =>
        card(
          each.id,
          each.name,
          () => openProject(each.id),
          h("time", {}, when(each.modified)),
          renameButton(each),
          cross(t("Delete"), () => remove(each)),
        ),
      ),
    ),
    h("h3", {}, t("Examples")),
    h("ul.cards", { id: "examples" }, examples.map(exampleCard)),
  ];
}

export const libraryDialog = () =>
  dialog({ id: "library", "aria-label": t("Open a wall") }, close, library.shown && libraryContent());
export const openButton = () => button(t("Open…"), browse, { id: "open" });

/** The open project's name, with what can be done to it. @param {Api["ProjectState"]} opened */
export function nameView(opened) {
  const listed = example();
  return [
    h("b", { id: "name", title: opened.name }, opened.name),
    renameButton(opened),
    listed && [h("span.badge", {}, t("Example")), resetButton(listed)],
  ];
}

onDrop("murals", openFile);
watch(
  () => preferences.tab === "murals",
  (isShown) => isShown && !mural.project && openFirst(),
);
