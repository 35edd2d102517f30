// Keeps the large preview, and the facts under it, in step with the choices.

import { askPicture } from "./api.js";
import { $, fillSegments, make } from "./dom.js";
import { Latest } from "./latest.js";
import { choices, isCutter, onUpdate, state, update } from "./state.js";
import { showPicture } from "./viewer.js";

const MOST_DOTTED_LEVELS = 7;
const WAITS_MS = { wait: 450, "long-wait": 4000 }; // a shorter wait is not worth showing
let view = "result";
let timers = [];

/** Counts from the last answer, so that a slider that keeps moving does not look stuck. */
function setBusy(isBusy) {
  const stage = $("stage");
  stage.ariaBusy = `${isBusy}`;
  stage.classList.remove(...Object.keys(WAITS_MS));
  timers.forEach(clearTimeout);
  const waits = isBusy ? Object.entries(WAITS_MS) : [];
  timers = waits.map(([name, ms]) => setTimeout(() => stage.classList.add(name), ms));
}

const previews = new Latest(
  async ({ view, choices }) =>
    view === "screen"
      ? { bitmap: state.screen.bitmap, facts: state.facts }
      : askPicture(view, choices),
  ({ request, answer, error, isCurrent }) => {
    if (answer) {
      const dotted = ["result", "draft", "screen"].includes(request.view);
      const { bitmap, facts } = answer;
      showPicture(bitmap, state.device.kind, dotted && facts?.levels <= MOST_DOTTED_LEVELS);
    }
    $("stage").dataset.view = request.view;
    setBusy(!isCurrent);
    update({ facts: answer?.facts ?? state.facts, problem: error?.message ?? null });
  },
);

export const isSettled = () => $("stage").ariaBusy === "false";

export function showScreen(bitmap, asked) {
  view = "screen";
  update({ screen: { bitmap, key: JSON.stringify(asked) } });
}

const hasBridges = () => !state.device.backed && !state.device.engraves;

function views() {
  if (isCutter()) {
    const bridged = [["result", "Bridges"], ["unmarked", "Finished"]];
    return [...(hasBridges() ? bridged : [["result", "Finished"]]), ["original", "Original"]];
  }
  const method = state.edits.method ?? state.device.defaults.method;
  const restores = method === "texture" && !state.device.inks.length;
  const isOnScreen = state.screen?.key === JSON.stringify(choices());
  return [
    ["result", "On device"],
    ["original", "Original"],
    ...(restores ? [["restored", "Restored"]] : []),
    ...(isOnScreen ? [["screen", "Emulator"]] : []),
  ];
}

const length = (mm) => (state.unit === "in" ? (mm / 25.4).toFixed(2) : `${Math.round(mm)}`);

function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function factRows(facts) {
  if (!isCutter()) {
    const shades = state.device.inks.length ? "Inks" : "Greys";
    return [["Pixels", facts.size.join(" × ")], [shades, facts.levels]];
  }
  return [
    ["Size", `${length(facts.width_mm)} × ${length(facts.height_mm)} ${state.unit}`],
    ["Shapes", facts.shapes.toLocaleString("en")],
    ...(hasBridges() ? [["Bridges", facts.bridges.toLocaleString("en"), "bridges"]] : []),
    ["Cutting time", `about ${duration(facts.seconds)}`],
  ];
}

function showFacts({ facts }) {
  const row = ([name, value, className = ""]) =>
    make("div", {}, make("dt", {}, name), make("dd", { className }, `${value}`));
  $("facts").replaceChildren(...(facts ? factRows(facts).map(row) : []));
  const isPiece = facts && isCutter() && view !== "original";
  $("across").textContent = isPiece ? `${length(facts.width_mm)} ${state.unit}` : "";
  $("down").textContent = isPiece ? `${length(facts.height_mm)} ${state.unit}` : "";
}

onUpdate(() => {
  const offered = views();
  if (!offered.some(([name]) => name === view)) view = "result";
  fillSegments($("views"), offered, view);
  const asked = choices();
  const isDraft = view === "result" && state.isCropping && state.device.size;
  const request = { view: isDraft ? "draft" : view, choices: asked };
  const subject = [request.view, asked.picture, asked.device, asked.settings.method].join();
  if (previews.want(request, subject) && $("stage").ariaBusy !== "true") setBusy(true);
  $("problem").hidden = !state.problem;
  if ($("problem").textContent !== (state.problem ?? "")) $("problem").textContent = state.problem;
  showFacts(state);
});

$("views").oninput = (event) => {
  view = event.target.value;
  update();
};
