// Generated from the Rust types by tests/system/staff/desk_types.rs. Do not edit.

declare namespace Api {
  interface Actions {
    apply: {
      fields: {
        config: unknown;
        create?: boolean;
        if_revision?: number | null;
        overwrite?: boolean;
        dry_run?: boolean;
      };
      reply: {
        business: string;
        conflicts: Array<string>;
        conflicting: Array<Flagged>;
        warnings: Array<Warning>;
      };
    };
    config: {
      fields: {};
      reply: {
        config: unknown;
        revision: number;
      };
    };
    invite: {
      fields: {
        name: string;
        role: "customer" | "front_desk" | "owner" | "professional";
        staff?: string | null;
      };
      reply: {
        person_id: string;
        name: string;
        path: string;
        until: string;
      };
    };
    people: {
      fields: {};
      reply: {
        people: Array<PersonView>;
      };
    };
    remove_person: {
      fields: {
        person_id: string;
      };
      reply: {
        person_id: string;
        name: string;
      };
    };
    sign_out: {
      fields: {
        sign_in_id?: string | null;
        keep?: Array<string>;
        dry_run?: boolean;
        cursor?: string | null;
      };
      reply: {
        dry_run: boolean;
        ended: string;
        name: string;
        person: string;
        also_ended: Array<AddedSignIn>;
        cursor?: string;
      };
    };
    bookings: {
      fields: {
        from?: string | null;
        to?: string | null;
        customer_phone?: string | null;
        cursor?: string | null;
      };
      reply: {
        bookings: Array<StaffBooking>;
        cursor?: string;
      };
    };
    booking: {
      fields: {
        booking_id: string;
      };
      reply: {
        booking: StaffBooking;
      };
    };
    day: {
      fields: {
        date?: string | null;
        week?: boolean;
        staff?: string | null;
      };
      reply: {
        business: string;
        currency: string;
        decimals: number;
        slot_minutes: number;
        shortest_minutes: number;
        team: Array<Member>;
        services: Array<Service>;
        pages: Array<Page>;
        bookings: Record<string, StaffBooking>;
        pending: Waiting;
      };
    };
    approve: {
      fields: {
        request_id: string;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    reject: {
      fields: {
        request_id: string;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    dismiss: {
      fields: {
        id: string;
        if_revision?: number | null;
      };
      reply: OneBooking | {
        message_id: string;
      } | {
        holiday_id: string;
      };
    };
    cancel_unverified: {
      fields: {
        since: string;
        key_id?: string | null;
        dry_run?: boolean;
        cursor?: string | null;
      };
      reply: {
        dry_run: boolean;
        cancelled: number;
        waitlist_removed: number;
        messages_dismissed: number;
        bookings?: Array<StaffBooking>;
        cursor?: string;
      };
    };
    find_slots: {
      fields: {
        service?: string | null;
        extra_services?: Array<string>;
        date?: string | null;
        until?: string | null;
        weekdays?: Array<string>;
        staff?: string | null;
        after?: string | null;
        before?: string | null;
        booking_id?: string | null;
        detailed?: boolean;
      };
      reply: {
        date?: string;
        weekday?: string;
        suggested: Array<Alternative>;
        slots?: Array<Run>;
        days?: Array<FreeDay>;
        reason?: Shortage;
        next?: Day;
        waitlist?: string;
        needs_first?: string;
        best?: Array<Offer>;
        offers?: Array<Offer>;
      };
    };
    book: {
      fields: {
        service: string;
        extra_services?: Array<string>;
        date: string;
        time: string;
        staff?: string | null;
        customer_name: string;
        customer_phone?: string | null;
        notes?: string | null;
        strict?: boolean;
        repeat?: {
          every_weeks?: number | null;
          count: number;
        } | null;
        cursor?: string | null;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
        series_id?: string;
        booked?: Array<Occurrence>;
        existing?: Array<Occurrence>;
        clashes?: Array<Clash>;
        cursor?: string;
      };
    };
    move: {
      fields: {
        booking_id: string;
        new_date?: string | null;
        new_time?: string | null;
        service?: string | null;
        extra_services?: Array<string>;
        staff?: string | null;
        price?: unknown;
        message?: string | null;
        if_revision?: number | null;
        strict?: boolean;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    cancel: {
      fields: {
        booking_id: string;
        reason?: string | null;
        message?: string | null;
        rest_of_series?: boolean;
        only?: Array<string> | null;
        if_revision?: number | null;
        cursor?: string | null;
      };
      reply: {
        booking: StaffBooking;
        cancelled?: Array<Occurrence>;
        cursor?: string;
      };
    };
    set_status: {
      fields: {
        booking_id: string;
        status?: "pending_confirmation" | "confirmed" | "completed" | "no_show" | "cancelled" | "rejected" | null;
        payment_status?: "none" | "authorized" | "captured" | "refunded" | null;
        paid?: unknown;
        price?: unknown;
        if_revision?: number | null;
        strict?: boolean;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    edit: {
      fields: {
        booking_id: string;
        customer_name?: string | null;
        customer_phone?: string | null;
        no_phone?: boolean;
        minutes?: number | null;
        notes?: string | null;
        if_revision?: number | null;
        strict?: boolean;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    customers: {
      fields: {
        query: string;
      };
      reply: {
        total: number;
        customers: Array<CustomerView>;
      };
    };
    customer: {
      fields: {
        customer_name?: string | null;
        customer_phone?: string | null;
      };
      reply: {
        note: string;
        shared_note: string;
        barred: boolean;
        texts: boolean;
        visits: number;
        no_shows: number;
        upcoming: Array<StaffBooking>;
        history: Array<StaffBooking>;
        truncated: boolean;
      };
    };
    report: {
      fields: {
        from: string;
        to: string;
        per?: "staff" | "service" | "month" | "day" | null;
        staff?: string | null;
      };
      reply: {
        from: string;
        to: string;
        currency: string;
        total: Figures;
        rows: Array<Row>;
      };
    };
    set_customer: {
      fields: {
        customer_phone: string;
        customer_name?: string | null;
        note?: string | null;
        if_note?: string | null;
        barred?: boolean | null;
        texts?: boolean | null;
      };
      reply: {
        barred: boolean;
        customers: Array<CustomerView>;
      };
    };
    waitlist: {
      fields: {
        date?: string | null;
        cursor?: string | null;
      };
      reply: {
        waitlist: Array<WaitlistView>;
        cursor?: string;
      };
    };
    block: {
      fields: {
        staff?: string | null;
        date: string;
        until?: string | null;
        start?: string | null;
        end?: string | null;
        reason?: string | null;
        if_new?: boolean;
      };
      reply: {
        block_id: string;
        staff_id: string | null;
        date: string;
        until?: string;
        start: string;
        end: string;
        reason?: string;
        conflicts: Array<string>;
        conflicting: Array<Flagged>;
      };
    };
    unblock: {
      fields: {
        block_id: string;
      };
      reply: {
        block_id: string;
        staff_id: string | null;
        date: string;
        until?: string;
        start: string;
        end: string;
        reason?: string;
        conflicts: Array<string>;
        conflicting: Array<Flagged>;
      };
    };
    session: {
      fields: {
        service: string;
        date: string;
        time: string;
        staff?: string | null;
        teacher?: string | null;
        cancel?: boolean;
        add?: boolean;
        reason?: string | null;
        message?: string | null;
        cursor?: string | null;
      };
      reply: {
        teachers: Array<string>;
        moved: number;
        cancelled: number;
        warnings: Array<Warning>;
        cursor?: string;
      };
    };
    audit: {
      fields: {
        booking_id?: string | null;
        from?: string | null;
        to?: string | null;
        raw?: boolean;
        changes_only?: boolean;
        newest_first?: boolean;
        cursor?: string | null;
      };
      reply: {
        entries: Array<EntryView>;
        cursor?: string;
      };
    };
    verify: {
      fields: {
        checkpoint?: unknown;
        cursor?: string | null;
      };
      reply: {
        entries: number;
        items: number;
        against: string | null;
        cursor?: string;
      };
    };
    me: {
      fields: {};
      reply: {
        person_id: string;
        name: string;
        role: Role;
        staff: string | null;
        invited_until: string | null;
        devices: Array<SignInView>;
        assistants: Array<SignInView>;
        this_device: string;
      };
    };
    add_device: {
      fields: {};
      reply: {
        person_id: string;
        name: string;
        path: string;
        until: string;
      };
    };
  }
  type Flagged = {
    booking: StaffBooking;
    why: string;
  };
  type StaffBooking = {
    id: string;
    service: string;
    service_id: string;
    staff: string;
    staff_id: string;
    date: string;
    weekday: string;
    start: string;
    end: string;
    starts_at: string;
    customer?: string;
    price: string;
    segments?: Array<Part>;
    status: Status;
    pending_request?: Request;
    verified?: boolean;
    revision: number;
    minutes: number;
    cleanup_minutes: Array<number>;
    phone: string | null;
    payment_status: Payment;
    paid?: string;
    late?: boolean;
    attending?: boolean;
    notes?: string;
    notes_truncated?: boolean;
    series_id?: string;
    visit?: string;
    part_marks?: Record<string, Status>;
    resources?: Array<string>;
    can: Array<Can>;
  };
  type Part = {
    service: string;
    service_id: string;
    staff: string;
    staff_id: string;
    start: string;
    end: string;
    minutes: number;
    price: string;
  };
  type Status = "pending_confirmation" | "confirmed" | "completed" | "no_show" | "cancelled" | "rejected";
  type Request = {
    id: string;
    type: string;
    asked_at: string;
    new_date?: string;
    new_time?: string;
    new_staff?: string;
    new_price?: string;
    new_service?: string;
  };
  type Payment = "none" | "authorized" | "captured" | "refunded";
  type Can = "confirm" | "reject" | "complete" | "no_show" | "restore" | "cancel" | "move" | "edit" | "pay";
  type Warning = {
    code: string;
    message: string;
  };
  type PersonView = {
    person_id: string;
    name: string;
    role: Role;
    staff: string | null;
    invited_until: string | null;
    devices: Array<SignInView>;
    assistants: Array<SignInView>;
  };
  type Role = "customer" | "front_desk" | "owner" | "professional";
  type SignInView = {
    sign_in_id: string;
    name: string;
    since: string;
    last_used: string;
  };
  type AddedSignIn = {
    sign_in_id: string;
    name: string;
    since: string;
    last_used: string;
    person_id: string;
    person: string;
  };
  type Member = {
    id: string;
    name: string;
  };
  type Service = {
    id: string;
    name: string;
    staff: Array<string>;
  };
  type Page = {
    date: string;
    noon: string;
    during: [number, number];
    clock_change: ClockChange | null;
    columns: Array<Column>;
  };
  type ClockChange = {
    at: number;
    minutes: number;
  };
  type Column = {
    staff_id: string;
    name: string;
    working: Array<[number, number]>;
    blocks: Array<Unavailable>;
    parts: Array<Stint>;
    classes: Array<Class>;
  };
  type Unavailable = {
    id: string | null;
    during: [number, number];
    everyone: boolean;
    dates: [string, string] | null;
    reason: string | null;
  };
  type Stint = {
    booking_id: string;
    segment: number;
    service: string;
    during: [number, number];
    mark: Status | null;
    booking_start: number;
    cleanup: [number, number] | null;
    gap: [number, number] | null;
  };
  type Class = {
    service_id: string;
    service: string;
    during: [number, number];
    seats: number | null;
    booking_ids: Array<string>;
  };
  type Waiting = {
    requests: Array<RequestView>;
    unconfirmed: Array<StaffBooking>;
    doubtful: Array<Flagged>;
    messages: Array<MessageView>;
    conflicts: Array<Flagged>;
    holidays: Array<HolidayView>;
    calendars_failing: Array<CalendarView>;
    texts_capped: boolean;
    allowances_reached: Array<AllowanceView>;
    cursor?: string;
  };
  type RequestView = {
    id: string;
    type: string;
    asked_at: string;
    new_date?: string;
    new_time?: string;
    new_staff?: string;
    new_price?: string;
    new_service?: string;
    reason?: string;
    booking: StaffBooking;
  };
  type MessageView = {
    id: string;
    at: string;
    text: string;
    customer: string | null;
    phone: string;
    verified: boolean;
    booking?: StaffBooking;
  };
  type HolidayView = {
    id: string;
    staff_id: string;
    staff: string;
    date: string;
    until: string;
    repeats: boolean;
  };
  type CalendarView = {
    calendar_id: string;
    staff_id: string;
    read_at: string;
    age_minutes: number;
    last_error: string | null;
  };
  type AllowanceView = {
    key_id: string;
    per_day: number;
    at: string;
  };
  type OneBooking = {
    booking: StaffBooking;
    warnings: Array<Warning>;
  };
  type Alternative = {
    date: string;
    weekday: string;
    time: string;
    staff: string;
    staff_id: string;
  };
  type Run = {
    times: Array<string>;
    staff: Array<string>;
    seats_left?: number;
  };
  type FreeDay = {
    date: string;
    weekday: string;
    first: string;
    last: string;
  };
  type Shortage = "closed" | "staff_off" | "outside_hours" | "too_soon" | "full";
  type Day = {
    date: string;
    weekday: string;
    slots: Array<Run>;
  };
  type Offer = {
    date: string;
    time: string;
    staff: string;
    staff_ids: Array<string>;
    minutes: number;
    price: string;
  };
  type Occurrence = {
    id: string;
    date: string;
  };
  type Clash = {
    date: string;
    error: string;
    message: string;
  };
  type CustomerView = {
    name: string;
    phone: string | null;
    verified: boolean;
    note: string;
    barred: boolean;
    opted_out: boolean;
    visits: number;
    no_shows: number;
    last_visit: Brief | null;
    next_booking: Brief | null;
    truncated?: boolean;
  };
  type Brief = {
    id: string;
    date: string;
    start: string;
  };
  type Figures = {
    bookings: number;
    completed: number;
    noShows: number;
    cancelled: number;
    bookedMinutes: number;
    openMinutes?: number;
    revenueCents: number;
  };
  type Row = {
    name: string;
    bookings: number;
    completed: number;
    noShows: number;
    cancelled: number;
    bookedMinutes: number;
    openMinutes?: number;
    revenueCents: number;
  };
  type WaitlistView = {
    id?: string;
    service_id: string;
    extra_services?: Array<string>;
    staff_id?: string;
    date: string;
    weekday: string;
    after: string;
    before: string;
    customer: string;
    phone: string;
    verified: boolean;
    joined_at: string;
  };
  type EntryView = {
    business: string;
    chain: string;
    seq: number;
    prev: string;
    at: string;
    call: string;
    actor: string;
    tool: string;
    outcome: Outcome;
    error?: string;
    booking_id?: string;
    request_id?: string;
    phone?: string;
    hash: string;
    local_time: string;
    who: string;
    what?: string;
    text?: string;
  };
  type Outcome = "ok" | "refused" | "needs_approval";
  type Latest = {
    changes: number;
    today: string;
    now: string;
    may: Array<string>;
  };
  type You = {
    person_id: string;
    business: string;
    businesses: Array<string>;
  };
}
