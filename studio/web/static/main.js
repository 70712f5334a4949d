// Starts the page.

import { setUpAlternatives } from "./alternatives.js";
import { limitFiles, request } from "./api.js";
import { setUpAssessment } from "./assessment.js";
import { setUpClasses } from "./classes.js";
import { setUpCloning } from "./cloning.js";
import { setUpComparison } from "./comparison.js";
import { $, all, element, press } from "./dom.js";
import { setUpFiles } from "./files.js";
import { setUpFinding } from "./finding.js";
import { setUpInspecting } from "./inspecting.js";
import { setUpKeys } from "./keys.js";
import { language, t, setUpLanguage } from "./language.js";
import { openFirst, setUpLibrary } from "./library.js";
import { notify, setUpMessages } from "./messages.js";
import { setUpNotes } from "./notes.js";
import { setUpPointer } from "./pointer.js";
import { setUpRestoring } from "./restoring.js";
import { session } from "./session.js";
import { setUpSources } from "./sources.js";
import { setUpSteering } from "./steering.js";
import { openTemples } from "./temples.js";
import { setUpTools } from "./tools.js";
import { setUpViewer } from "./viewer.js";

const stylesheet = (path) =>
  new Promise((onload) => document.head.append(element("link", { rel: "stylesheet", href: new URL(path, import.meta.url), onload })));

function setUpTheme() {
  const { classList } = document.body;
  if (localStorage.intonacoTheme) classList.toggle("dark", localStorage.intonacoTheme === "dark");
  $("#theme").onclick = () => (localStorage.intonacoTheme = classList.toggle("dark") ? "dark" : "light");
}

async function showTab(name) {
  sessionStorage.intonacoTab = name;
  for (const tab of all(".tab")) tab.hidden = tab.id !== name;
  press("tab", name);
  notify("");
  $(`#${name} aside`).append($("footer"));
  if (name === "temples") await openTemples();
  else if (!session.state) await openFirst();
}

await Promise.all(["../leaflet/leaflet.css", "studio.css"].map(stylesheet));
setUpLanguage(await request("GET", `/languages/${language}`));
setUpTheme();
document.querySelector("#studio").hidden = false;
setUpMessages();
session.catalogue = await request("GET", "/library");
limitFiles(session.catalogue.limits.upload_bytes);
$("#expiry").textContent = session.catalogue.idleHours ? t("Your work is kept for this browser alone, and deleted after {0} idle hours. Export what you want to keep.", session.catalogue.idleHours) : "";
setUpViewer();
setUpPointer();
setUpTools();
setUpKeys();
setUpClasses();
setUpAssessment();
setUpRestoring();
setUpFinding();
setUpSteering();
setUpSources();
setUpInspecting();
setUpCloning();
setUpComparison();
setUpAlternatives();
setUpNotes();
setUpFiles();
setUpLibrary();
for (const each of all("[data-tab]")) each.onclick = () => showTab(each.dataset.tab);
await showTab(sessionStorage.intonacoTab ?? "murals");
