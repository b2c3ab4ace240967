import { proof, signInAgain } from "./sign-in-form.js";

/** A refusal by the server, or the lack of an answer. */
export class Fault extends Error {
  /**
   * @param {number} status 0 when the server did not answer
   * @param {{error?: string, fields?: Record<string, string>, conflict?: any}} body
   */
  constructor(status, body) {
    super(body.error ?? `The server answered with status ${status}.`);
    this.status = status;
    this.fields = body.fields ?? {};
    this.conflict = body.conflict;
  }
}

/**
 * Calls the API, and throws a Fault unless it succeeds.
 * @param {string} method
 * @param {string} path from /api/v1, such as "/apps"
 * @param {unknown} [body] sent as JSON, or as it is if it is a file
 * @param {(text: string) => any} [parse] reads the answer
 * @returns {Promise<any>}
 */
export async function call(method, path, body, parse = JSON.parse) {
  const raw = body instanceof Blob;
  const response = await fetch(`/api/v1${path}`, {
    method,
    headers: { "Content-Type": raw ? "application/octet-stream" : "application/json", ...proof() },
    body: raw ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Fault(0, { error: "The server does not answer. Check that it is running, then try again." });
  });
  if (response.status === 401) {
    if (await signInAgain()) return call(method, path, body, parse);
    throw new Fault(401, { error: "You are signed out. Try again, and sign in when asked." });
  }
  if (!response.ok) throw new Fault(response.status, await response.text().then(parse).catch(() => ({})));
  return response.status === 204 ? {} : response.text().then(parse);
}

/**
 * Closes a session. keepalive lets the request outlive the page. If it is lost, the server closes the idle browser itself.
 * @param {string} path such as "/sessions/ID"
 */
export function closeSession(path) {
  fetch(`/api/v1${path}`, { method: "DELETE", headers: proof(), keepalive: true }).catch(() => {});
}
