// Draws a picture on the stage at any zoom. Whole multiples show each dot as a sharp square.

import { $, draw, fillSegments } from "./dom.js";

const ZOOMS = [["fit", "Fit"], ["1", "1×"], ["2", "2×"], ["4", "4×"], ["8", "8×"]];
const MOST_FITTED = 4; // a small panel is not blown up further
const LEAST_FILL = 0.72; // to show whole pixels, fitting gives up this much of the room at most
const BLUR = 0.45; // in pixels of the screen
const GAMMA = 2.2;
const curve = (power) => Uint8ClampedArray.from({ length: 256 }, (_, i) => 255 * (i / 255) ** power);
const TO_LIGHT = curve(GAMMA);
const TO_CODED = curve(1 / GAMMA);

const [viewport, mount, canvas] = [$("viewport"), $("mount"), $("preview")];
let zoom = "fit";
let shown = null;

/** `dotted` says that its tones are mixed from a few inks. */
export function showPicture(bitmap, kind, dotted) {
  shown = { bitmap, dotted, isDisplay: kind === "display" };
  mount.dataset.kind = kind;
  redraw();
}

function drawAtZoom() {
  const { bitmap, dotted, isDisplay } = shown;
  const zooms = ZOOMS.filter(([value]) => isDisplay || value !== "1");
  if (!zooms.some(([value]) => value === zoom)) zoom = "fit";
  fillSegments($("zooms"), zooms, zoom);
  viewport.classList.toggle("zoomed", zoom !== "fit");

  const scale = screenPixelsPerPixel();
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const isExact = isDisplay && Number.isInteger(scale);
  if (isExact || scale > 2) draw(canvas, bitmap);
  else if (dotted) drawMixingLight(bitmap, width, height);
  else draw(canvas, bitmap, width, height);
  canvas.classList.toggle("exact", isExact);
  canvas.style.width = `${width / devicePixelRatio}px`;
  canvas.style.height = `${height / devicePixelRatio}px`;
  const smoothed = "Smoothed to fit. Choose 1× to see each dot.";
  $("scale").textContent = !isDisplay ? "" : isExact ? "Shown dot for dot" : smoothed;
}

const unit = () => Math.max(1, Math.round(devicePixelRatio));

function screenPixelsPerPixel() {
  const padding = (element, one, other) => {
    const style = getComputedStyle(element);
    return parseFloat(style[`padding${one}`]) + parseFloat(style[`padding${other}`]);
  };
  const room = (outer, ...sides) =>
    Math.max(16, outer - padding(viewport, ...sides) - padding(mount, ...sides) - 2);
  const across = room(viewport.offsetWidth, "Left", "Right") / shown.bitmap.width;
  const down = room(viewport.offsetHeight, "Top", "Bottom") / shown.bitmap.height;
  const fitted = Math.min(across, down, MOST_FITTED) * devicePixelRatio;
  if (zoom !== "fit") return zoom * (shown.isDisplay ? unit() : fitted);
  return shown.isDisplay && Math.floor(fitted) >= LEAST_FILL * fitted ? Math.floor(fitted) : fitted;
}

// A browser averages coded values as it scales, which would show a dither far too dark.
function drawMixingLight(bitmap, width, height) {
  const light = new OffscreenCanvas(1, 1);
  light.getContext("2d", { willReadFrequently: true });
  const context = draw(light, bitmap);
  recode(context, TO_LIGHT);
  context.filter = `blur(${(BLUR * bitmap.width) / width}px)`; // against moiré
  context.drawImage(light, 0, 0);
  recode(draw(canvas, light, width, height), TO_CODED);
}

function recode(context, table) {
  const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const { data } = pixels;
  for (let i = 0; i < data.length; i++) data[i] = table[data[i]];
  context.putImageData(pixels, 0, 0);
}

/** The point in the middle of the stage stays there, whatever the new size. */
function redraw() {
  if (!shown) return;
  const { clientWidth, clientHeight } = viewport;
  const x = (viewport.scrollLeft + clientWidth / 2) / viewport.scrollWidth;
  const y = (viewport.scrollTop + clientHeight / 2) / viewport.scrollHeight;
  drawAtZoom();
  if (zoom === "fit") return;
  viewport.scrollLeft = x * viewport.scrollWidth - clientWidth / 2;
  viewport.scrollTop = y * viewport.scrollHeight - clientHeight / 2;
}

canvas.getContext("2d", { willReadFrequently: true });
$("zooms").oninput = (event) => {
  zoom = event.target.value;
  redraw();
};
mount.onpointerdown = (event) => mount.setPointerCapture(event.pointerId);
mount.onpointermove = (event) => {
  if (event.pointerType === "mouse" && mount.hasPointerCapture(event.pointerId)) {
    viewport.scrollBy(-event.movementX, -event.movementY);
  }
};
new ResizeObserver(redraw).observe(viewport, { box: "border-box" });
