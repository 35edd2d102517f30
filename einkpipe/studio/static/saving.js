// Downloads, and the profile and the commands that repeat the result.

import { ask, askFile } from "./api.js";
import { loadCatalogue } from "./devices.js";
import { $, fillSelect, make, notify, saveFile, say } from "./dom.js";
import { Latest } from "./latest.js";
import { choices, onUpdate, state, update } from "./state.js";

const FORMATS = { png: "PNG", bmp: "BMP", raw: "Raw bytes", h: "C header", svg: "SVG", dxf: "DXF" };
let kept = null; // the choices that were last added to the devices

const format = () => state.format ?? state.device.formats[0];
const order = () => ({ ...choices(), format: format(), port: state.port });
const reporting = (action) => () => action().catch((error) => notify(error.message));

async function download(path, asked) {
  const { blob, facts } = await askFile(path, asked);
  saveFile(blob, facts.name);
}

function commandBox(text) {
  const copy = make("button", { className: "link" }, "Copy");
  copy.onclick = reporting(async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  });
  // Each word is kept whole, since a line that broke at a hyphen could be misread.
  const words = text.split(/(?<= )/).map((word) => make("span", {}, word));
  return make("div", { className: "command" }, make("code", {}, ...words), copy);
}

const commands = new Latest(
  async (asked) => (await ask("commands", asked)).json(),
  ({ answer, isCurrent }) => {
    $("commands").replaceChildren(...Object.values(answer ?? {}).map(commandBox));
    $("commands").ariaBusy = `${!isCurrent}`;
  },
);

function notes() {
  const { delivery, engraves } = state.device;
  const engraving = "Download both: the PNG to engrave, and the SVG or DXF of its outline.";
  return [
    delivery?.replace(/^Write (.*?) with `einkpipe render`/, "Download $1"),
    engraves && engraving,
    ...(state.facts?.notes ?? []),
  ].filter(Boolean);
}

onUpdate(() => {
  const { formats, serial } = state.device;
  fillSelect($("format"), formats.map((name) => [name, FORMATS[name]]), format());
  $("download").classList.toggle("primary", !serial);
  for (const id of ["download", "keep", "save-profile"]) $(id).disabled = Boolean(state.problem);
  $("notes").replaceChildren(...notes().map((note) => make("li", {}, note)));
  if (kept !== JSON.stringify(choices())) say($("keep-status"), "");
  $("save-picture").hidden = state.file.isOnDisk;
  if ($("again").open && commands.want(order())) $("commands").ariaBusy = "true";
});

$("again").ontoggle = () => update();
$("format").oninput = ({ target }) => update({ format: target.value });
$("download").onclick = reporting(() => download("file", order()));
$("save-profile").onclick = reporting(() => download("profile", choices()));
$("save-picture").onclick = () => saveFile(state.file, state.file.name);
$("keep").onclick = reporting(async () => {
  const { name } = await (await ask("keep", choices())).json();
  await loadCatalogue();
  kept = JSON.stringify(choices());
  say($("keep-status"), `It is now in the list of devices, as ${name}.`, "good");
});
