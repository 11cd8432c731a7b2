// Builds DOM elements, and updates the page in place. Text only ever becomes text nodes, never markup.

/**
 * The properties that each element was last given, so that an update sets only those that changed.
 * @type {WeakMap<Node, Record<string, any>>}
 */
const assignedProperties = new WeakMap();
/** The user changes these properties too, so they are compared with the element and not with their last value. */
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
 * Makes an element, as in `h("p", { className: "quiet" }, "Hello")`. A child that is false, null or empty is left out.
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
 * Indexes sibling nodes by their id or `key`. A node with neither goes by its position among those of its tag.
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
 * Makes the content of `parent` match `children`. A node that is there already is kept, with its focus, typing and
 * scrolling.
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
 * Replaces the content of `parent` with these very nodes, keeping none of the old ones.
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
