// What several views say about a customer: a link to the record, its note, and another record that may be theirs too.

import { h } from "../lib/dom.js";
import { button, linkButton } from "../lib/elements.js";
import { openers } from "../lib/panel.js";
import { may } from "../lib/state.js";

/**
 * The customer's name, which opens their record for those who may see it.
 * @type {(customer: CustomerKey & {name: string}) => HTMLElement}
 */
export const customerLink = (customer) =>
  may("customer") ? linkButton(customer.name, () => openers.customer(customer)) : h("strong", {}, customer.name);

/** @type {(label: string, note: string | undefined) => Child} */
export const noteNotice = (label, note) =>
  note && h("p", { key: label, className: "notice written" }, h("strong", {}, `${label}: `), note);

/** @type {(other: Api.BriefCustomer, merge: (() => void) | false) => HTMLElement} */
export const duplicateNotice = (other, merge) =>
  h(
    "div",
    { key: other.customer_id, className: "notice stack" },
    h("p", {}, "May be the same person as ", customerLink(other), other.note ? ", whose note says:" : "."),
    other.note && h("p", { className: "written" }, other.note),
    merge && may("merge_customers") && button("Merge the two…", merge),
  );
