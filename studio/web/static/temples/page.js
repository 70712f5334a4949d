// The temples tab.

import { button } from "../core/controls.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { busyView, noticeView } from "../core/messages.js";
import { footer, header } from "../core/shell.js";
import { builder, builderSection, start, uploadButton } from "./builder.js";
import { curvesSection } from "./curves.js";
import { framingSection, viewport } from "./framing.js";
import { barView, panelsView, ZOOMING } from "./panels.js";
import { reviewSection } from "./review.js";
import { download, temples } from "./study.js";

function status() {
  const study = temples.shown?.study;
  if (!study) {
    const retry = button(t("Try again"), start, { id: "retry", class: "primary" });
    return builder.failed && h("div.status.stale", {}, h("span", {}, t("No ruin could be opened.")), retry);
  }
  if (!study.panels.includes("truth")) {
    const caution = t(
      "The networks learned from renders alone, and do poorly on photographs: expect smudges, or nothing, and no usable reconstruction.",
    );
    return h("div.status.stale", { id: "caution" }, h("span", {}, caution));
  }
  const key = study.blind
    ? t("The panels are shuffled until you save your ratings.")
    : t("SSIM is likeness to the complete temple, up to 100; masked, only where the ruin differs.");
  return h("div.status", {}, h("span", {}, key));
}

export function templesPage() {
  const [{ choices }, study] = [temples, temples.shown?.study];
  const sheet = button(t("Export sheet"), () => download("/temples/studies/{study}/sheet"), {
    id: "sheet",
    class: "primary",
    disabled: study?.blind ?? true,
  });
  return h(
    "div.tab",
    { id: "temples", key: "temples" },
    header(uploadButton(), h("p.name", {}, h("b", { id: "ruin-name", title: study?.name }, study?.name)), sheet),
    barView(),
    h("main", { id: "stage" }, panelsView(), noticeView()),
    h("div", { id: "status" }, busyView() ?? status(), viewport.zoomButtons(ZOOMING)),
    h(
      "aside",
      {},
      h(
        "div.sections",
        {},
        choices && [builderSection(choices), framingSection(), reviewSection(choices), curvesSection(choices)],
      ),
      footer(),
    ),
  );
}
