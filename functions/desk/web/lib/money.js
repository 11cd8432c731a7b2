// Amounts of money, as staff type them and as the desk shows them.

import { state } from "./state.js";

/**
 * Turns a typed amount into the server's form: "R$ 1.250,50" becomes "1250.50". An amount that could be read two ways,
 * such as "1,250", is left as it is, for the server to refuse.
 * @type {(typed: string) => string}
 */
export function normaliseAmount(typed) {
  const text = typed.replace(/\p{Sc}|^[A-Z]{1,3}|[A-Z]{3}$|\s/gu, "");
  if (state.diary?.decimals === 0 && /^\d{1,3}([.,]\d{3})+$/.test(text)) return text.replace(/\D/g, "");
  if (/^(\d+|\d{1,3}(\.\d{3})+),\d{1,2}$/.test(text)) return text.replaceAll(".", "").replace(",", ".");
  return /^\d{1,3}(,\d{3})+\.\d+$/.test(text) ? text.replaceAll(",", "") : text;
}

/**
 * Whether a price, such as "from 80.00 BRL", is only the least that the visit may cost. Sending any price makes it final.
 * @type {(price: string) => boolean}
 */
export const isFromPrice = (price) => price.startsWith("from ");

/**
 * Whether an amount without its currency, such as "0.00", is nothing.
 * @type {(amount: string) => boolean}
 */
export const isZero = (amount) => Number(amount) === 0;

/**
 * Formats minor units of the business's currency: 125050 is "1,250.50 BRL".
 * @type {(minor: number) => string}
 */
export function formatMoney(minor) {
  const { decimals = 2, currency } = state.diary ?? {};
  return `${(minor / 10 ** decimals).toLocaleString("en-GB", { minimumFractionDigits: decimals })} ${currency}`;
}
