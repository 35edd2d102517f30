// Cropping and rotating. A box is [left, top, right, bottom], in fractions of the picture.
// The profile's crop comes before its rotation, while the user sees the picture already turned.

import { $, clamp, percent, setSlider } from "./dom.js";
import { edit, onUpdate, setting, state, update } from "./state.js";

const WHOLE = [0, 0, 1, 1];
const LEAST = 0.05;
const KEY_STEP = 0.02;
const MARGIN = 26; // round the picture, for the handles
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REST_MS = 250; // a crop that stays this long gets its exact preview
let drawn = {};
let rest;

function turned(box, degrees) {
  const [left, top, right, bottom] = box;
  return degrees % 360 ? turned([1 - bottom, left, 1 - top, right], degrees - 90) : box;
}
const sides = ([left, top, right, bottom]) => [right - left, bottom - top];
const centre = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

/** The box of these sides that is nearest to being centred on a point, inside the picture. */
function around([x, y], [width, height]) {
  const [left, top] = [clamp(x - width / 2, 0, 1 - width), clamp(y - height / 2, 0, 1 - height)];
  return [left, top, left + width, top + height];
}

function rotation() {
  if (setting("rotate") !== "auto") return setting("rotate");
  const [width, height] = sides(setting("crop"));
  const [across, down] = state.device.size ?? [0, 0];
  return (width * state.source.width - height * state.source.height) * (across - down) < 0 ? 90 : 0;
}

function pictureSize() {
  const size = [state.source.width, state.source.height];
  return rotation() % 180 ? size.reverse() : size;
}

/** When the picture fills the device, a box must have the device's shape: its width over height. */
function lockedShape() {
  if (setting("fit") !== "cover" || !state.device.size) return null;
  const [[across, down], [width, height]] = [state.device.size, pictureSize()];
  return (across / down) * (height / width);
}

/** The part that the device shows. */
function shownBox() {
  const box = turned(setting("crop"), rotation());
  const [[width, height], shape] = [sides(box), lockedShape()];
  if (!shape) return box;
  return around(centre(box), [Math.min(width, height * shape), Math.min(height, width / shape)]);
}

function setBox(box) {
  const rounded = (edge) => clamp(Number(edge.toFixed(4)), 0, 1);
  state.isCropping = true;
  clearTimeout(rest);
  rest = setTimeout(() => update({ isCropping: false }), REST_MS);
  edit({ crop: turned(box, 360 - rotation()).map(rounded), rotate: rotation() });
}

function moved(box, [right, down]) {
  const [x, y] = centre(box);
  return around([x + right, y + down], sides(box));
}

/** `corner` has 1 for the right or the bottom edge. The opposite corner stays where it is. */
function resized(box, corner, shift) {
  const anchor = corner.map((isFar, axis) => box[isFar ? axis : axis + 2]);
  const room = corner.map((isFar, axis) => (isFar ? 1 - anchor[axis] : anchor[axis]));
  const wanted = sides(box).map((side, axis) => side + shift[axis] * (corner[axis] ? 1 : -1));
  let size = wanted.map((side, axis) => clamp(side, LEAST, room[axis]));
  const shape = lockedShape();
  if (shape) {
    const most = Math.min(room[0], room[1] * shape);
    const width = clamp((wanted[0] + wanted[1] * shape) / 2, LEAST, most);
    size = [width, width / shape];
  }
  const start = anchor.map((edge, axis) => (corner[axis] ? edge : edge - size[axis]));
  return [...start, start[0] + size[0], start[1] + size[1]];
}

function drawSource() {
  const [[width, height], degrees, { source }] = [pictureSize(), rotation(), state];
  const { clientWidth, clientHeight } = $("cropper");
  const scale = Math.min((clientWidth - MARGIN) / width, (clientHeight - MARGIN) / height);
  $("crop-area").style.width = `${width * scale}px`;
  $("crop-area").style.height = `${height * scale}px`;
  if (drawn.source === source && drawn.degrees === degrees) return;
  drawn = { source, degrees };
  const context = Object.assign($("source"), { width, height }).getContext("2d");
  context.translate(width / 2, height / 2);
  context.rotate((degrees * Math.PI) / 180);
  context.drawImage(source, -source.width / 2, -source.height / 2);
}

onUpdate(() => {
  drawSource();
  const box = shownBox();
  const inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((gap) => `${100 * gap}%`).join(" ");
  $("crop-box").style.inset = $("crop-hole").style.inset = inset;
  $("crop-box").classList.toggle("cropped", Math.min(...sides(box)) < 1);
  $("uncrop").disabled = String(setting("crop")) === String(WHOLE);
  const size = 1 / Math.max(...sides(box));
  setSlider($("size"), size, percent(size));
});

$("crop-box").onpointerdown = (down) => {
  const [box, area] = [shownBox(), $("crop-area").getBoundingClientRect()];
  const corner = down.target.dataset.corner?.split("").map(Number);
  $("crop-box").setPointerCapture(down.pointerId);
  $("crop-box").onpointermove = ({ clientX, clientY }) => {
    const shift = [(clientX - down.clientX) / area.width, (clientY - down.clientY) / area.height];
    setBox(corner ? resized(box, corner, shift) : moved(box, shift));
  };
};
$("crop-box").onlostpointercapture = () => ($("crop-box").onpointermove = null);
$("crop-box").onkeydown = (event) => {
  const shift = ARROWS[event.key]?.map((sign) => sign * KEY_STEP);
  if (!shift) return;
  event.preventDefault();
  setBox(event.shiftKey ? resized(shownBox(), [1, 1], shift) : moved(shownBox(), shift));
};
$("size").oninput = ({ target }) => {
  const box = shownBox();
  const longer = Math.max(...sides(box));
  setBox(around(centre(box), sides(box).map((side) => side / longer / target.value)));
};
$("uncrop").onclick = () => edit({ crop: WHOLE });
$("turn-left").onclick = () => edit({ rotate: (rotation() + 270) % 360 });
$("turn-right").onclick = () => edit({ rotate: (rotation() + 90) % 360 });
addEventListener("resize", () => state.source && drawSource());
