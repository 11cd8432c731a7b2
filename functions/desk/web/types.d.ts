// The page's own types. Those of the actions are generated, in actions.d.ts.

type Action = keyof Api.Actions;
type Fields<A extends Action> = Api.Actions[A]["fields"];
type Result<A extends Action> = Api.Actions[A]["reply"];
type Refusal = Api.Problem;
type Reply<T = object> = ({ ok: true } & T) | Refusal;
type Latest = Api.Latest & { you?: Api.You };
/** The reply to a retry has no `url` or `qr`, because the server does not keep an invitation's secret. */
type Invitation = Result<"invite"> & { url?: string; qr?: string[] };
type Diary = Result<"day">;
type Booking = Api.StaffBooking;
type CustomerRecord = Result<"customer">;
/** What opens a customer's record: the id, or else a number on which no one is named. */
type CustomerKey = { customer_id?: string; name?: string; phone?: string | null };
/** The start and end of something on a page of the diary, as offsets. See diary/timeline.js. */
type Minutes = [number, number];
type Choice = [value: string, label: string];
type Child = Node | string | false | null | undefined;
/** An element's properties. `key` tells it from its siblings if it has no id, and `vars` sets CSS variables. */
type Properties<E> = Partial<E> & { key?: string; vars?: Record<string, number> };

/** A booking as the user last saw it and as it now is. `accept` notes that the user has seen the current one. */
interface WatchedBooking {
  seen(): Booking;
  current(): Booking;
  accept(): void;
}

/** An action to send through a saver, with the words for its outcome and the way to undo it. */
interface Change<A extends Action> {
  action: A;
  fields: Fields<A>;
  /** The server refuses the change if this booking is no longer as the user saw it. */
  watched?: WatchedBooking;
  /** With this, the change is sent as `strict`, and a broken rule offers a button of this label to go ahead. */
  overrideLabel?: string;
  /** Names the change in a failure, as in "Moving Carla: not done." */
  subject: string;
  describe(reply: Result<A>): string;
  progress?(reply: Result<A>): string;
  undo?(reply: Result<A>): AnyChange | false | undefined;
  link?(reply: Result<A>): Link | false;
  /** A further change to send once this one has succeeded. */
  next?(reply: Result<A>): AnyChange | false;
}
type AnyChange = { [A in Action]: Change<A> }[Action];

/** Leads from a confirmation to something that the user may want to look at next. */
type Link = [label: string, open: () => unknown];

interface Confirmation {
  text: string;
  /** The rules that were set aside, and anything that was left undone. */
  notes: string[];
  undo?: AnyChange | false;
  link?: Link | false;
}

/** What the side dialog shows. Its functions are called each time the page is drawn. */
interface Panel {
  title(): string;
  body(): Child[];
  /** The progress or refusal of a change, shown above the buttons. */
  outcome?(): Child[];
  buttons?(): Child[];
  submit?(): unknown;
  /** Reads what the panel shows. It is called when the panel opens, and after any change. */
  reload?(): unknown;
  /** The panel stays open when a form that was opened from it is saved. */
  staysOpen?: boolean;
}

interface View {
  name: string;
  /** The view is offered only to those who may take this action. */
  requires: Action;
  draw(): Child[];
  enter?(): unknown;
  reload?(): unknown;
}
