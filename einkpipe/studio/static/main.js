// Each module ties one part of the page to the state. The stage is first: its request matters most.

import "./stage.js";
import "./cropper.js";
import "./methods.js";
import "./saving.js";
import "./sending.js";
import "./settings.js";
import { loadCatalogue } from "./devices.js";
import { $, notify } from "./dom.js";
import { acceptPictures } from "./picture.js";

$("notice-close").onclick = () => notify();
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}
loadCatalogue().then(acceptPictures, (error) => notify(error.message));
