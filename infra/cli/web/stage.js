// What a scene can do: speak a scripted line, or make a real call and show its reply.

import { callAction, post, postAction } from "../../../functions/desk/web/lib/api.js";
import { h } from "../../../functions/desk/web/lib/dom.js";
import { badge, quiet } from "../../../functions/desk/web/lib/elements.js";
import { callTool } from "./mcp.js";

const PAUSE_MS = 1100;

/** @type {(name: string, input: object, reply: ToolReply) => HTMLElement} */
export function callCard(name, input, reply) {
  const outcome = h("span", { className: "end" }, badge(reply.ok ? (reply.status ?? "ok") : "refused"));
  return h(
    "details",
    { className: "call" },
    h(
      "summary",
      {},
      h("span", { className: "row" }, h("code", {}, name), outcome),
      !reply.ok && h("span", { className: "why" }, h("code", {}, reply.error), ` ${reply.message}`),
    ),
    h("pre", {}, `${JSON.stringify(input, null, 2)}\n→ ${JSON.stringify(reply, null, 2)}`),
  );
}

/**
 * @typedef {object} StageOptions
 * @property {HTMLElement} chat
 * @property {string} key The agent's key, which has the role `customer`.
 * @property {AbortSignal} signal Ends the scene when another is chosen.
 * @property {() => boolean} hurried
 * @property {(date?: string) => Promise<void>} refresh
 * @property {() => Promise<Reply>} verify
 */

/** @param {StageOptions} setting */
export function stage({ chat, key, signal, hurried, refresh, verify }) {
  /** @type {(element: HTMLElement) => Promise<void>} */
  async function append(element) {
    signal.throwIfAborted();
    chat.append(element);
    chat.scrollTop = chat.scrollHeight;
    await new Promise((resolve) => setTimeout(resolve, hurried() ? 0 : PAUSE_MS));
    signal.throwIfAborted();
  }

  /** @type {(side: string, who: string, text: string) => Promise<void>} */
  const line = (side, who, text) => append(h("p", { className: `line ${side}` }, h("small", {}, who), text));

  /** @type {(name: string, input: object, reply: ToolReply) => Promise<ToolReply>} */
  async function showCall(name, input, reply) {
    await refresh();
    await append(callCard(name, input, reply));
    return reply;
  }

  return {
    /** @type {(who: string, text: string) => Promise<void>} */
    customer: (who, text) => line("customer", who, text),
    /** @type {(text: string) => Promise<void>} */
    agent: (text) => line("agent", "Agent", text),
    /** @type {(text: string) => Promise<void>} */
    aside: (text) => append(quiet(text)),
    /** @type {(text: string) => Promise<void>} */
    moral: (text) => append(h("p", { className: "notice good moral" }, text)),
    /** @type {(caller: string, name: string, input: object) => Promise<ToolReply>} */
    tool: async (caller, name, input) => showCall(name, input, await callTool({ key, caller }, name, input)),
    /** @type {(action: string, fields: object) => Promise<ToolReply>} */
    staff: async (action, fields) => showCall(`staff: ${action}`, fields, await postAction({ action, ...fields })),
    verify: async () => showCall("staff: verify", {}, await verify()),
    tamper: async () => showCall("a direct edit of the table", { actor: "staff:Bia" }, await post("/tamper", {})),
    /** @type {(phone: string) => Promise<string | undefined>} */
    idOf: async (phone) => expect("ok", await callAction("bookings", { customer_phone: phone })).bookings?.[0].id,
    show: refresh,
  };
}

/**
 * Stops the scene unless the real reply has the outcome that the script's next lines assume.
 * @type {(outcome: string, reply: ToolReply) => ToolReply}
 */
export function expect(outcome, reply) {
  const actual = reply.error ?? reply.status ?? "ok";
  if (actual !== outcome) throw new Error(`The script expected ${outcome}, but the server answered ${actual}.`);
  return reply;
}
