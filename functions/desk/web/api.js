// Talking to whatever serves the page: the hosted desk, which goes by a cookie, or the command, which goes by a token.

const THROTTLED_PAUSES_MS = [300, 900, 2000];

/** The fragment's secret leaves the address bar, where it could be seen or bookmarked. */
const fragment = location.hash.slice(1);
export const invitation = fragment.startsWith("sli_") ? fragment : "";
if (fragment && !invitation) sessionStorage.setItem("token", fragment);
// An invitation stays until it is used, so that "Open in browser" takes it along.
if (!invitation) history.replaceState(null, "", location.pathname + location.search);
addEventListener("hashchange", () => location.reload());

/**
 * Never throws: a failure to connect is a refusal like any other.
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} headers
 * @returns {Promise<T | Refusal>}
 */
export async function post(path, body, headers = {}) {
  const own = { "content-type": "application/json", "x-page-token": sessionStorage.getItem("token") ?? "" };
  const send = () => fetch(path, { method: "POST", headers: { ...own, ...headers }, body: JSON.stringify(body) });
  /** @type {(message: string) => Refusal} */
  const unavailable = (message) => ({ ok: false, error: "unavailable", message });
  try {
    let response = await send();
    // What the endpoint's throttle turns away has done nothing.
    for (const pause of THROTTLED_PAUSES_MS) {
      if (response.status !== 429) break;
      await new Promise((resolve) => setTimeout(resolve, pause));
      response = await send();
    }
    const answer = await response.json().catch(() => ({}));
    if (response.ok || answer.ok === false) return answer;
    if (response.status === 401) return unavailable("Open the whole address that the slotkeeper command printed.");
    return unavailable(`Slotkeeper is not answering properly (${response.status}). Try again.`);
  } catch {
    return unavailable("Slotkeeper is not answering. Check the connection.");
  }
}

/**
 * @template T
 * @param {string} action
 * @param {object} fields
 * @param {boolean} unasked The page is only keeping itself up to date.
 * @returns {Promise<Reply<T>>}
 */
export function staff(action, fields = {}, unasked = false) {
  const business = new URLSearchParams(location.search).get("business");
  return post(`staff?${new URLSearchParams({ ...(business && { business }), unasked: String(unasked) })}`, {
    action,
    ...fields,
  });
}
