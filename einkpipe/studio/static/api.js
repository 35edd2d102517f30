// Requests to the studio's server. A failure is an Error whose message is fit to show.

import { state, update } from "./state.js";

const FORGOTTEN = 410;
const GONE = "The studio has stopped. Start it again with “einkpipe studio”, and use the new page.";

async function request(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(GONE);
  }
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

export const get = async (path) => (await request(path)).json();

export async function upload(file) {
  const path = `pictures?name=${encodeURIComponent(file.name)}`;
  return (await (await request(path, { method: "POST", body: file })).json()).picture;
}

export async function ask(path, choices, signal) {
  const post = (body) => request(path, { method: "POST", body: JSON.stringify(body), signal });
  try {
    return await post(choices);
  } catch (error) {
    if (error.status !== FORGOTTEN || choices.picture !== state.picture) throw error;
    const picture = await upload(state.file); // other tabs have pushed it out
    if (choices.picture === state.picture) update({ picture });
    return post({ ...choices, picture });
  }
}

export async function askFile(path, choices) {
  const response = await ask(path, choices);
  return { facts: JSON.parse(response.headers.get("X-Facts")), blob: await response.blob() };
}

export async function askPicture(path, choices) {
  const { facts, blob } = await askFile(path, choices);
  return { facts, bitmap: await createImageBitmap(blob) };
}

/** Each line of JSON, as it arrives. */
export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}
