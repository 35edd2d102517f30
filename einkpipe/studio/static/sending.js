// Sending to a panel or to the emulator, and setting up a new board.

import { ask, get, lines } from "./api.js";
import { $, fillSelect, percent, say } from "./dom.js";
import { showScreen } from "./stage.js";
import { choices, onUpdate, state, update } from "./state.js";

const EMULATOR = "emulator";
const LOOK_FOR_PORTS_MS = 3000;
const STAGES = {
  connecting: "Connecting…",
  waiting: "Letting the panel rest…",
  sending: "Sending…",
  refreshing: "The panel is refreshing…",
};
let ports = [];
let stopper = null;
let outcome = null; // of the last sending, for as long as the choices stay the same

const keyNow = () => JSON.stringify([choices(), state.port]);

async function lookForPorts() {
  if ((state.picture && !state.device.serial) || document.hidden || stopper) return;
  const found = await get("ports").catch(() => ports);
  if (JSON.stringify(found) === JSON.stringify(ports)) return;
  ports = found;
  update();
}

function showProgress({ stage, done, total }) {
  const isCounted = stage === "sending" && total;
  if (isCounted) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
  $("progress").title = isCounted ? percent(done / total) : "";
  if (stage in STAGES && $("send-status").textContent !== STAGES[stage]) {
    say($("send-status"), STAGES[stage]);
  }
}

async function deliver(asked, port) {
  for await (const news of lines(await ask("send", { ...asked, port }, stopper.signal))) {
    if (news.error) throw new Error(news.error);
    if (news.sent) return news;
    showProgress(news);
  }
  throw new Error("The sending broke off. Try again.");
}

async function send() {
  const [asked, key] = [choices(), keyNow()];
  stopper = new AbortController();
  showProgress({ stage: "connecting" });
  update();
  try {
    const { sent, screen } = await deliver(asked, state.port);
    if (screen) {
      const bytes = Uint8Array.from(atob(screen), (character) => character.charCodeAt(0));
      showScreen(await createImageBitmap(new Blob([bytes])), asked);
    }
    const where = screen ? "The preview shows what the emulator received." : "It is on the panel.";
    outcome = { text: `Sent ${sent.bytes_sent.toLocaleString("en")} bytes. ${where}`, tone: "good" };
  } catch (error) {
    const stopped = "Stopped. The panel powers down safely.";
    outcome = error.name === "AbortError" ? { text: stopped } : { text: error.message, tone: "bad" };
  }
  // A failure must be seen even if the choices have moved on meanwhile.
  outcome.key = outcome.tone === "good" ? key : keyNow();
  stopper = null;
  update();
}

async function install() {
  $("install").disabled = true;
  say($("install-status"), "Copying the bridge. Leave the board plugged in…");
  try {
    const choice = { port: state.port, board: $("board").value, pins: $("pins").value };
    const { backup } = await (await ask("bridge", choice)).json();
    const kept = backup ? ` Its own program is kept as ${backup}.` : "";
    say($("install-status"), `The board is ready for pictures.${kept}`, "good");
  } catch (error) {
    say($("install-status"), error.message, "bad");
  }
  $("install").disabled = false;
}

function advice() {
  if (state.port !== EMULATOR) return "";
  return ports.length
    ? "The emulator is a stand-in. For a real panel, choose its port."
    : "No board is plugged in. The emulator stands in for one.";
}

onUpdate(() => {
  $("sending").hidden = !state.device.serial;
  const listed = ports.map(({ name, description }) => [name, `${name}: ${description}`]);
  // An unplugged board stays chosen: falling back to the emulator would pass for success.
  if (state.port !== EMULATOR && !ports.some(({ name }) => name === state.port)) {
    listed.push([state.port, `${state.port}: unplugged`]);
  }
  fillSelect($("port"), [[EMULATOR, "Emulator"], ...listed], state.port);
  const target = state.port === EMULATOR ? "emulator" : "panel";
  $("send").firstChild.textContent = stopper ? "Stop" : `Send to the ${target}`;
  $("send").lastChild.toggleAttribute("hidden", Boolean(stopper));
  $("send").disabled = !stopper && Boolean(state.problem);
  $("port").disabled = Boolean(stopper);
  $("progress").hidden = !stopper;
  $("new-board").hidden = state.port === EMULATOR || !state.device.needs_bridge || Boolean(stopper);
  if (stopper) return;
  const { text, tone } = outcome?.key === keyNow() ? outcome : { text: advice() };
  if ($("send-status").textContent !== text) say($("send-status"), text, tone);
});

$("port").oninput = ({ target }) => update({ port: target.value });
$("port").onfocus = lookForPorts;
// The second click of a double click would stop what the first began.
$("send").onclick = ({ detail }) => (stopper ? detail < 2 && stopper.abort() : send());
$("new-board").onclick = () => {
  const boards = state.catalogue.boards.map((name) => [name, name]);
  fillSelect($("board"), [["", "Choose your board"], ...boards], "");
  $("install").textContent = `Install on ${state.port}`;
  $("install").disabled = true;
  say($("install-status"), "");
  $("bridge").showModal();
};
$("board").oninput = ({ target }) => ($("install").disabled = !target.value);
$("install").onclick = install;
lookForPorts();
setInterval(lookForPorts, LOOK_FOR_PORTS_MS);
