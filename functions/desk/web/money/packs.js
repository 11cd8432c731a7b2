// A customer's packs: their list in the record, and the forms that sell one and adjust one.

import { formatDateWithYear } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, linkButton, pair, quiet, row } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { normaliseAmount } from "../lib/money.js";
import { closeTopPanel, openPanel, panelSaver } from "../lib/panel.js";
import { may, state, today } from "../lib/state.js";
import { counted } from "../lib/words.js";
import { methodChoice, rememberMethod } from "./methods.js";

/** @typedef {{customer_id: string, name: string, packs?: Api.PackView[]}} Holder */

/** @type {(pack: Api.PackView) => string} */
const describeLeft = ({ left, until }) => `${counted(left, "credit")} left, until ${formatDateWithYear(until)}`;

/**
 * The pack that has this `id` or, if the customer had none with it, the one that they have just been given.
 * @type {(holder: Holder, reply: Result<"set_pack">, id?: string) => Api.PackView}
 */
const changedPack = ({ packs: before = [] }, { packs }, id) =>
  packs.find((it) => it.id === id) ?? packs.findLast((it) => !before.some((old) => old.id === it.id)) ?? packs[0];

/** @type {(holder: Holder, fields: Omit<Fields<"set_pack">, "customer_id">) => Change<"set_pack">} */
const adjustment = (holder, fields) => ({
  action: "set_pack",
  fields: { customer_id: holder.customer_id, ...fields },
  subject: `Adjusting ${holder.name}’s pack`,
  describe(reply) {
    const pack = changedPack(holder, reply, fields.pack);
    return `${holder.name}’s ${pack.name} has ${describeLeft(pack)}.${fields.refund ? " The refund is recorded." : ""}`;
  },
});

/**
 * Given a pack of the settings, which has no `left`, the form brings in a balance with no sale.
 * @type {(holder: Holder, pack: Partial<Api.PackView>) => void}
 */
function openAdjustment(holder, { id = "", name, left, until = "" }) {
  const isNew = left === undefined;
  const was = { left: String(left ?? ""), until, refund: "", method: "" };
  const draft = { ...was };
  const saving = panelSaver(() => panel);
  const { input } = controlsFor(draft, saving.clearRefusal);
  /** @type {Panel} */
  const panel = {
    title: () => `${name}: ${holder.name}`,
    body: () => [
      isNew && quiet("This is for a pack that was paid for elsewhere, so it records no sale."),
      pair(
        input("Credits left", "left", { type: "number", min: "0", required: true }),
        input(isNew ? "Last date (optional)" : "Last date", "until", { type: "date", required: !isNew }),
      ),
      !isNew &&
        pair(
          input(`Refunded, in ${state.diary?.currency} (optional)`, "refund", { inputMode: "decimal" }),
          !!draft.refund && input("Method, such as cash", "method", { required: true }),
        ),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Save", saving.isBusy)],
    submit() {
      // A balance that was not touched is not sent, since a booking may have spent a credit meanwhile.
      const fields = {
        ...(draft.left !== was.left && { left: Number(draft.left) }),
        ...(draft.until !== was.until && { until: draft.until }),
        ...(draft.refund && { refund: normaliseAmount(draft.refund), method: draft.method }),
      };
      return Object.keys(fields).length ? saving.send(adjustment(holder, { pack: id, ...fields })) : closeTopPanel();
    },
  };
  openPanel(panel);
}

/** @type {(holder: Holder, onSale: Api.Pack[]) => void} */
function openSale(holder, onSale) {
  const draft = { pack: onSale[0].id, price: onSale[0].price };
  const chosen = () => onSale.find(({ id }) => id === draft.pack) ?? onSale[0];
  const saving = panelSaver(() => panel);
  const { input, select } = controlsFor(draft, (name) => {
    if (name === "pack") draft.price = chosen().price;
    saving.clearRefusal();
  });
  const methods = methodChoice(saving, (method) => {
    const price = normaliseAmount(draft.price);
    saving.send({
      action: "sell_pack",
      fields: { customer_id: holder.customer_id, pack: draft.pack, price, method },
      subject: `Selling ${holder.name} a pack`,
      describe(reply) {
        rememberMethod(method);
        const pack = changedPack(holder, reply);
        return `${holder.name} has bought ${pack.name}: ${describeLeft(pack)}.`;
      },
      undo: (reply) =>
        adjustment(holder, { pack: changedPack(holder, reply).id ?? "", left: 0, refund: price, method }),
    });
  });
  // For a kind of pack that the customer has, the server would set that one's balance instead.
  const hasOne = () => holder.packs?.some(({ name, until }) => name === chosen().name && until >= today());
  /** @type {Panel} */
  const panel = {
    title: () => `Sell a pack: ${holder.name}`,
    body: () => [
      select(
        "Pack",
        "pack",
        onSale.map(({ id, name }) => [id, name]),
      ),
      quiet(
        `${counted(chosen().count, "credit")}, for ${counted(chosen().valid_days, "day")}. New bookings spend them.`,
      ),
      input(`Price, in ${state.diary?.currency}`, "price", { required: true, inputMode: "decimal" }),
      methods.field(),
      !hasOne() && linkButton("Bring in a balance from elsewhere…", () => openAdjustment(holder, chosen())),
    ],
    outcome: () => saving.outcome(),
    buttons: methods.buttons,
    submit: methods.submit,
  };
  openPanel(panel);
}

/** @type {(holder: Holder) => Child} */
export function packList(holder) {
  const { packs = [] } = holder;
  const onSale = state.diary?.packs;
  /** @type {(pack: Api.PackView) => HTMLElement} */
  const packLine = (pack) =>
    h(
      "li",
      { key: pack.id },
      may("set_pack") ? linkButton(pack.name, () => openAdjustment(holder, pack)) : pack.name,
      " ",
      pack.until < today() && badge("ended"),
      quiet(describeLeft(pack)),
    );
  const sell =
    onSale && may("sell_pack") && button("Sell a pack…", () => openSale(holder, onSale), { className: "end" });
  return (
    (packs.length > 0 || sell) &&
    h(
      "div",
      { key: "packs" },
      row(h("h3", {}, "Packs"), sell),
      packs.length > 0 && h("ul", { className: "list" }, ...packs.toReversed().map(packLine)),
    )
  );
}
