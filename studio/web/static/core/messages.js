// Notices, questions, and the progress of long work.

import { Refusal } from "./api.js";
import { button, cross, dialog, linked } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { slice } from "./store.js";

const POLL_MS = 300;

/**
 * @typedef {{ text: string, answers: Record<string, string>, field?: Props, resolve: (answer: string) => void }} Question
 * @typedef {{ progress?: () => Promise<number | null>, cancel?: () => unknown }} Handles
 */
const messages = slice("messages", {
  notice: "",
  question: /** @type {Question | null} */ (null),
  typed: "",
  jobs: /** @type {{ work: unknown, label: string, done: number | null, cancel?: () => unknown }[]} */ ([]),
});

/** @param {string} text or "" to take the notice away */
export function notify(text) {
  messages.notice = text;
}

/** @param {string[]} lost what an export lacks of its original */
export function notifyLost(lost) {
  if (lost.length)
    notify(t("The file is ready, but without this part of the original: {0}.", lost.map((each) => t(each)).join(", ")));
}

/**
 * Resolves to the key of the chosen answer, or to "" if the question is dismissed.
 * @type {(text: string, answers: Record<string, string>, field?: Props) => Promise<string>}
 */
export function ask(text, answers, field) {
  return new Promise((resolve) => {
    messages.question = { text, answers, field, resolve };
  });
}

/**
 * Resolves to what was typed into an input with the props `field`, or to "".
 * @type {(text: string, answer: string, field: Props, initial?: string) => Promise<string>}
 */
export async function askFor(text, answer, field, initial = "") {
  messages.typed = initial;
  return (await ask(text, { answer }, field)) && messages.typed;
}

/**
 * Wait for long work, which is shown once it has taken a moment.
 * @type {<T>(label: string, work: Promise<T>, handles?: Handles) => Promise<T>}
 */
export async function working(label, work, { progress, cancel } = {}) {
  const others = () => messages.jobs.filter((job) => job.work !== work);
  let finished = false;
  const poll = setInterval(async () => {
    const done = (await progress?.().catch(() => null)) ?? null;
    if (!finished) messages.jobs = [...others(), { work, label, done, cancel }];
  }, POLL_MS);
  try {
    return await work;
  } finally {
    clearInterval(poll);
    finished = true;
    messages.jobs = others();
  }
}

export function busyView() {
  const job = messages.jobs.find(({ cancel }) => cancel) ?? messages.jobs[0];
  if (!job) return null;
  const progress = h("progress", job.done === null ? { key: "unknown" } : { value: job.done });
  const cancel = job.cancel && button(t("Cancel"), job.cancel, { id: "cancel" });
  return h("div.status", { id: "busy", key: "busy" }, h("span", {}, job.label), progress, cancel);
}

export const noticeView = () =>
  h(
    "div",
    { id: "notice", role: "alert", hidden: !messages.notice },
    h("span", {}, messages.notice),
    cross(t("Close"), () => notify("")),
  );

/** @param {string} chosen */
function answer(chosen) {
  messages.question?.resolve(chosen);
  messages.question = null;
}

/** @param {Question} question */
function questionForm({ text, answers, field }) {
  const onsubmit = (/** @type {SubmitEvent & { submitter: HTMLButtonElement }} */ event) => {
    event.preventDefault();
    answer(event.submitter.value);
  };
  return h(
    "form.stack",
    { onsubmit },
    h("p", {}, text),
    field && h("input", { required: true, "aria-label": text, ...field, ...linked(messages, "typed") }),
    h(
      "div.answers",
      {},
      Object.entries(answers).map(([value, label], index) => h("button", { value, class: !index && "primary" }, label)),
      button(t("Cancel"), () => answer("")),
    ),
  );
}

export const questionView = () =>
  dialog({ id: "question" }, () => answer(""), messages.question && questionForm(messages.question));

// So a handler need not catch what it cannot mend.
addEventListener("unhandledrejection", (event) => {
  notify(event.reason.message);
  if (event.reason instanceof Refusal) event.preventDefault();
});
