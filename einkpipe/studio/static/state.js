// All that the user has chosen. The other modules change it with `update` and redraw when told.

export const state = {
  catalogue: null,
  file: null,
  picture: null, // the server's key for the file
  source: null, // the whole picture, small
  device: null,
  edits: {}, // by profile field
  models: {}, // by method
  machine: "",
  width: 200,
  unit: "mm",
  format: null,
  port: "emulator",
  isCropping: false,
  facts: null, // about the result on show
  problem: null, // why there is none
  screen: null, // the emulator's, and the request that it shows
};

const listeners = [];
export const onUpdate = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  if (state.picture) for (const listener of listeners) listener();
}

/** A value of undefined goes back to the profile's own. */
export const edit = (changes) => update({ edits: { ...state.edits, ...changes } });
export const setting = (name) => state.edits[name] ?? state.device.defaults[name];
export const isCutter = () => state.device.kind === "cutter";

/** For two-tone art, a cutter's own method gives way to outlines. */
export const methodShown = () => state.edits.method ?? state.facts?.method ?? setting("method");

const METHODS_OF = {
  strength: ["texture"],
  "dither.kernel": ["dither"],
  "tiles.size": ["ascii", "mosaic"],
  "style.scale": ["style"],
};

export function applies(name, method) {
  if (name === "tiles.size" && isCutter()) return false; // the material sets it
  return name in state.device.defaults && (METHODS_OF[name]?.includes(method) ?? true);
}

/** What the server is asked for: only the settings that differ from the profile and have effect. */
export function choices(named = state.edits.method) {
  const { defaults, models, name: device } = state.device;
  const method = named ?? defaults.method;
  const settings = {};
  if (named && (named !== defaults.method || isCutter())) settings.method = named;
  if (models[method]?.includes(state.models[method])) settings.model = state.models[method];
  for (const name of Object.keys(defaults)) {
    const value = state.edits[name];
    const differs = value !== undefined && String(value) !== String(defaults[name]);
    if (name !== "method" && differs && applies(name, method)) settings[name] = value;
  }
  const piece = { width: `${state.width}${state.unit}`, machine: state.machine || null };
  return { picture: state.picture, device, settings, ...(isCutter() ? piece : {}) };
}
