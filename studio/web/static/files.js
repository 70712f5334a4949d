// Files in and out.

import { address, request } from "./api.js";
import { assess } from "./assessment.js";
import { $, all, element, randomId } from "./dom.js";
import { language, t } from "./language.js";
import { open } from "./library.js";
import { ask, notify, notifyLost } from "./messages.js";
import { restore } from "./restoring.js";
import { announce, on, projectPath, save, session, settled, working } from "./session.js";
import { layer } from "./tools.js";
import { show, view } from "./viewer.js";

function upload(path, file, query) {
  const target = projectPath(path);
  return working(t("Reading"), save(() => request("POST", target, { file, query })), false);
}

async function importMask(file, options = {}) {
  try {
    await upload("/mask", file, { id: randomId(), layer: layer(), ...options });
  } catch (error) {
    if (!error.inverted) throw error;
    const answer = await ask(`${error.message}`, { invert: t("Invert it"), insist: t("Use it as it is") });
    return answer && importMask(file, { [answer]: true });
  }
  if (!$("#live").checked) show("marks");
  announce("edited");
}

const UPLOADS = {
  wall: (file) => open("POST", "/projects", { file }),
  mask: importMask,
  reference: (file) => upload("/companions/reference", file).then(assess),
  async underlay(file) {
    await upload("/companions/underlay", file);
    $("#underlay").value = 1;
    show("marks");
  },
};

async function detach(role) {
  const path = projectPath(`/companions/${role}`);
  await save(() => request("DELETE", path));
  role === "reference" ? assess() : show(view());
}

export function pick(use) {
  $("#file").value = "";
  $("#file").onchange = ({ target: { files: [file] } }) => {
    notify("");
    return file && use(file);
  };
  $("#file").click();
}

async function download(kind) {
  await settled();
  if (session.catalogue.exports[kind].showsFill && !session.state.upToDate) await restore();
  const path = projectPath();
  const { name, lost } = await working(t("Exporting"), request("POST", `${path}/exports/${kind}`, { query: { language } }));
  element("a", { href: address(`${path}/download`, { name }), download: name }).click();
  notifyLost(lost);
}

export function setUpFiles() {
  for (const [kind, { label }] of Object.entries(session.catalogue.exports)) {
    if (!$(`[data-export=${kind}]`)) $("#more-exports").appendChild(element("button", {}, t(label))).dataset.export = kind;
  }
  for (const each of all("[data-upload]")) each.onclick = () => pick(UPLOADS[each.dataset.upload]);
  for (const each of all("[data-export]")) each.onclick = () => download(each.dataset.export);
  for (const each of all("[data-detach]")) {
    const role = each.dataset.detach;
    each.onclick = () => detach(role);
    on("state", (state) => (each.hidden = !state[role]));
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length && !$("#murals").hidden) UPLOADS.wall(event.dataTransfer.files[0]);
  });
}
