// Talking to whatever serves the page: the hosted desk, which goes by a cookie, or the command, which goes by a token.

const THROTTLED_PAUSES_MS = [300, 900, 2000];
/** Longer than the endpoint itself waits. */
const TIMEOUT_MS = 35_000;
/** The demo keeps a salon for each open page. */
const pageId = crypto.randomUUID();

const fragment = location.hash.slice(1);
/** It stays in the address until it is used, so that "Open in browser" takes it along. */
export const invitationSecret = fragment.startsWith("sli_") ? fragment : "";
if (fragment && !invitationSecret) {
  // The token leaves the address bar, where it could be seen or bookmarked.
  sessionStorage.setItem("token", fragment);
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", () => location.reload());

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Never throws: a failure to connect is a refusal like any other.
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} extraHeaders Headers.
 * @returns {Promise<T | Refusal>}
 */
export async function post(path, body, extraHeaders = {}) {
  const token = sessionStorage.getItem("token") ?? "";
  const headers = { "content-type": "application/json", "x-page-token": token, "x-page-id": pageId, ...extraHeaders };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const send = () => fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal: timeout.signal });
  /** @type {(message: string) => Refusal} */
  const unavailable = (message) => ({ ok: false, error: "unavailable", message });
  try {
    let response = await send();
    // What the endpoint's throttle turns away has done nothing.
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
 * `unasked` says that the page is only keeping itself up to date.
 * @type {<T>(payload: object, unasked?: boolean) => Promise<Reply<T>>}
 */
export function postAction(payload, unasked = false) {
  const business = new URLSearchParams(location.search).get("business");
  return post(`staff?${new URLSearchParams({ ...(business && { business }), unasked: String(unasked) })}`, payload);
}

/** @type {<A extends Action>(action: A, fields: Fields<A>, unasked?: boolean) => Promise<Reply<Result<A>>>} */
export const callAction = (action, fields, unasked) => postAction({ action, ...fields }, unasked);
