// Starts the mural tab.

import { setUpAlternatives } from "./alternatives.js";
import { request } from "./api.js";
import { setUpAssessment } from "./assessment.js";
import { setUpClasses } from "./classes.js";
import { $, element } from "./dom.js";
import { setUpFiles } from "./files.js";
import { setUpKeys } from "./keys.js";
import { language, setUpLanguage } from "./language.js";
import { openFirst, setUpLibrary } from "./library.js";
import { setUpMessages } from "./messages.js";
import { setUpNotes } from "./notes.js";
import { setUpPointer } from "./pointer.js";
import { setUpRestoring } from "./restoring.js";
import { session } from "./session.js";
import { setUpTools } from "./tools.js";
import { setUpViewer } from "./viewer.js";

const stylesheet = (path) =>
  new Promise((onload) => document.head.append(element("link", { rel: "stylesheet", href: new URL(path, import.meta.url), onload })));

function setUpTheme() {
  const { classList } = document.body;
  if (localStorage.intonacoTheme) classList.toggle("dark", localStorage.intonacoTheme === "dark");
  $("#theme").onclick = () => (localStorage.intonacoTheme = classList.toggle("dark") ? "dark" : "light");
}

await Promise.all(["../leaflet/leaflet.css", "murals.css"].map(stylesheet));
setUpLanguage(await request("GET", `/languages/${language}`));
setUpTheme();
document.querySelector("#studio").hidden = false;
setUpMessages();
session.catalogue = await request("GET", "/library");
setUpViewer();
setUpPointer();
setUpTools();
setUpKeys();
setUpClasses();
setUpAssessment();
setUpRestoring();
setUpAlternatives();
setUpNotes();
setUpFiles();
setUpLibrary();
await openFirst();
