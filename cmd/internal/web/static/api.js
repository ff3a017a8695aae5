// Calls to the server, and the events that it sends.
/** @import { Events, Result } from "./types.js" */
import { confirmDialog } from "./dialogs.js";
import { el, toast } from "./dom.js";

/**
 * The workspace that the page shows. Each request names it, and the server refuses the request
 * if it has switched to another.
 */
export const pageWorkspace = { root: "" };

/**
 * Stores the page key, which every request needs in addition to the cookie. The server passes
 * it in the URL's fragment, which browsers never send. The origin's tabs share the stored key,
 * so after a server restart they all work again once one of them has opened the new URL.
 */
function storePageKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!given) return;
  localStorage.setItem("kazma-page-key", given);
  history.replaceState(null, "", location.pathname);
}

storePageKey();

/** A request that the server answered with an error. */
export class RequestError extends Error {
  /**
   * @param {Result} result
   * @param {number} status
   */
  constructor(result, status) {
    // A command that has failed gives its reason in its output. The error only has its exit status.
    super(result.exit_code === undefined ? result.error : `${result.output?.trim() ?? ""}\n${result.error}`.trim());
    this.result = result;
    this.status = status;
  }
}

/** A request that got no answer. */
export class ConnectionError extends Error {
  message = "Kazma does not answer. Is `kazma serve` still running?";
}

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function request(method, route, body, signal) {
  const workspace = route === "events" ? "" : encodeURIComponent(pageWorkspace.root);
  const pageKey = localStorage.getItem("kazma-page-key") ?? "";
  const headers = { "Content-Type": "application/json", "Kazma-Workspace": workspace, "Kazma-Page-Key": pageKey };
  const response = await fetch(`/api/${route}`, { method, headers, body: body && JSON.stringify(body), signal }).catch((error) => {
    throw signal?.aborted ? error : new ConnectionError();
  });
  if (!response.ok) throw new RequestError(await response.json(), response.status);
  return response;
}

/**
 * Sends a request and returns the server's answer. If that answer is an error, it throws a RequestError.
 * @template [T=Result]
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<T & Result>}
 */
export async function send(method, route, body) {
  const result = await (await request(method, route, body)).json();
  if (result.status === "error") throw new RequestError(result, 200);
  return result;
}

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @returns {Promise<T>}
 */
export const get = (route, query) => send("GET", `${route}?${new URLSearchParams(query)}`);

/**
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<Result>}
 */
export const post = (route, body) => send("POST", route, body);

/**
 * Carries out an action of the user's own. The server makes its card, accepts it, and answers once it has ended.
 * @param {string} route
 * @param {object} body
 */
export const act = (route, body) => post(`${route}?accept=1`, body);

/**
 * Starts a command. If it could not be undone, it asks whether to run it anyway, and returns null if the user declines.
 * @param {string} route
 * @param {object} body
 */
export async function startCommand(route, body) {
  try {
    return await post(route, body);
  } catch (error) {
    if (!(error instanceof RequestError && error.result.needs_without_undo)) throw error;
    const agreed = await confirmDialog("Run without undo?", "Run without undo", el("p", {}, error.result.cause));
    return agreed ? await post(route, { ...body, without_undo: true }) : null;
  }
}

/** @param {unknown} error */
export const isStale = (error) => error instanceof RequestError && !!error.result.stale;

/**
 * Shows the first line of an action's result in a toast. The card has the full result.
 * @param {Result} result
 */
export const toastResult = (result) => toast(result.output?.split("\n")[0] ?? "Done");

/**
 * Reads the server's events until their stream ends.
 * @template T
 * @param {AbortSignal} signal
 * @param {(name: string, data: T) => void} each also called for a keep-alive, with no name
 */
export async function readEvents(signal, each) {
  const response = await request("GET", "events", undefined, signal);
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const read = await reader.read();
    if (read.done) return;
    const blocks = (rest + read.value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, name = "", data = "null"] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      each(name, JSON.parse(data));
    }
  }
}

const bus = new EventTarget();

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(data: Events[Name]) => unknown} listener
 * @param {AbortSignal} [signal] removes the listener when it is aborted
 */
export function on(name, listener, signal) {
  bus.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
}

/**
 * @param {string} name
 * @param {object} detail
 */
export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

/**
 * Wraps a refresh so that only one runs at a time. All calls made while one is running share a single further run.
 * @param {() => Promise<unknown>} refresh
 */
export function coalesced(refresh) {
  let running = Promise.resolve();
  let queued = false;
  return () => {
    if (queued) return running;
    queued = true;
    const next = async () => {
      queued = false;
      await refresh();
    };
    running = running.then(next, next);
    return running;
  };
}
