// A Wednesday of twelve staff and 150 bookings.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TODAY } from "./desk.js";

const NAMES = "Ana Bia Caio Dani Edu Fabi Gabi Hugo Iara João Kátia Léo".split(" ");

export function fillTheDay({ folder, run, staff }) {
  const services = [30, 10].map((minutes) => ({ id: `m${minutes}`, name: `Cut ${minutes}`, minutes, price: 50 }));
  const team = NAMES.map((name, n) => ({ id: `s${n}`, name: `${name} Oliveira`, services: ["m30", "m10"] }));
  const place = { id: "big", name: "Salão Central", time_zone: "America/Sao_Paulo", country: "BR", currency: "BRL" };
  staff("apply", { config: { ...place, hours: { wed: ["09:00-19:00"] }, services, staff: team } });
  const rows = Array.from({ length: 150 }, (_, n) => {
    // The first has ten-minute bookings back to back.
    const [person, turn] = [n % 12, Math.floor(n / 12)];
    const minute = 540 + turn * (person ? 45 : 10) + (person % 3) * 5;
    const time = [Math.floor(minute / 60), minute % 60].map((it) => String(it).padStart(2, "0")).join(":");
    return `${TODAY},${time},${person && n % 5 ? "m30" : "m10"},s${person},${NAMES[(n * 7) % 11]} Santos,`;
  });
  writeFileSync(join(folder, "day.csv"), `date,time,service,staff,customer_name,customer_phone\n${rows.join("\n")}`);
  run(["import", join(folder, "day.csv")]);
}
