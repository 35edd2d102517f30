// The searchable list of panels, readers and materials.

import { get } from "./api.js";
import { $, fillSegments, icon, make, titled } from "./dom.js";
import { onUpdate, state, update } from "./state.js";

const FIRST_DEVICE = "waveshare-7in5-v2";
const COOKIE = "einkpipe-device";
const EMBLEM_SIDE = 40;
// These belong to the picture, and the other edits to one device.
const CARRIED = ["crop", "rotate", "page", "fit", "contrast", "brightness", "saturation", "sharpen"];
const GROUPS = {
  own: "My devices",
  panel: "E-paper panels",
  reader: "E-readers and other screens",
  cutter: "Materials, for laser and vinyl cutters",
  plain: "No device: just the picture, in greys",
};
const FILTERS = [["", "All"], ["panel", "Panels"], ["reader", "E-readers"], ["cutter", "Cutters"]];
let filter = "";
let shownDevice = null;

function kindOf(device) {
  if (device.kind === "cutter") return "cutter";
  return device.serial ? "panel" : device.size ? "reader" : "plain";
}

// The built-in profiles that are only there to be extended have no size, and no "bpp" name.
const isListed = (profile) =>
  profile.kind !== "machine" && (profile.own || kindOf(profile) !== "plain" || /bpp$/.test(profile.name));

const machinesFor = ({ tool }) =>
  state.catalogue.profiles.filter((profile) => profile.kind === "machine" && profile.tool === tool);

const searched = () =>
  $("search").value.toLowerCase().replace(/(?<=\d)\s*[x×]\s*/, "x").replace(/["”]/, " inch").split(/\s+/);

function matches(profiles) {
  const about = ({ name, description, size, inks, tool }) =>
    [name, description, size?.join("x"), inks?.length ? "colour color" : "", tool].join(" ");
  const text = profiles.map(about).join(" ").toLowerCase();
  return searched().every((word) => text.includes(word));
}

/** The machines that the search names, if the material's own words are not enough. */
const machinesSought = (device) =>
  matches([device]) ? [] : machinesFor(device).filter((machine) => matches([device, machine]));

function emblem({ kind, size, inks, greys }) {
  if (kind !== "display") return make("i", { className: "sheet" });
  const steps = Math.min(greys, 6);
  const grey = (_, step) => `hsl(50 4% ${20 + (68 * step) / (steps - 1)}%)`;
  const shape = make("i");
  for (const colour of inks.length ? inks : Array.from({ length: steps }, grey)) {
    shape.appendChild(make("u")).style.background = colour;
  }
  const sides = size ?? [1, 1];
  [shape.style.width, shape.style.height] = sides.map(
    (side) => `${Math.round((EMBLEM_SIDE * side) / Math.max(...sides))}px`,
  );
  return shape;
}

function card(device) {
  const { name, description, size, own } = device;
  const [, start, rest] = description.match(/^(.*?)(?:, | (?=with its|as a)|$)(.*)/s);
  const details = own ? [description] : [rest && titled(rest), size?.join(" × ")];
  const lines = details.filter(Boolean).map((line) => make("small", {}, line));
  return [
    make("span", { className: "emblem" }, emblem(device)),
    make("span", { className: "words" }, make("strong", {}, own ? name : start), ...lines),
  ];
}

function choose(device) {
  const carried = Object.entries(state.edits).filter(([name]) => CARRIED.includes(name));
  const [sought, ...others] = machinesSought(device);
  const kept = device.tool === state.device.tool ? state.machine : "";
  const machine = sought && !others.length ? sought.name : kept;
  const edits = Object.fromEntries(carried);
  // A cookie, since a page's other storage is tied to its port, which changes with each run.
  document.cookie = `${COOKIE}=${encodeURIComponent(device.name)}; path=/; max-age=31536000; samesite=strict`;
  const fresh = { device, edits, models: {}, format: null, facts: null, problem: null };
  update({ machine, ...(device.name === state.device.name ? {} : fresh) });
  $("devices").close();
}

function button(device) {
  const onclick = () => choose(device);
  const [disabled, ariaCurrent] = [device.kind === "invalid", `${device.name === state.device.name}`];
  return make("button", { className: "device", onclick, disabled, ariaCurrent }, ...card(device));
}

function showList() {
  const listed = state.catalogue.profiles
    .filter((profile) => isListed(profile) && ["", kindOf(profile)].includes(filter))
    .sort((one, other) => one.description.localeCompare(other.description, "en", { numeric: true }));
  let found = listed.filter((device) => matches([device]));
  if (!found.length) found = listed.filter((device) => machinesSought(device).length);
  const rows = Object.entries(GROUPS).flatMap(([group, title]) => {
    const devices = found.filter((device) => (device.own ? "own" : kindOf(device)) === group);
    return devices.length ? [make("h3", {}, title), ...devices.map(button)] : [];
  });
  const none = make("p", { role: "status" }, "Nothing has those words. Try the maker’s name, or a size.");
  $("device-list").replaceChildren(...(rows.length ? rows : [none]));
  fillSegments($("groups"), FILTERS, filter);
}

export async function loadCatalogue() {
  state.catalogue = await get("catalogue");
  const devices = state.catalogue.profiles.filter((profile) => profile.defaults);
  const cookies = document.cookie.split("; ");
  const last = devices.find(({ name }) => cookies.includes(`${COOKIE}=${encodeURIComponent(name)}`));
  state.device ??= last ?? devices.find(({ name }) => name === FIRST_DEVICE) ?? devices[0];
}

onUpdate(() => {
  if (shownDevice === state.device) return;
  shownDevice = state.device;
  $("device").replaceChildren(...card(state.device), icon("down"));
});

$("device").onclick = () => {
  $("search").value = filter = "";
  showList();
  $("devices").showModal();
};
$("search").oninput = showList;
$("groups").oninput = ({ target }) => {
  filter = target.value;
  showList();
};
$("devices").onkeydown = (event) => {
  const stops = [$("search"), ...$("device-list").querySelectorAll("button:enabled")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && at >= 0) stops[at + step]?.focus();
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else return;
  event.preventDefault();
};
