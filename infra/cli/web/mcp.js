// Calling the demo's MCP endpoint.

import { post } from "../../../functions/desk/web/lib/api.js";

/**
 * One request to the MCP endpoint, as any client would make it.
 * @template T
 * @param {{key: string, caller?: string}} who
 * @param {string} method
 * @param {object} params
 * @returns {Promise<McpReply<T>>}
 */
export async function mcp({ key, caller = "" }, method, params) {
  const headers = {
    authorization: `Bearer ${key}`,
    "x-caller-phone": caller.replace(/[^ -~]/g, ""),
    "mcp-protocol-version": "2025-11-25",
  };
  /** @type {{result: T} | {error: {code: number, message: string}} | Refusal} */
  const answer = await post("/mcp", { jsonrpc: "2.0", id: 1, method, params }, headers);
  if ("ok" in answer) return answer;
  if ("result" in answer) return { ok: true, ...answer.result };
  return { ok: false, error: String(answer.error.code), message: answer.error.message };
}

/** @type {(who: {key: string, caller?: string}, name: string, input: object) => Promise<ToolReply>} */
export async function callTool(who, name, input) {
  /** @type {McpReply<{content: {text: string}[]}>} */
  const result = await mcp(who, "tools/call", { name, arguments: input });
  return result.ok ? JSON.parse(result.content[0].text) : result;
}
