// Building the page, and bringing it up to date in place. Text only ever becomes text nodes, never markup.

/** @type {WeakMap<Node, Record<string, any>>} */
const assignedProperties = new WeakMap();
/** Those that the user changes too. */
const USER_EDITABLE = ["value", "checked", "selected"];

/** @type {(children: Child[]) => Node[]} */
const toNodes = (children) => children.flatMap((it) => (it ? [typeof it === "string" ? new Text(it) : it] : []));

/** @type {(element: HTMLElement & Record<string, any>, properties: Record<string, any>) => void} */
function assign(element, properties) {
  const old = assignedProperties.get(element) ?? {};
  for (const name of new Set([...Object.keys(properties), ...Object.keys(old)])) {
    const value = properties[name];
    if (
      name === "key" ||
      (value === undefined ? old[name] === undefined : value === (USER_EDITABLE.includes(name) ? element : old)[name])
    )
      continue;
    if (name !== "vars") element[name] = value ?? Reflect.get(document.createElement(element.localName), name);
    else for (const [variable, it] of Object.entries(value ?? {})) element.style.setProperty(`--${variable}`, it);
  }
  assignedProperties.set(element, properties);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...toNodes(children));
  assign(element, properties);
  return element;
}

/**
 * Each node under its id or key, or else under its place among those of its kind.
 * @type {(siblings: Iterable<Node>) => Map<string, Node>}
 */
function byKey(siblings) {
  const found = new Map();
  const counts = new Map();
  for (const node of siblings) {
    const kind = `${node.nodeName} ${assignedProperties.get(node)?.id ?? assignedProperties.get(node)?.key ?? ""}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    found.set(`${kind} ${counts.get(kind)}`, node);
  }
  return found;
}

/**
 * Makes `parent` hold the like of `children`. What is there already stays, with its focus, typing and scrolling.
 * @type {(parent: Node, ...children: Child[]) => void}
 */
export function update(parent, ...children) {
  const old = byKey(parent.childNodes);
  const wanted = byKey(toNodes(children));
  for (const [key, node] of old) if (!wanted.has(key)) parent.removeChild(node);
  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const kept = old.get(key);
    if (kept instanceof HTMLElement) {
      update(kept, ...fresh.childNodes);
      assign(kept, assignedProperties.get(fresh) ?? {});
    } else if (kept && kept.nodeValue !== fresh.nodeValue) kept.nodeValue = fresh.nodeValue;
    if (next && kept === next) next = next.nextSibling;
    else parent.insertBefore(kept ?? fresh, next);
  }
}

/**
 * Replaces what `parent` holds with these very nodes.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export const replaceContent = (parent, ...children) => parent.replaceChildren(...toNodes(children));

/** @type {(id: string) => HTMLElement} */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @type {(event: Event) => string} */
export const enteredValue = ({ currentTarget }) => Reflect.get(currentTarget ?? {}, "value");
