// The page's own types. Those of the actions are generated, in actions.d.ts.

type Action = keyof Api.Actions;
type Fields<A extends Action> = Api.Actions[A]["fields"];
type Result<A extends Action> = Api.Actions[A]["reply"];
type Refusal = {
  ok: false;
  error: string;
  message: string;
  alternatives?: Api.Alternative[];
  overridable?: boolean;
  path?: string[];
};
type Reply<T = object> = ({ ok: true } & T) | Refusal;
type Latest = Api.Latest & { you?: Api.You };
/** A repeated reply has no link. */
type Invitation = Result<"invite"> & { url?: string; qr?: string[] };
type Diary = Result<"day">;
type Booking = Api.StaffBooking;
type Minutes = [number, number];
type Choice = [value: string, label: string];
type Child = Node | string | false | null | undefined;
/** `key` tells an element from its siblings, where it has no id. `vars` are its CSS variables. */
type Properties<E> = Partial<E> & { key?: string; vars?: Record<string, number> };

/** A booking as someone last saw it, and as it now is. */
interface WatchedBooking {
  seen(): Booking;
  current(): Booking;
  accept(): void;
}

interface Change<A extends Action> {
  action: A;
  fields: Fields<A>;
  /** It is made only to the booking as it was seen. */
  watched?: WatchedBooking;
  /** The label of the button that sets a rule aside. With one, rules are first asked about. */
  overrideLabel?: string;
  /** What it is, for saying that it was not done. */
  subject: string;
  describe(reply: Result<A>): string;
  progress?(reply: Result<A>): string;
  undo?(reply: Result<A>): AnyChange | false | undefined;
  /** What must follow it. */
  next?(reply: Result<A>): AnyChange | false;
}
type AnyChange = { [A in Action]: Change<A> }[Action];

interface Confirmation {
  text: string;
  /** What was set aside or left out. */
  notes: string[];
  undo?: AnyChange | false;
}

interface Panel {
  title(): string;
  body(): Child[];
  /** Above the buttons. */
  outcome?(): Child[];
  buttons?(): Child[];
  submit?(): unknown;
  /** Reads again what it shows, after any change. */
  reload?(): unknown;
  /** It stays open when what was opened from it is done. */
  staysOpen?: boolean;
}

interface View {
  name: string;
  /** The action without which it is not offered. */
  requires: Action;
  draw(): Child[];
  enter?(): unknown;
  reload?(): unknown;
}
