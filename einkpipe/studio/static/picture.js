// Getting a picture in: by dropping, pasting, picking or taking a sample.

import { askPicture, upload } from "./api.js";
import { $, make, notify } from "./dom.js";
import { Latest } from "./latest.js";
import { onUpdate, setting, state, update } from "./state.js";

let opened = 0;

const sourceOf = async (picture, page) =>
  (await askPicture("source", { picture, device: state.device.name, settings: { page } })).bitmap;

const pages = new Latest(
  ({ picture, page }) => sourceOf(picture, page),
  ({ answer, request }) => answer && request.picture === state.picture && update({ source: answer }),
);
let sourcePage = 1;

/** A file that cannot be used leaves the present picture and its settings as they are. */
async function open(file, isOnDisk) {
  const number = ++opened;
  document.body.classList.add("uploading");
  try {
    const { most_bytes: most } = state.catalogue;
    if (file.size > most) throw new Error(`It is over the limit of ${most / 2 ** 20} MB.`);
    // A copy, since a file that is changed on disk can no longer be read.
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error("It is a folder, or a file that cannot be read.");
    });
    const copy = Object.assign(new File([bytes], file.name), { isOnDisk });
    const picture = await upload(copy);
    const source = await sourceOf(picture, 1);
    if (number !== opened) return;
    notify();
    const isFirst = !state.picture;
    $("welcome").hidden = true;
    $("bench").hidden = false;
    $("picture-name").textContent = file.name;
    sourcePage = 1;
    const edits = { ...state.edits, crop: undefined, rotate: undefined, page: undefined };
    update({ file: copy, picture, source, edits, facts: null, problem: null });
    if (isFirst) $("viewport").focus({ preventScroll: true, focusVisible: false });
  } catch (error) {
    if (number === opened) notify(`Cannot open ${file.name}. ${error.message}`);
  } finally {
    if (number === opened) document.body.classList.remove("uploading");
  }
}

onUpdate(() => {
  if (setting("page") === sourcePage) return;
  sourcePage = setting("page");
  pages.want({ picture: state.picture, page: sourcePage });
});

function sampleButton(name) {
  const src = `samples/${name}`;
  const onclick = async () => open(new File([await (await fetch(src)).blob()], name), false);
  return make("button", { onclick }, make("img", { src, alt: `Sample: ${name.split(".")[0]}` }));
}

export function acceptPictures() {
  $("samples").append(...state.catalogue.samples.map(sampleButton));
  $("samples").hidden = !state.catalogue.samples.length;
  for (const button of document.querySelectorAll("[data-pick]")) {
    button.onclick = () => $("file").click();
  }
  $("file").onchange = ({ target }) => {
    if (target.files.length) open(target.files[0], true);
    target.value = ""; // so that the same file can be picked again
  };
  addEventListener("paste", ({ clipboardData: { files } }) => files.length && open(files[0], false));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) document.body.classList.remove("dropping");
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (file) open(file, true);
    else notify("That was not a file. Save the picture first, or copy it and paste it here.");
  });
  document.body.dataset.ready = "";
}
