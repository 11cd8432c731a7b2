// A salon that takes deposits and sells a pack.

import { FRIDAY, salon } from "./desk.js";

export const HOW_TO_PAY = "Pix to <b>pay</b>@aurora.example";
const PACK = { id: "cuts", name: "Five cuts", services: ["haircut"], count: 5, price: 300, valid_days: 90 };

/** A haircut costs 80 with Ana, and has a deposit of 20. */
export function salonWithDeposits(t) {
  const made = salon(t);
  made.edit(({ services }) => ({
    how_to_pay: HOW_TO_PAY,
    packs: [PACK],
    services: services.map((it) => (it.id === "haircut" ? { ...it, deposit: 20 } : it)),
  }));
  const held = (time, name, phone, more = {}) =>
    made.book("haircut", time, "ana", name, phone, { date: FRIDAY, deposit: true, ...more });
  return {
    ...made,
    /** Books a haircut that waits for its deposit, by default on Friday. */
    held,
    /** Books a haircut, and records `amount` in cash for it. */
    prepaid(amount, ...booking) {
      const booking_id = held(...booking);
      made.staff("pay", { booking_id, amount, method: "cash" });
      return booking_id;
    },
    entries: (id) => (made.stored(id).payments ?? []).map(({ type, amount, method }) => `${type} ${amount} ${method}`),
  };
}
