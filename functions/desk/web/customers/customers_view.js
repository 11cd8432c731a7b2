// The Customers view: everyone by name, or those who match a name, number or booking.

import { h } from "../lib/dom.js";
import { button } from "../lib/elements.js";
import { openCustomerForm } from "./customer_form.js";
import { customerList } from "./customer_list.js";
import { showCustomer } from "./customer_record.js";

const list = customerList(showCustomer);

/** @type {View} */
export const customersView = {
  name: "Customers",
  requires: "customers",
  reload: list.reload,
  enter: list.reload,
  draw: () => [
    h(
      "div",
      { className: "page" },
      h(
        "div",
        { className: "search" },
        list.field(),
        button("Add…", () => openCustomerForm(), { ariaLabel: "Add a customer" }),
      ),
      ...list.results(),
    ),
  ],
};
