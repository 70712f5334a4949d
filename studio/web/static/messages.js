// Notices and questions.

import { $, element } from "./dom.js";
import { t } from "./language.js";

export function notify(text) {
  $("#notice span").textContent = text;
  $("#notice").hidden = !text;
}

/** What an export lacks of its original. */
export const notifyLost = (lost) => notify(lost.length ? t("The result could not keep: {0}.", lost.map((each) => t(each)).join(", ")) : "");

/** Resolves to the key of the chosen answer, or to "" if the question is dismissed. */
export function ask(question, answers, withNumber = false) {
  const dialog = $("#question");
  const number = dialog.querySelector("input");
  dialog.querySelector("p").textContent = question;
  Object.assign(number, { hidden: !withNumber, required: withNumber, value: "" });
  dialog.querySelector(".buttons").replaceChildren(
    ...Object.entries(answers).map(([value, label]) => element("button", { value }, label)),
    element("button", { value: "", formNoValidate: true }, t("Cancel")),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue && withNumber ? number.valueAsNumber : dialog.returnValue);
  });
}

export function setUpMessages() {
  $("#notice button").onclick = () => notify("");
  addEventListener("unhandledrejection", ({ reason }) => notify(reason.message));
}
