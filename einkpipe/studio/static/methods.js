// The methods to pick from, each with a thumbnail of the user's own picture.

import { askPicture } from "./api.js";
import { $, draw, make } from "./dom.js";
import { isSettled } from "./stage.js";
import { choices, edit, isCutter, methodShown, onUpdate, state } from "./state.js";

const QUIET_MS = 350; // thumbnails wait for a slider to rest, so as not to slow its preview
// Each one's name and what it does, on a display and on a cutter.
const METHODS = {
  texture: [
    ["Texture", "Each colour gets a pattern of its own."],
    ["Hatching", "Flowing lines that swell with the light."],
  ],
  dither: [
    ["Dither", "Classic fine dots. Best on colour panels."],
    ["Holes", "A screen of round holes."],
  ],
  threshold: [
    ["Solid", "No shading: for text and line art."],
    ["Outlines", "Clean shapes: for logos and lettering."],
  ],
  ascii: [
    ["Letters", "The picture, typed out in characters."],
    ["Letters", "The picture, in stencil lettering."],
  ],
  mosaic: [
    ["Mosaic", "Built from small tiles."],
    ["Motifs", "Small shapes, punched in a grid."],
  ],
  style: [
    ["Print", "Engraving, woodcut and other styles."],
    ["Print", "Engraving, woodcut and other styles."],
  ],
};

const tiles = Object.keys(METHODS).map((method) => ({
  method,
  radio: make("input", { type: "radio", name: "method", value: method }),
  canvas: make("canvas", { width: 1, height: 1 }),
  name: make("span"),
  drawn: null,
}));
let timer;
const drawingFor = new Set(); // by device: a slow cut must not hold up the next device's

// A thumbnail has a size of its own, and so does not depend on the piece's or on the fit.
function requestFor(method) {
  const { picture, device, settings } = choices(method);
  return { picture, device, settings: { ...settings, fit: undefined } };
}
const isOld = (tile) => tile.drawn !== JSON.stringify(requestFor(tile.method));

async function drawNext() {
  const tile = tiles.find(isOld);
  if (!tile || drawingFor.has(state.device.name) || !isSettled()) return;
  const [request, isExact] = [requestFor(tile.method), !isCutter()];
  drawingFor.add(request.device);
  const answer = await askPicture("thumbnail", request).catch(() => null);
  drawingFor.delete(request.device);
  if (request.device === state.device.name) {
    if (answer) draw(tile.canvas, answer.bitmap);
    else tile.canvas.width = 1; // left blank: picking the method shows the reason
    tile.drawn = JSON.stringify(request);
    tile.canvas.classList.toggle("exact", isExact);
    tile.canvas.classList.toggle("old", isOld(tile));
  }
  if (!timer) drawNext();
}

$("methods").append(
  ...tiles.map(({ radio, canvas, name }) => make("label", { className: "method" }, radio, canvas, name)),
);
$("methods").oninput = (event) => edit({ method: event.target.value });

onUpdate(() => {
  const words = (method) => METHODS[method][Number(isCutter() && !state.device.engraves)];
  for (const tile of tiles) {
    tile.name.textContent = words(tile.method)[0];
    tile.radio.checked = tile.method === methodShown();
    tile.canvas.classList.toggle("old", isOld(tile));
  }
  $("method-hint").textContent = words(methodShown())[1];
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    drawNext();
  }, QUIET_MS);
});
