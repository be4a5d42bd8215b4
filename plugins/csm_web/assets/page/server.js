// Requests to the server, and the panels that wait for them.

import { byId, make } from "./nodes.js";

export async function send(name, parameters, options) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`, options).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `the server answered ${response.status}`);
}

export const ask = async (name, parameters, options) => (await send(name, parameters, options)).json();

/** What a panel shows while it waits belongs to the last query, so it must not be clicked. */
export const wait = (panel) => (panel.ariaBusy = panel.inert = true);

/** Fill a panel when its content arrives, unless a newer request has taken over. Says whether it came. */
export async function fill(id, signal, content) {
  const panel = byId(id);
  wait(panel);
  let came = true;
  const node = await content.catch((error) => {
    came = false;
    return make("p", { className: "empty failure", role: "alert" }, `Could not load this: ${error.message}`);
  });
  if (signal.aborted) return false;
  panel.replaceChildren(node);
  panel.ariaBusy = panel.inert = false;
  return came;
}
