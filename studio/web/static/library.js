// Opening projects and examples.

import { request } from "./api.js";
import { $, button, element } from "./dom.js";
import { t } from "./language.js";
import { ask, notify } from "./messages.js";
import { begin, on, projectPath, session, settled, working } from "./session.js";
import { visibleRect } from "./viewer.js";

export async function open(...route) {
  $("#library").close();
  notify("");
  await settled();
  begin(await working(t("Opening"), request(...route), false));
}

const openProject = (id) => open("GET", `/projects/${id}`);
const openExample = (name) => open("POST", "/examples", { query: { name } });

async function remove({ id, name }) {
  if (!(await ask(t("Delete the project of {0}, with all its marks? Your own file is not touched.", name), { yes: t("Delete") }))) return;
  await request("DELETE", `/projects/${id}`);
  await (id === session.state?.id ? openExample(session.catalogue.examples[0]) : browse());
}

async function browse() {
  const { projects, examples } = await request("GET", "/library");
  const when = (seconds) => new Date(1000 * seconds).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  $("#projects").replaceChildren(
    ...projects.map((project) =>
      element("li", {},
        button(project.name, () => openProject(project.id), { className: "link" }),
        element("time", {}, when(project.modified)),
        button("×", () => remove(project), { ariaLabel: t("Delete") }),
      ),
    ),
  );
  $("#examples").replaceChildren(
    ...examples.map((name) => element("li", {}, button(name, () => openExample(name), { className: "link" }))),
  );
  $("#library").showModal();
}

/** The project that this browser had open, or else the latest, or else an example. */
export function openFirst() {
  const { projects, examples } = session.catalogue;
  const last = projects.find(({ id }) => id === localStorage.intonacoProject) ?? projects[0];
  return last ? openProject(last.id) : openExample(examples[0]);
}

export function setUpLibrary() {
  $("#open").onclick = browse;
  $("#simulate").onclick = () => open("POST", projectPath("/simulation"), { json: visibleRect() });
  on("opened", ({ name, width, height, bits }) => {
    $("#name").textContent = name;
    $("#facts").textContent = t("{0} × {1}, {2} bit", width, height, bits);
  });
}
