// Small helpers. All text goes in as text nodes, so a name can never become markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function icon(name) {
  const svg = document.querySelector("svg.icon").cloneNode(true);
  svg.firstElementChild.setAttribute("href", `#i-${name}`);
  return svg;
}

// Rebuilds only if `items` changed, which would otherwise lose the focus or close an open list.
function fill(parent, items, makeChild) {
  const key = JSON.stringify(items);
  if (parent.dataset.items === key) return;
  parent.dataset.items = key;
  parent.replaceChildren(...items.map(makeChild));
}

/** `items` are [value, label] pairs, here and in `fillSegments`. */
export function fillSelect(select, items, chosen) {
  fill(select, items, ([value, label]) => new Option(label, value));
  select.value = chosen;
}

export function fillSegments(group, items, chosen) {
  fill(group, items, ([value, text]) => {
    const label = make("label", {}, make("input", { type: "radio", name: group.id, value }), text);
    label.dataset.value = value;
    return label;
  });
  for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === chosen;
}

export function setSlider(slider, value, text) {
  slider.value = value;
  const share = (slider.value - slider.min) / (slider.max - slider.min);
  slider.style.setProperty("--filled", `${100 * share}%`);
  slider.setAttribute("aria-valuetext", text);
  slider.parentElement.querySelector("output")?.replaceChildren(text);
}

export function draw(canvas, picture, width = picture.width, height = picture.height) {
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  return context;
}

/** `tone` is "good", "bad" or nothing. */
export function say(status, text, tone = "") {
  status.textContent = text;
  status.className = `hint ${tone}`;
}

/** Shows what went wrong at the top of the page, or with no text takes it away. */
export function notify(text = "") {
  $("notice").hidden = !text;
  $("notice-text").textContent = text;
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const titled = (name) => name[0].toUpperCase() + name.slice(1);
