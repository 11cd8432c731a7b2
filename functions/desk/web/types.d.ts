// The staff function's and the tools' replies, as far as the pages use them.

type Refusal = { ok: false; error: string; message: string; alternatives?: Alternative[] };
type Reply<T = object> = ({ ok: true } & T) | Refusal;
type Alternative = { date: string; weekday: string; time: string; staff: string; staff_id: string };
type Warned = { warnings?: { code: string; message: string }[] };
type Flagged = { booking: Booking; why: string };
type Minutes = [number, number];
type Child = Node | string | false | null | undefined;

interface Booking {
  id: string;
  service: string;
  service_id: string;
  staff: string;
  staff_id: string;
  date: string;
  weekday: string;
  start: string;
  end: string;
  customer: string;
  price: string;
  status: string;
  revision?: number;
  late?: boolean;
  attending?: boolean;
  verified?: boolean;
  phone?: string | null;
  payment_status?: string;
  paid?: string;
  notes?: string;
  series_id?: string;
  resources?: string[];
  segments?: { service: string; staff: string; start: string; end: string }[];
  pending_request?: { id: string; type: string };
}

interface LateRequest {
  id: string;
  type: "cancel" | "reschedule";
  new_date?: string;
  new_time?: string;
  new_staff?: string;
  new_price?: string;
  new_service?: string;
  reason?: string;
  booking: Booking;
}

interface Message {
  id: string;
  at: string;
  text: string;
  customer: string | null;
  phone: string;
  verified: boolean;
  booking?: Booking;
}

interface Allowance {
  key_id: string;
  per_day: number;
  at: string;
}

interface Part {
  booking_id: string;
  service: string;
  during: Minutes;
  cleanup: Minutes | null;
  gap: Minutes | null;
}

interface Class {
  service_id: string;
  service: string;
  during: Minutes;
  seats: number;
  booking_ids: string[];
}

/** Blocked time or, with no id, a time at which the person's own calendar is busy. */
interface Unavailable {
  id: string | null;
  during: Minutes;
  everyone: boolean;
  dates: [string, string] | null;
  reason: string | null;
}

interface Column {
  staff_id: string;
  name: string;
  working: Minutes[];
  blocks: Unavailable[];
  parts: Part[];
  classes: Class[];
}

interface Sheet {
  business: string;
  today: string;
  time_now: string;
  date: string;
  weekday: string;
  services: { id: string; name: string; staff: string[] }[];
  columns: Column[];
  bookings: Record<string, Booking>;
  pending: {
    requests: LateRequest[];
    unconfirmed: Booking[];
    messages: Message[];
    doubtful: Flagged[];
    conflicts: Flagged[];
    calendars_failing: { staff_id: string; read_at: string; last_error: string | null }[];
    texts_capped: boolean;
    allowances_reached: Allowance[];
    cursor?: string;
  };
}

interface Entry {
  chain: string;
  seq: number;
  local_time: string;
  actor: string;
  tool: string;
  outcome: string;
  error?: string;
  booking_id?: string;
  change?: { event: string };
}

interface Tool {
  name: string;
  description: string;
  inputSchema: { properties: Record<string, { type: string }> };
}

interface ToolReply {
  ok: boolean;
  error?: string;
  message?: string;
  status?: string;
  request?: string;
  cursor?: string;
  booking?: Booking;
  preview?: Booking;
  bookings?: Booking[];
  slots?: { times: string[] }[];
  alternatives?: Alternative[];
}

interface You {
  person_id: string;
  name: string;
  role: string;
  business: string;
  businesses: string[];
}

interface Latest {
  changes: number;
  today: string;
  time_now: string;
  may: string[];
  you?: You;
}

type SignIn = { sign_in_id: string; name: string; last_used: string };
type Invitation = { name: string; url: string; qr: string[]; until: string };

interface Person {
  person_id: string;
  name: string;
  role: string;
  invited_until: string | null;
  devices: SignIn[];
  assistants: SignIn[];
}
