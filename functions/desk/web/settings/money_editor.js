// The Money section of Settings: who pays deposits and how, and the packs that are on sale.

import { h } from "../lib/dom.js";
import { notice, pair, quiet, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { limits, state } from "../lib/state.js";
import { capitalised } from "../lib/words.js";
import { DEPOSIT_FROM } from "./business_file.js";
import { addForm, entry } from "./entries.js";

/** @typedef {import("./business_file.js").BusinessFile} BusinessFile */
/** @typedef {import("./business_file.js").Pack} Pack */

/**
 * A rule that goes back to its default leaves the file.
 * @type {(file: BusinessFile) => Child[]}
 */
function depositFields(file) {
  const shown = { deposit_from: file.rules?.deposit_from ?? "everyone", hold_minutes: file.rules?.hold_minutes };
  const { input, select } = controlsFor(shown, (name) => {
    file.rules = { ...file.rules, [name]: shown[name] === "everyone" ? undefined : shown[name] };
  });
  const asking = file.services.filter(({ deposit }) => deposit).map(({ name }) => name);
  return [
    quiet(asking.length ? `Asked for: ${asking.join(", ")}.` : "No service asks for one.", " Set each under Services."),
    select(
      "Who pays a deposit",
      "deposit_from",
      Object.entries(DEPOSIT_FROM).map(([who, words]) => [who, capitalised(words)]),
    ),
    input("Minutes to hold an unpaid booking", "hold_minutes", { type: "number", min: "1", placeholder: "30" }),
    controlsFor(file).textArea("How to pay, if Stripe is not connected", "how_to_pay", limits().how_to_pay_length),
    quiet("Without Stripe, you record each deposit yourself, so hold bookings for long enough to see the money."),
  ];
}

/** @type {(pack: Pack, serviceId: string, isCovered: boolean) => void} */
export function setCovered(pack, serviceId, isCovered) {
  pack.services = [...pack.services.filter((id) => id !== serviceId), ...(isCovered ? [serviceId] : [])];
}

/** @type {(file: BusinessFile, pack: Pack) => Child[]} */
function packFields(file, pack) {
  const { input } = controlsFor(pack);
  const boxes = file.services.map(({ id, name }) => {
    const box = { isTicked: pack.services.includes(id) };
    return controlsFor(box, () => setCovered(pack, id, box.isTicked)).checkbox(name, "isTicked");
  });
  const number = { type: "number", min: "1", required: true };
  return [
    pair(input("Name", "name"), input(`Price, in ${state.diary?.currency}`, "price", { inputMode: "decimal" })),
    pair(input("Credits", "count", number), input("Days that it lasts", "valid_days", number)),
    h("fieldset", {}, h("legend", {}, "A credit pays for"), row(...boxes)),
    pack.services.length === 0 && notice("Tick at least one service."),
  ];
}

/** @type {(file: BusinessFile) => Child[]} */
export function moneySection(file) {
  const packs = file.packs ?? [];
  return [
    h("h2", {}, "Deposits"),
    ...depositFields(file),
    h("h2", {}, "Packs"),
    ...packs.map((pack, n) => entry(pack, () => packs.splice(n, 1), ...packFields(file, pack))),
    addForm("Pack", packs, { services: [], count: 10, price: "", valid_days: 90 }, () =>
      Object.assign(file, { packs }),
    ),
  ];
}
