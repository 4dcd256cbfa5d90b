/** The REST API, from a page: the session cookie with CSRF, typed errors, and jobs waited for. */

const ROOT = "/api/v1/";
/** These read LifeHistory as Life unless they are told to keep its marks, as the pages always do. */
const READERS = ["evolve/", "identify/", "population/", "render/", "patterns/", "patterns/search/", "rooms/"];

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server could not be reached
   * @param {{code: string, detail: string, [extra: string]: any}} body
   */
  constructor(status, body) {
    super(body.detail);
    this.status = status;
    this.code = body.code;
    this.body = body;
  }
}

/**
 * @typedef {object} Options
 * @property {object | string} [body] a string, Blob or FormData goes as it is; anything else as JSON
 * @property {Record<string, string | number | boolean | null | undefined>} [query]
 * @property {AbortSignal} [signal] aborting also cancels a job that is being waited for
 */

/** The cookie is preferred, since logging in from another tab replaces the token that this page came with. */
function csrfToken() {
  const fromPage = document.querySelector('meta[name="csrf-token"]')?.getAttribute("content");
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? fromPage ?? "";
}

/**
 * @param {Options["body"]} body
 * @returns {{body?: BodyInit, type?: string}}
 */
function encode(body) {
  if (body === undefined || body instanceof FormData) return { body };
  if (body instanceof Blob) return { body, type: "application/octet-stream" };
  if (typeof body === "string") return { body, type: "text/plain; charset=utf-8" };
  return { body: JSON.stringify(body), type: "application/json" };
}

/**
 * Send a request and return the response, if it is a success.
 * @param {string} method
 * @param {string} path under /api/v1/, or a whole address
 * @param {Options} [options]
 */
export async function request(method, path, { body, query = {}, signal } = {}) {
  const url = new URL(path, location.origin + ROOT);
  if (method === "POST" && READERS.includes(path)) url.searchParams.set("states", "all");
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  const content = encode(body);
  const headers = { "X-CSRFToken": csrfToken(), ...(content.type && { "Content-Type": content.type }) };
  const response = await fetch(url, { method, headers, body: content.body, signal }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new ApiError(0, { code: "offline", detail: "The server cannot be reached. Check your connection." });
  });
  if (response.ok) return response;
  const unexplained = { code: "server_error", detail: `The server answered with error ${response.status}.` };
  throw new ApiError(response.status, await response.json().catch(() => unexplained));
}

/**
 * Poll a job until it ends, and return its result.
 * @param {{id: string, state: string, result: any, error?: any}} job
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function finished(job, signal) {
  const path = `jobs/${job.id}/`;
  for (let pause = 100; job.state === "queued" || job.state === "running"; pause = Math.min(pause * 1.5, 1000)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (signal?.aborted) {
      await request("DELETE", path).catch(() => {}); // it may have just ended
      throw signal.reason;
    }
    job = await (await request("GET", path)).json();
  }
  if (job.state === "done") return job.result;
  throw new ApiError(422, { code: job.state, detail: "The work was not finished.", ...(job.error ?? job.result) });
}

/**
 * Send a request and return its JSON or, if the answer is a job, that job's result.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function api(method, path, options = {}) {
  const response = await request(method, path, options);
  if (response.status === 204) return null;
  const answer = await response.json();
  return response.status === 202 ? finished(answer, options.signal) : answer;
}

/** @typedef {{id: number, name: string, is_guest: boolean}} Person */

/** @type {Promise<Person> | undefined} */
let asking;

/**
 * Who this browser is, made a guest if it was nobody. Call it before anything that needs an owner.
 * @returns {Promise<Person>}
 */
export function ensurePerson() {
  asking ??= api("POST", "me/", { body: {} }).finally(() => {
    asking = undefined;
  });
  return asking;
}
