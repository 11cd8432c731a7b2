// Requests to the server. The hosted desk knows the user by a cookie, and `slotkeeper desk` by a token that it prints.

const THROTTLED_PAUSES_MS = [300, 900, 2000];
/** Longer than the hosted endpoint's own timeout, so that its answer is not cut off. */
const TIMEOUT_MS = 35_000;
/** Tells the demo's server which open page is asking, because it keeps a salon for each. */
const pageId = crypto.randomUUID();

const fragment = location.hash.slice(1);
/** An invitation stays in the address until it is used, so that a chat app's "Open in browser" takes it along. */
export const invitationSecret = fragment.startsWith("sli_") ? fragment : "";
/** The fields of a form that a link fills in. They too stay in the address until they are used. */
export const formFragment = fragment.startsWith("form=") ? fragment : "";
if (fragment && !invitationSecret && !formFragment) {
  // Take the token out of the address bar, where it could be seen or bookmarked.
  sessionStorage.setItem("token", fragment);
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", () => location.reload());

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Posts JSON. It never throws: a failure to connect comes back as the refusal `unavailable`.
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} extraHeaders
 * @returns {Promise<T | Refusal>}
 */
export async function post(path, body, extraHeaders = {}) {
  const token = sessionStorage.getItem("token") ?? "";
  const headers = { "content-type": "application/json", "x-page-token": token, "x-page-id": pageId, ...extraHeaders };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const send = () => fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal: timeout.signal });
  /** @type {(message: string) => Refusal} */
  const unavailable = (message) => ({ ok: false, error: "unavailable", reason: "unavailable", message });
  try {
    let response = await send();
    // A throttled request has done nothing, so it is safe to send again.
    for (const milliseconds of THROTTLED_PAUSES_MS)
      if (response.status === 429) response = await pause(milliseconds).then(send);
    const answer = response.ok ? await response.json() : await response.json().catch(() => ({}));
    if (response.ok || answer.ok === false) return answer;
    if (response.status === 401) return unavailable("Open the whole address that the slotkeeper command printed.");
    return unavailable(`Slotkeeper is not answering properly (${response.status}).`);
  } catch {
    return unavailable("Slotkeeper is not answering. Check the connection.");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Sends a staff action. `unasked` tells the server that no one is at the page, which is only keeping itself up to date.
 * @type {<T>(payload: object, unasked?: boolean) => Promise<Reply<T>>}
 */
export function postAction(payload, unasked = false) {
  const business = new URLSearchParams(location.search).get("business");
  return post(`staff?${new URLSearchParams({ ...(business && { business }), unasked: String(unasked) })}`, payload);
}

/**
 * Like `postAction`, with the fields and the reply typed by the action's name.
 * @type {<A extends Action>(action: A, fields: Fields<A>, unasked?: boolean) => Promise<Reply<Result<A>>>}
 */
export const callAction = (action, fields, unasked) => postAction({ action, ...fields }, unasked);
