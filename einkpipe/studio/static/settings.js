// The sliders and switches. Each element with `data-setting` is tied to that profile field.

import { $, fillSelect, percent, setSlider, titled } from "./dom.js";
import { applies, edit, isCutter, methodShown, onUpdate, setting, state, update } from "./state.js";

const MM_PER_INCH = 25.4;
const PAGED = /\.(pdf|tiff?|gif)$/i;
const controls = [...document.querySelectorAll("[data-setting]")];
const adjustments = controls.filter((control) => $("closing").contains(control));
const named = (names) => names.map((name) => [name, titled(name)]);

function isOffered(name) {
  if (name === "page") return PAGED.test(state.file.name);
  if (name === "fit" && !state.device.size) return false;
  return applies(name, methodShown());
}

function show(control) {
  const { setting: name, unit } = control.dataset;
  control.hidden = !isOffered(name);
  if (control.hidden) return;
  const value = setting(name);
  for (const input of control.querySelectorAll("input, select")) {
    if (input.type === "radio") input.checked = input.value === value;
    else if (input.type === "checkbox") input.checked = value;
    else if (input.type !== "range") setUnlessTyping(input, value);
    else if (value === null) setSlider(input, 8, "Automatic");
    else setSlider(input, parseFloat(value), unit ? parseFloat(value) + unit : percent(value));
  }
}

function setUnlessTyping(input, value) {
  if (input.type !== "number" || input !== document.activeElement) input.value = value;
}

function read(input, unit) {
  if (input.type === "checkbox") return input.checked;
  if (unit === " mm") return `${input.value}mm`;
  return ["range", "number"].includes(input.type) ? input.valueAsNumber : input.value;
}

function showModels() {
  const method = methodShown();
  const names = state.device.models[method];
  $("model-field").hidden = !names;
  if (names) fillSelect($("model"), [["", "Standard"], ...named(names)], state.models[method] ?? "");
}

function showPiece() {
  const machines = state.catalogue.profiles
    .filter(({ kind, tool }) => kind === "machine" && tool === state.device.tool)
    .map(({ name, description }) => [name, description || name]);
  fillSelect($("machine"), [["", "Any machine"], ...machines], state.machine);
  setUnlessTyping($("width"), state.width);
  $("unit").value = state.unit;
  const mm = state.width * (state.unit === "in" ? MM_PER_INCH : 1);
  setSlider($("width-slider"), mm, `${state.width} ${state.unit}`);
}

const inUnit = (mm, unit) => Number(unit === "in" ? (mm / MM_PER_INCH).toFixed(2) : mm.toFixed(1));

onUpdate(() => {
  fillSelect($("kernel"), named(state.catalogue.kernels), setting("dither.kernel"));
  controls.forEach(show);
  showModels();
  $("openings-label").textContent = state.device.engraves ? "Its mark" : "Behind it";
  $("piece").hidden = !isCutter();
  if (isCutter()) showPiece();
  const isEdited = ({ dataset }) => state.edits[dataset.setting] !== undefined;
  $("reset").disabled = !adjustments.some(isEdited) && !Object.values(state.models).some(Boolean);
});

for (const control of controls) {
  const { setting: name, unit } = control.dataset;
  control.oninput = ({ target }) => target.validity.valid && edit({ [name]: read(target, unit) });
}
$("reset").onclick = () => {
  state.models = {};
  edit(Object.fromEntries(adjustments.map(({ dataset }) => [dataset.setting, undefined])));
};
$("model").oninput = ({ target }) =>
  update({ models: { ...state.models, [methodShown()]: target.value } });
$("machine").oninput = ({ target }) => update({ machine: target.value });
// On `change`, so that typing 250 does not first cut pieces of 2 and 25.
$("width").onchange = ({ target }) => target.validity.valid && update({ width: target.valueAsNumber });
$("width").onblur = () => update();
$("width-slider").oninput = ({ target }) => {
  $("width").value = inUnit(target.valueAsNumber, state.unit);
  update({ width: $("width").valueAsNumber });
};
$("unit").oninput = ({ target: { value: unit } }) => {
  const mm = state.width * (state.unit === "in" ? MM_PER_INCH : 1);
  update({ width: inUnit(mm, unit), unit });
};
