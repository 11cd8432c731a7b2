// The demo's console, for calling any tool by hand.

import { h, replaceContent } from "../../../functions/desk/web/lib/dom.js";
import { errorNotice, field, options, quiet } from "../../../functions/desk/web/lib/elements.js";
import { codeLabel } from "../../../functions/desk/web/lib/words.js";
import { callTool, mcp } from "./mcp.js";
import { THURSDAY } from "./scenes.js";
import { callCard } from "./stage.js";

/** @type {Record<string, unknown>} */
const EXAMPLES = {
  service: "haircut",
  date: THURSDAY,
  time: "11:00",
  customer_name: "Rui Melo",
  customer_phone: "+5511955550101",
  phone: "+5511955550102",
  period: "week",
};

/** @type {(keys: Record<string, string>, refresh: (date?: string) => Promise<void>) => HTMLElement} */
export function toolConsole(keys, refresh) {
  const role = h("select", {}, ...options(Object.keys(keys).map((name) => [name, codeLabel(name)])));
  const caller = h("input", { type: "tel", placeholder: "None" });
  const tool = h("select");
  const input = h("textarea", { rows: 9, spellcheck: false });
  const description = h("div");
  const results = h("div", { className: "results" });
  /** @type {Tool[]} */
  let tools = [];

  function describe() {
    const chosen = tools[tool.selectedIndex];
    const fields = Object.entries(chosen.inputSchema.properties);
    const example = fields.map(([name, { type }]) => [name, EXAMPLES[name] ?? (type === "boolean" ? false : null)]);
    input.value = JSON.stringify(Object.fromEntries(example), null, 2);
    replaceContent(description, quiet(chosen.description));
  }

  async function list() {
    /** @type {McpReply<{tools: Tool[]}>} */
    const listed = await mcp({ key: keys[role.value] }, "tools/list", {});
    if (!listed.ok) return replaceContent(description, errorNotice(listed.message));
    tools = listed.tools;
    const names = tools.map(({ name }) => /** @type {Choice} */ ([name, name]));
    replaceContent(tool, ...options(names, tool.value));
    describe();
  }

  const who = h("div", { className: "fields" }, field("Key", role), field("Caller’s number", caller));
  const submit = h("button", { className: "primary" }, "Call");
  const form = h("form", {}, who, field("Tool", tool), description, field("Arguments", input), submit, results);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const given = JSON.parse(input.value);
      const reply = await callTool({ key: keys[role.value], caller: caller.value }, tool.value, given);
      replaceContent(results, Object.assign(callCard(tool.value, given, reply), { open: true }));
      await refresh(reply.booking?.date);
    } catch (error) {
      replaceContent(results, errorNotice(`The arguments are not JSON. ${error}`));
    }
  };
  role.onchange = list;
  tool.onchange = describe;
  list();
  return form;
}
