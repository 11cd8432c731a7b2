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
        changes?: Array<SettingChange>;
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
        url?: string;
      };
    };
    people: {
      fields: {};
      reply: {
        people: Array<PersonView>;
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
    remove_person: {
      fields: {
        person_id: string;
      };
      reply: {
        person_id: string;
        name: string;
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
      } | {
        customer_id: string;
      } | {
        series_id: string;
      };
    };
    mark_told: {
      fields: {
        booking_id: string;
        if_revision?: number | null;
        cursor?: string | null;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
        cursor?: string;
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
        places?: Array<Place>;
        packs?: Array<Pack>;
        pages: Array<DayLayout>;
        bookings: Record<string, StaffBooking>;
        pending: PendingLists;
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
        texts: BookingTexts;
        series?: SeriesSummary;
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
        place?: string | null;
        not_staff?: Array<string>;
        after?: string | null;
        before?: string | null;
        ends_by?: string | null;
        booking_id?: string | null;
        detailed?: boolean;
      };
      reply: {
        date?: string;
        weekday?: string;
        suggested: Array<PricedTime>;
        earliest?: PricedTime;
        slots?: Array<StartTimes>;
        days?: Array<FreeDay>;
        reason?: Shortage;
        nearest?: Array<PricedTime>;
        next?: NextFreeDay;
        waitlist?: string;
        needs_first?: string;
        note?: string;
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
        place?: string | null;
        customer_name: string;
        customer_phone?: string | null;
        notes?: string | null;
        strict?: boolean;
        deposit?: boolean;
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
    extend: {
      fields: {
        booking_id: string;
        count: number;
        every_weeks?: number | null;
        strict?: boolean;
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
        place?: string | null;
        rest_of_series?: boolean;
        price?: unknown;
        message?: string | null;
        if_revision?: number | null;
        strict?: boolean;
        cursor?: string | null;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
        moved?: Array<Occurrence>;
        clashes?: Array<LeftDate>;
        cursor?: string;
      };
    };
    cancel: {
      fields: {
        booking_id: string;
        reason?: string | null;
        message?: string | null;
        whose?: "customer" | "business" | null;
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
        place?: string | null;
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
    pay: {
      fields: {
        booking_id: string;
        amount?: unknown;
        method?: string | null;
        tip?: unknown;
        price?: unknown;
        if_revision?: number | null;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    refund: {
      fields: {
        booking_id: string;
        amount?: unknown;
        method?: string | null;
        if_revision?: number | null;
      };
      reply: {
        booking: StaffBooking;
        warnings: Array<Warning>;
      };
    };
    sell_pack: {
      fields: {
        customer_id: string;
        pack: string;
        price?: unknown;
        method?: string | null;
      };
      reply: {
        customer_id: string;
        packs: Array<PackView>;
      };
    };
    set_pack: {
      fields: {
        customer_id: string;
        pack: string;
        left?: number | null;
        until?: string | null;
        refund?: unknown;
        method?: string | null;
      };
      reply: {
        customer_id: string;
        packs: Array<PackView>;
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
    customers: {
      fields: {
        query?: string | null;
        cursor?: string | null;
      };
      reply: {
        total: number;
        customers: Array<CustomerView>;
        cursor?: string;
      };
    };
    customer: {
      fields: {
        customer_id?: string | null;
        customer_name?: string | null;
        customer_phone?: string | null;
      };
      reply: {
        customer_id?: string;
        name: string;
        phone: string | null;
        other_phones: Array<string>;
        spare_phones?: Array<string>;
        other_names?: Array<string>;
        email: string | null;
        language: Language | null;
        deposit?: string;
        packs?: Array<PackView>;
        verified: boolean;
        barred: boolean;
        visits: number;
        no_shows: number;
        note: string;
        shared_note: string;
        texts: boolean;
        shares_number_with: Array<BriefCustomer>;
        possible_duplicates: Array<BriefCustomer>;
        unfinished: boolean;
        upcoming: Array<StaffBooking>;
        history: Array<StaffBooking>;
        truncated: boolean;
      };
    };
    set_customer: {
      fields: {
        customer_id?: string | null;
        customer_phone?: string | null;
        customer_name?: string | null;
        no_phone?: boolean;
        new?: boolean;
        note?: string | null;
        if_note?: string | null;
        shared_note?: string | null;
        barred?: boolean | null;
        texts?: boolean | null;
        email?: string | null;
        language?: string | null;
        deposit?: string | null;
        other_phones?: Array<string> | null;
        spare_phones?: Array<string> | null;
        other_names?: Array<string> | null;
        cursor?: string | null;
      };
      reply: {
        barred: boolean;
        customer_id?: string;
        customers: Array<CustomerView>;
        moved: number;
        warnings?: Array<Warning>;
        cursor?: string;
      };
    };
    merge_customers: {
      fields: {
        keep: string;
        merge: string;
        dry_run?: boolean;
        cursor?: string | null;
      };
      reply: {
        dry_run: boolean;
        customer: CustomerView;
        bookings: number;
        upcoming: number;
        overlaps: Array<string>;
        overlap_pairs: Array<OverlapPair>;
        warnings?: Array<Warning>;
        cursor?: string;
      };
    };
    export_customer: {
      fields: {
        customer_id: string;
        cursor?: string | null;
      };
      reply: {
        customer: CustomerView;
        bookings: Array<ExportedBooking>;
        messages: Array<ExportedMessage>;
        waitlist: Array<WaitlistEntry>;
        cursor?: string;
      };
    };
    erase: {
      fields: {
        customer_id?: string | null;
        customer_phone?: string | null;
        booking_id?: string | null;
        everyone?: boolean;
        dry_run?: boolean;
        cursor?: string | null;
      };
      reply: {
        records: number;
        erased: number;
        cancelled: number;
        notes: number;
        messages: number;
        customers?: Array<string>;
        cursor?: string;
      };
    };
    report: {
      fields: {
        from: string;
        to: string;
        per?: "staff" | "service" | "place" | "month" | "day" | null;
        staff?: string | null;
      };
      reply: {
        from: string;
        to: string;
        currency: string;
        total: Figures;
        rows: Array<Row>;
        takingsCents: Record<string, number>;
        packsSoldCents: number;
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
        url?: string;
      };
    };
  }
  type Flagged = {
    booking: StaffBooking;
    why: string;
    causes?: Array<ConflictCause>;
  };
  type StaffBooking = {
    id: string;
    service: string;
    service_id: string;
    staff: string;
    staff_id: string;
    place?: string;
    place_id?: string;
    date: string;
    weekday: string;
    start: string;
    end: string;
    starts_at: string;
    customer?: string;
    price: string;
    segments?: Array<Part>;
    status: Status;
    paid?: string;
    balance?: string;
    deposit?: string;
    deposit_due?: string;
    pack?: string;
    pending_request?: Request;
    verified?: boolean;
    revision: number;
    minutes: number;
    cleanup_minutes: Array<number>;
    phone: string | null;
    current_phone?: string;
    customer_id?: string;
    name_verified?: boolean;
    customer_note?: string;
    current_name?: string;
    possible_duplicates?: Array<BriefCustomer>;
    payment_status: PaymentStatus;
    payments?: Array<MoneyEntry>;
    refund_owed?: string;
    refund_undecided?: boolean;
    asks_whose?: boolean;
    pay_url?: string;
    how_to_pay?: string;
    pay_by?: string;
    amounts: PlainAmounts;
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
    new_place?: string;
  };
  type BriefCustomer = {
    customer_id: string;
    name: string;
    phone: string | null;
    note: string;
  };
  type PaymentStatus = "none" | "authorized" | "captured" | "refunded";
  type MoneyEntry = {
    type: EntryKind;
    amount: string;
    tip?: string;
    method: string;
    at: string;
    by: string;
    under_way?: boolean;
    failure?: string;
  };
  type EntryKind = "payment" | "authorization" | "refund";
  type PlainAmounts = {
    currency: string;
    price: string;
    paid?: string;
    balance: string;
    deposit_due: string;
    refundable: string;
    refund_owed: string;
  };
  type Can = "confirm" | "reject" | "complete" | "no_show" | "restore" | "cancel" | "move" | "edit" | "pay" | "refund";
  type ConflictCause = {
    cause: Conflict;
    message: string;
  };
  type Conflict = "service_gone" | "staff_gone" | "not_offered" | "clock_moved" | "closed" | "time_off" | "off_shift" | "place_gone" | "elsewhere" | "wrong_place" | "no_time_to_travel" | "away" | "no_session" | "other_teacher" | "holds_too_little" | "taken" | {
    outside_hours: {
      minutes: number;
    };
  } | {
    blocked: string;
  };
  type Warning = {
    code: string;
    message: string;
  };
  type SettingChange = {
    path: Array<SettingStep>;
  } & ({
    kind: "added";
  } | {
    kind: "removed";
    ends_sign_ins: boolean;
  } | {
    kind: "changed";
    before: SettingValue;
    after: SettingValue;
  });
  type SettingStep = {
    key: string;
  } | {
    name: string;
  };
  type SettingValue = {
    flag: boolean;
  } | {
    text: string;
  } | {
    list: Array<string>;
  } | {
    special_hours: NoSpecialHours;
  };
  type NoSpecialHours = "usual" | "closed" | "off";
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
  type OneBooking = {
    booking: StaffBooking;
    warnings: Array<Warning>;
  };
  type Member = {
    id: string;
    name: string;
  };
  type Service = {
    id: string;
    name: string;
    staff: Array<string>;
    ask?: string;
    deposit?: string;
  };
  type Place = {
    id: string;
    name: string;
  };
  type Pack = {
    id: string;
    name: string;
    services: Array<string>;
    count: number;
    price: string;
    valid_days: number;
  };
  type DayLayout = {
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
    places?: Array<Shift>;
    blocks: Array<Unavailable>;
    parts: Array<Card>;
    classes: Array<Class>;
  };
  type Shift = {
    place_id: string;
    during: [number, number];
  };
  type Unavailable = {
    id: string | null;
    during: [number, number];
    everyone: boolean;
    dates: [string, string] | null;
    reason: string | null;
  };
  type Card = {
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
    place_id?: string;
    seats: number | null;
    taken: number;
    booking_ids: Array<string>;
  };
  type PendingLists = {
    requests: Array<RequestView>;
    unconfirmed: Array<StaffBooking>;
    doubtful: Array<Flagged>;
    money: Array<Flagged>;
    messages: Array<MessageView>;
    conflicts: Array<Flagged>;
    untold: Array<UntoldView>;
    series_ending: Array<StaffBooking>;
    possible_duplicates: Array<DuplicateView>;
    unfinished_customers: Array<BriefCustomer>;
    holidays: Array<HolidayView>;
    calendars_failing: Array<CalendarView>;
    texts_capped: boolean;
    texts_failing: FailingView | null;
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
    new_place?: string;
    reason?: string;
    booking: StaffBooking;
  };
  type MessageView = {
    id: string;
    at: string;
    text: string;
    customer: string | null;
    phone: string;
    ring_back?: string;
    verified: boolean;
    booking?: StaffBooking;
  };
  type UntoldView = {
    booking: StaffBooking;
    why: string;
    also?: Array<string>;
  };
  type DuplicateView = {
    id: string;
    customer: BriefCustomer;
    other: BriefCustomer;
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
  type FailingView = {
    since: string;
    why: string;
  };
  type AllowanceView = {
    key_id: string;
    per_day: number;
    at: string;
  };
  type BookingTexts = {
    last: LastTextView | null;
    waiting: boolean;
    untold: string | null;
  };
  type LastTextView = {
    kind: string;
    at: string;
    words: string;
    outcome: TextOutcome;
    error?: string;
  };
  type TextOutcome = "delivered" | "undelivered" | "sent" | "printed";
  type SeriesSummary = {
    every_weeks?: number;
    count: number;
    upcoming: number;
    last_date?: string;
  };
  type PricedTime = {
    date: string;
    weekday: string;
    time: string;
    staff: string;
    staff_id: string;
    place?: string;
    place_id?: string;
    price: string;
  };
  type StartTimes = {
    times: Array<string>;
    staff: Array<string>;
    place?: string;
    place_id?: string;
    seats_left?: number;
  };
  type FreeDay = {
    date: string;
    weekday: string;
    first: string;
    last: string;
  };
  type Shortage = "closed" | "staff_off" | "outside_hours" | "too_soon" | "needs_first" | "full" | "window_full";
  type NextFreeDay = {
    date: string;
    weekday: string;
    slots: Array<StartTimes>;
  };
  type Offer = {
    date: string;
    time: string;
    staff: string;
    staff_ids: Array<string>;
    place?: string;
    place_id?: string;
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
  type LeftDate = {
    id: string;
    stays_on: string;
    date: string;
    error: string;
    message: string;
  };
  type PackView = {
    id?: string;
    name: string;
    left: number;
    until: string;
  };
  type WaitlistView = {
    id?: string;
    service_id: string;
    extra_services?: Array<string>;
    staff_id?: string;
    place_id?: string;
    date: string;
    weekday: string;
    after: string;
    before: string;
    customer: string;
    phone: string;
    verified: boolean;
    joined_at: string;
  };
  type CustomerView = {
    customer_id?: string;
    name: string;
    phone: string | null;
    other_phones: Array<string>;
    spare_phones?: Array<string>;
    other_names?: Array<string>;
    email: string | null;
    language: Language | null;
    deposit?: string;
    packs?: Array<PackView>;
    verified: boolean;
    barred: boolean;
    visits: number;
    no_shows: number;
    note: string;
    shared_note?: string;
    own_note?: string;
    opted_out: boolean;
    last_visit: Brief | null;
    next_booking: Brief | null;
    truncated?: boolean;
  };
  type Language = "en" | "pt" | "es";
  type Brief = {
    id: string;
    date: string;
    start: string;
  };
  type OverlapPair = {
    date: string;
    start: string;
    booking_id: string;
    other_start: string;
    other_id: string;
  };
  type ExportedBooking = {
    id: string;
    service: string;
    service_id: string;
    staff: string;
    staff_id: string;
    place?: string;
    place_id?: string;
    date: string;
    weekday: string;
    start: string;
    end: string;
    starts_at: string;
    customer?: string;
    price: string;
    segments?: Array<Part>;
    status: Status;
    paid?: string;
    balance?: string;
    deposit?: string;
    deposit_due?: string;
    pack?: string;
    pending_request?: Request;
    verified?: boolean;
    revision: number;
    minutes: number;
    cleanup_minutes: Array<number>;
    phone: string | null;
    current_phone?: string;
    customer_id?: string;
    name_verified?: boolean;
    customer_note?: string;
    current_name?: string;
    possible_duplicates?: Array<BriefCustomer>;
    payment_status: PaymentStatus;
    payments?: Array<MoneyEntry>;
    refund_owed?: string;
    refund_undecided?: boolean;
    asks_whose?: boolean;
    pay_url?: string;
    how_to_pay?: string;
    pay_by?: string;
    amounts: PlainAmounts;
    late?: boolean;
    attending?: boolean;
    notes?: string;
    notes_truncated?: boolean;
    series_id?: string;
    visit?: string;
    part_marks?: Record<string, Status>;
    resources?: Array<string>;
    can: Array<Can>;
    made_at: string;
    said?: Array<string>;
    last_text?: LastTextView;
  };
  type ExportedMessage = {
    id: string;
    at: string;
    name: string | null;
    phone: string;
    ring_back: string | null;
    text: string;
    booking_id: string | null;
  };
  type WaitlistEntry = {
    id?: string;
    service_id: string;
    extra_services?: Array<string>;
    staff_id?: string;
    place_id?: string;
    date: string;
    weekday: string;
    after: string;
    before: string;
  };
  type Figures = {
    bookings: number;
    completed: number;
    noShows: number;
    cancelled: number;
    bookedMinutes: number;
    openMinutes?: number;
    revenueCents: number;
    depositsKeptCents?: number;
    refundsCents?: number;
    tipsCents?: number;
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
    depositsKeptCents?: number;
    refundsCents?: number;
    tipsCents?: number;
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
    texts: number;
    today: string;
    now: string;
    may: Array<string>;
    limits: Limits;
    site: string | null;
  };
  type Limits = {
    name_length: number;
    id_length: number;
    address_length: number;
    phone_length: number;
    about_length: number;
    how_to_pay_length: number;
    description_length: number;
    search_length: number;
    search_min_digits: number;
    customer_note_length: number;
    block_reason_length: number;
    message_length: number;
    new_notes_length: number;
    notes_length: number;
    visit_minutes: number;
    visit_services: number;
    visit_uses: number;
    repeat_count: number;
    repeat_weeks: number;
    daily_report_days: number;
  };
  type You = {
    person_id: string;
    business: string;
    businesses: Array<string>;
  };
  type Problem = {
    ok: false;
    error: string;
    message: string;
    field?: string;
    path?: Array<string>;
    overridable?: boolean;
    today?: string;
    alternatives?: Array<Alternative>;
    desk_url?: string;
  } & ({
    reason: "visit_too_large";
  } | {
    reason: "long_visit_too_large";
  } | {
    reason: "bad_date";
    details: {
      typed: string;
    };
  } | {
    reason: "unlikely_year";
    details: {
      date: string;
    };
  } | {
    reason: "bad_time";
    details: {
      typed: string;
    };
  } | {
    reason: "am_or_pm";
    details: {
      typed: string;
    };
  } | {
    reason: "foreign_offset";
    details: {
      zone: string;
    };
  } | {
    reason: "skipped_time";
    details: {
      time: string;
    };
  } | {
    reason: "bad_phone";
  } | {
    reason: "doubtful_phone";
  } | {
    reason: "hidden_number";
  } | {
    reason: "missing_name";
  } | {
    reason: "other_caller";
  } | {
    reason: "other_callers_booking";
  } | {
    reason: "needs_booking_id";
  } | {
    reason: "needs_caller";
  } | {
    reason: "course_needs_caller";
  } | {
    reason: "name_needs_caller";
  } | {
    reason: "ask_staff";
  } | {
    reason: "barred";
  } | {
    reason: "old_number_barred";
  } | {
    reason: "bar_spreads";
    details: {
      names: Array<string>;
    };
  } | {
    reason: "bar_stays";
    details: {
      names: Array<string>;
    };
  } | {
    reason: "no_booking";
  } | {
    reason: "no_longer_active";
    details: {
      status: Status;
    };
  } | {
    reason: "no_such_block";
  } | {
    reason: "no_such_calendar";
  } | {
    reason: "no_such_feed";
  } | {
    reason: "no_such_holiday";
  } | {
    reason: "no_such_key";
  } | {
    reason: "no_such_message";
  } | {
    reason: "no_such_person";
  } | {
    reason: "no_such_request";
  } | {
    reason: "no_such_webhook";
  } | {
    reason: "no_such_sign_in";
  } | {
    reason: "no_such_walk_in";
  } | {
    reason: "no_such_customer";
  } | {
    reason: "same_customer";
    details: {
      customer_id: string;
    };
  } | {
    reason: "shared_number";
    details: {
      names: Array<string>;
      customer_ids: Array<string>;
    };
  } | {
    reason: "records_merged";
    details: {
      customer_id: string;
    };
  } | {
    reason: "other_customer";
    details: {
      customer_id: string;
    };
  } | {
    reason: "no_such_professional";
  } | {
    reason: "no_such_session";
    details: {
      service: string;
    };
  } | {
    reason: "no_such_business";
    details: {
      typed: string;
    };
  } | {
    reason: "no_business_yet";
  } | {
    reason: "unknown_service";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "several_services";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "unknown_staff";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "staff_cannot";
    details: {
      staff: string;
      service: string;
      choices: Array<string>;
    };
  } | {
    reason: "unknown_place";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "only_at";
    details: {
      service: string;
      place: string;
    };
  } | {
    reason: "add_on_alone";
    details: {
      service: string;
    };
  } | {
    reason: "staff_only";
    details: {
      service: string;
    };
  } | {
    reason: "no_new_customers";
    details: {
      staff: string;
    };
  } | {
    reason: "needs_notes";
    details: {
      service: string;
      ask: string;
    };
  } | {
    reason: "no_one_can";
    details: {
      service: string;
    };
  } | {
    reason: "in_past";
  } | {
    reason: "earlier_day";
    details: {
      date: string;
    };
  } | {
    reason: "already_started";
  } | {
    reason: "too_far";
    details: {
      last: string;
    };
  } | {
    reason: "needs_first";
    details: {
      service: string;
      any_of: Array<string>;
      or_itself: boolean;
      hours_before: number;
      within_days?: number;
      has_one: boolean;
    };
  } | {
    reason: "closed";
    details: {
      date: string;
    };
  } | {
    reason: "outside_hours";
  } | {
    reason: "off_grid";
    details: {
      minutes: number;
    };
  } | {
    reason: "no_session";
  } | {
    reason: "other_teacher";
    details: {
      teacher: string;
    };
  } | {
    reason: "too_soon";
    details: {
      earliest: string;
    };
  } | {
    reason: "staff_off";
  } | {
    reason: "no_one_at_work";
  } | {
    reason: "time_off";
    details: {
      staff: string;
      date: string;
    };
  } | {
    reason: "off_shift";
    details: {
      staff: string;
    };
  } | {
    reason: "elsewhere";
    details: {
      staff: string;
      place: string;
    };
  } | {
    reason: "blocked";
    details: {
      staff: string;
    };
  } | {
    reason: "away";
    details: {
      staff: string;
    };
  } | {
    reason: "customer_busy";
  } | {
    reason: "day_limit";
    details: {
      max: number;
    };
  } | {
    reason: "upcoming_limit";
    details: {
      max: number;
    };
  } | {
    reason: "waitlist_limit";
    details: {
      max: number;
    };
  } | {
    reason: "allowance_used";
  } | {
    reason: "changes_limit";
    details: {
      max: number;
    };
  } | {
    reason: "slot_taken";
    details: {
      obstacles: Array<Obstacle>;
    };
  } | {
    reason: "day_crowded";
  } | {
    reason: "too_many_blocks";
    details: {
      count: number;
      for_everyone: boolean;
    };
  } | {
    reason: "change_too_large";
  } | {
    reason: "room_for";
    details: {
      people: number;
    };
  } | {
    reason: "course_too_long";
    details: {
      dates: number;
      refusal: Explanation;
    };
  } | {
    reason: "class_full";
  } | {
    reason: "stale_revision";
    details: {
      revision: number;
    };
  } | {
    reason: "stale_request";
  } | {
    reason: "request_ended";
    details: {
      who: string;
      when: string;
      what: string;
    };
  } | {
    reason: "stale_file";
  } | {
    reason: "stale_note";
  } | {
    reason: "undoes_the_desk";
    details: {
      settings: Array<string>;
      more: number;
    };
  } | {
    reason: "strict";
    details: {
      rules: Array<Explanation>;
    };
  } | {
    reason: "bad_transition";
    details: {
      from: Status;
      to: Status;
    };
  } | {
    reason: "not_started";
    details: {
      to: Status;
    };
  } | {
    reason: "request_waits";
  } | {
    reason: "deposit_unpaid";
  } | {
    reason: "payment_is_fixed";
  } | {
    reason: "paid_is_not_disowned";
  } | {
    reason: "nothing_to_pay";
  } | {
    reason: "nothing_to_refund";
  } | {
    reason: "no_credit";
  } | {
    reason: "unknown_pack";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "too_many_packs";
    details: {
      max: number;
    };
  } | {
    reason: "customer_unsettled";
  } | {
    reason: "payments_under_way";
  } | {
    reason: "stripe_untried";
    details: {
      why: string;
    };
  } | {
    reason: "for_party_member";
    details: {
      name: string;
      refusal: Explanation;
    };
  } | {
    reason: "messages_limit";
    details: {
      max: number;
    };
  } | {
    reason: "bad_config";
    details: Mistake;
  } | {
    reason: "contradiction";
    details: {
      explanation: string;
    };
  } | {
    reason: "bookings_lack";
    details: {
      bookings: number;
    };
  } | {
    reason: "needs_upgrade";
  } | {
    reason: "rate_limited";
    details: {
      per_minute: number;
    };
  } | {
    reason: "unknown_tool";
  } | {
    reason: "not_allowed";
  } | {
    reason: "others_diary";
  } | {
    reason: "signed_out";
  } | {
    reason: "bad_invitation";
  } | {
    reason: "too_many_sign_ins";
    details: {
      max: number;
    };
  } | {
    reason: "too_many_attempts";
  } | {
    reason: "no_texts";
  } | {
    reason: "audit_broken";
    details: {
      finding: string;
    };
  } | {
    reason: "unavailable";
  } | {
    reason: "disk_full";
  } | BadInput);
  type Obstacle = {
    kind: "staff";
    name: string;
    occupant: Occupant | null;
  } | {
    kind: "travel";
    name: string;
    minutes: number;
    occupant: Occupant | null;
  } | {
    kind: "room";
    name: string;
    occupant: Occupant | null;
  } | {
    kind: "own_session";
    name: string;
  };
  type Occupant = {
    booking_id?: string;
    start: string;
    end: string;
  };
  type Explanation = {
    error: string;
    message: string;
    field?: string;
  } & ({
    reason: "visit_too_large";
  } | {
    reason: "long_visit_too_large";
  } | {
    reason: "bad_date";
    details: {
      typed: string;
    };
  } | {
    reason: "unlikely_year";
    details: {
      date: string;
    };
  } | {
    reason: "bad_time";
    details: {
      typed: string;
    };
  } | {
    reason: "am_or_pm";
    details: {
      typed: string;
    };
  } | {
    reason: "foreign_offset";
    details: {
      zone: string;
    };
  } | {
    reason: "skipped_time";
    details: {
      time: string;
    };
  } | {
    reason: "bad_phone";
  } | {
    reason: "doubtful_phone";
  } | {
    reason: "hidden_number";
  } | {
    reason: "missing_name";
  } | {
    reason: "other_caller";
  } | {
    reason: "other_callers_booking";
  } | {
    reason: "needs_booking_id";
  } | {
    reason: "needs_caller";
  } | {
    reason: "course_needs_caller";
  } | {
    reason: "name_needs_caller";
  } | {
    reason: "ask_staff";
  } | {
    reason: "barred";
  } | {
    reason: "old_number_barred";
  } | {
    reason: "bar_spreads";
    details: {
      names: Array<string>;
    };
  } | {
    reason: "bar_stays";
    details: {
      names: Array<string>;
    };
  } | {
    reason: "no_booking";
  } | {
    reason: "no_longer_active";
    details: {
      status: Status;
    };
  } | {
    reason: "no_such_block";
  } | {
    reason: "no_such_calendar";
  } | {
    reason: "no_such_feed";
  } | {
    reason: "no_such_holiday";
  } | {
    reason: "no_such_key";
  } | {
    reason: "no_such_message";
  } | {
    reason: "no_such_person";
  } | {
    reason: "no_such_request";
  } | {
    reason: "no_such_webhook";
  } | {
    reason: "no_such_sign_in";
  } | {
    reason: "no_such_walk_in";
  } | {
    reason: "no_such_customer";
  } | {
    reason: "same_customer";
    details: {
      customer_id: string;
    };
  } | {
    reason: "shared_number";
    details: {
      names: Array<string>;
      customer_ids: Array<string>;
    };
  } | {
    reason: "records_merged";
    details: {
      customer_id: string;
    };
  } | {
    reason: "other_customer";
    details: {
      customer_id: string;
    };
  } | {
    reason: "no_such_professional";
  } | {
    reason: "no_such_session";
    details: {
      service: string;
    };
  } | {
    reason: "no_such_business";
    details: {
      typed: string;
    };
  } | {
    reason: "no_business_yet";
  } | {
    reason: "unknown_service";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "several_services";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "unknown_staff";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "staff_cannot";
    details: {
      staff: string;
      service: string;
      choices: Array<string>;
    };
  } | {
    reason: "unknown_place";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "only_at";
    details: {
      service: string;
      place: string;
    };
  } | {
    reason: "add_on_alone";
    details: {
      service: string;
    };
  } | {
    reason: "staff_only";
    details: {
      service: string;
    };
  } | {
    reason: "no_new_customers";
    details: {
      staff: string;
    };
  } | {
    reason: "needs_notes";
    details: {
      service: string;
      ask: string;
    };
  } | {
    reason: "no_one_can";
    details: {
      service: string;
    };
  } | {
    reason: "in_past";
  } | {
    reason: "earlier_day";
    details: {
      date: string;
    };
  } | {
    reason: "already_started";
  } | {
    reason: "too_far";
    details: {
      last: string;
    };
  } | {
    reason: "needs_first";
    details: {
      service: string;
      any_of: Array<string>;
      or_itself: boolean;
      hours_before: number;
      within_days?: number;
      has_one: boolean;
    };
  } | {
    reason: "closed";
    details: {
      date: string;
    };
  } | {
    reason: "outside_hours";
  } | {
    reason: "off_grid";
    details: {
      minutes: number;
    };
  } | {
    reason: "no_session";
  } | {
    reason: "other_teacher";
    details: {
      teacher: string;
    };
  } | {
    reason: "too_soon";
    details: {
      earliest: string;
    };
  } | {
    reason: "staff_off";
  } | {
    reason: "no_one_at_work";
  } | {
    reason: "time_off";
    details: {
      staff: string;
      date: string;
    };
  } | {
    reason: "off_shift";
    details: {
      staff: string;
    };
  } | {
    reason: "elsewhere";
    details: {
      staff: string;
      place: string;
    };
  } | {
    reason: "blocked";
    details: {
      staff: string;
    };
  } | {
    reason: "away";
    details: {
      staff: string;
    };
  } | {
    reason: "customer_busy";
  } | {
    reason: "day_limit";
    details: {
      max: number;
    };
  } | {
    reason: "upcoming_limit";
    details: {
      max: number;
    };
  } | {
    reason: "waitlist_limit";
    details: {
      max: number;
    };
  } | {
    reason: "allowance_used";
  } | {
    reason: "changes_limit";
    details: {
      max: number;
    };
  } | {
    reason: "slot_taken";
    details: {
      obstacles: Array<Obstacle>;
    };
  } | {
    reason: "day_crowded";
  } | {
    reason: "too_many_blocks";
    details: {
      count: number;
      for_everyone: boolean;
    };
  } | {
    reason: "change_too_large";
  } | {
    reason: "room_for";
    details: {
      people: number;
    };
  } | {
    reason: "course_too_long";
    details: {
      dates: number;
      refusal: Explanation;
    };
  } | {
    reason: "class_full";
  } | {
    reason: "stale_revision";
    details: {
      revision: number;
    };
  } | {
    reason: "stale_request";
  } | {
    reason: "request_ended";
    details: {
      who: string;
      when: string;
      what: string;
    };
  } | {
    reason: "stale_file";
  } | {
    reason: "stale_note";
  } | {
    reason: "undoes_the_desk";
    details: {
      settings: Array<string>;
      more: number;
    };
  } | {
    reason: "strict";
    details: {
      rules: Array<Explanation>;
    };
  } | {
    reason: "bad_transition";
    details: {
      from: Status;
      to: Status;
    };
  } | {
    reason: "not_started";
    details: {
      to: Status;
    };
  } | {
    reason: "request_waits";
  } | {
    reason: "deposit_unpaid";
  } | {
    reason: "payment_is_fixed";
  } | {
    reason: "paid_is_not_disowned";
  } | {
    reason: "nothing_to_pay";
  } | {
    reason: "nothing_to_refund";
  } | {
    reason: "no_credit";
  } | {
    reason: "unknown_pack";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "too_many_packs";
    details: {
      max: number;
    };
  } | {
    reason: "customer_unsettled";
  } | {
    reason: "payments_under_way";
  } | {
    reason: "stripe_untried";
    details: {
      why: string;
    };
  } | {
    reason: "for_party_member";
    details: {
      name: string;
      refusal: Explanation;
    };
  } | {
    reason: "messages_limit";
    details: {
      max: number;
    };
  } | {
    reason: "bad_config";
    details: Mistake;
  } | {
    reason: "contradiction";
    details: {
      explanation: string;
    };
  } | {
    reason: "bookings_lack";
    details: {
      bookings: number;
    };
  } | {
    reason: "needs_upgrade";
  } | {
    reason: "rate_limited";
    details: {
      per_minute: number;
    };
  } | {
    reason: "unknown_tool";
  } | {
    reason: "not_allowed";
  } | {
    reason: "others_diary";
  } | {
    reason: "signed_out";
  } | {
    reason: "bad_invitation";
  } | {
    reason: "too_many_sign_ins";
    details: {
      max: number;
    };
  } | {
    reason: "too_many_attempts";
  } | {
    reason: "no_texts";
  } | {
    reason: "audit_broken";
    details: {
      finding: string;
    };
  } | {
    reason: "unavailable";
  } | {
    reason: "disk_full";
  } | BadInput);
  type Mistake = {
    path: Array<string>;
    message: string;
  };
  type BadInput = {
    reason: "broken_protocol";
  } | {
    reason: "payload_not_an_object";
  } | {
    reason: "body_not_an_action";
  } | {
    reason: "unknown_action";
    details: {
      typed: string;
      choices: Array<string>;
    };
  } | {
    reason: "not_from_this_page";
  } | {
    reason: "several_businesses";
  } | {
    reason: "idempotency_key_reused";
  } | {
    reason: "command_failed";
    details: {
      why: string;
    };
  } | {
    reason: "no_deposit_to_ask";
  } | {
    reason: "whose_cancellation";
  } | {
    reason: "payment_too_large";
    details: {
      most: string;
    };
  } | {
    reason: "refund_too_large";
    details: {
      most: string;
    };
  } | {
    reason: "too_many_payments";
    details: {
      max: number;
    };
  } | {
    reason: "method_is_stripes";
  } | {
    reason: "pack_takes_no_amount";
  } | {
    reason: "stripe_not_connected";
  } | {
    reason: "bad_stripe_key";
  } | {
    reason: "stripe_refuses_key";
    details: {
      why: string;
    };
  } | {
    reason: "pretend_is_local";
  } | {
    reason: "arguments_not_an_object";
  } | {
    reason: "unknown_argument";
    details: {
      argument: string;
      choices: Array<string>;
    };
  } | {
    reason: "missing_argument";
    details: {
      argument: string;
    };
  } | {
    reason: "not_text";
    details: {
      argument: string;
    };
  } | {
    reason: "too_long";
    details: {
      argument: string;
      max: number;
    };
  } | {
    reason: "not_true_or_false";
    details: {
      argument: string;
    };
  } | {
    reason: "not_a_whole_number";
    details: {
      argument: string;
    };
  } | {
    reason: "not_a_list";
    details: {
      argument: string;
    };
  } | {
    reason: "wrong_inside";
    details: {
      argument: string;
      cause: BadInput;
    };
  } | {
    reason: "wrong_value";
    details: {
      argument: string;
      why: string;
    };
  } | {
    reason: "wrong_amount";
    details: {
      argument: string;
      why: string;
    };
  } | {
    reason: "missing_phone";
  } | {
    reason: "not_a_weekday";
    details: {
      typed: string;
    };
  } | {
    reason: "no_date_on_weekdays";
  } | {
    reason: "until_before_first_date";
    details: {
      until: string;
      first: string;
    };
  } | {
    reason: "after_later_than_before";
  } | {
    reason: "staff_count_differs";
    details: {
      people: number;
      services: number;
    };
  } | {
    reason: "class_with_extras";
    details: {
      service: string;
    };
  } | {
    reason: "several_staff_offer";
    details: {
      service: string;
    };
  } | {
    reason: "preview_had_notes";
  } | {
    reason: "too_many_companions";
    details: {
      max: number;
    };
  } | {
    reason: "party_with_extras";
  } | {
    reason: "same_name_in_party";
  } | {
    reason: "party_too_large";
  } | {
    reason: "course_out_of_range";
    details: {
      max_times: number;
      max_every_weeks: number;
    };
  } | {
    reason: "course_for_a_party";
  } | {
    reason: "no_places";
  } | {
    reason: "place_needed";
    details: {
      choices: Array<string>;
    };
  } | {
    reason: "no_rhythm";
  } | {
    reason: "no_one_left";
    details: {
      service: string;
    };
  } | {
    reason: "ends_too_early";
    details: {
      minutes: number;
    };
  } | {
    reason: "repeat_out_of_range";
    details: {
      max_every_weeks: number;
      max_count: number;
    };
  } | {
    reason: "empty_message";
  } | {
    reason: "nothing_to_move";
  } | {
    reason: "nothing_to_mark";
  } | {
    reason: "nothing_to_edit";
  } | {
    reason: "phone_and_no_phone";
  } | {
    reason: "booking_erased";
  } | {
    reason: "seat_has_fixed_length";
  } | {
    reason: "length_out_of_range";
    details: {
      min: number;
      max: number;
    };
  } | {
    reason: "notes_too_long";
    details: {
      max: number;
    };
  } | {
    reason: "not_in_a_series";
  } | {
    reason: "block_or_undo";
  } | {
    reason: "until_out_of_range";
  } | {
    reason: "end_not_after_start";
  } | {
    reason: "blocked_already";
  } | {
    reason: "not_a_class";
    details: {
      service: string;
    };
  } | {
    reason: "unclear_session_change";
  } | {
    reason: "several_teachers";
    details: {
      choices: Array<string>;
    };
  } | {
    reason: "empty_search";
  } | {
    reason: "nothing_to_note";
  } | {
    reason: "unclear_customer";
  } | {
    reason: "bad_customer_email";
  } | {
    reason: "bar_needs_phone";
  } | {
    reason: "other_phones_need_phone";
  } | {
    reason: "too_many_phones";
    details: {
      max: number;
    };
  } | {
    reason: "too_many_names";
    details: {
      max: number;
    };
  } | {
    reason: "joined_note_too_long";
    details: {
      max: number;
    };
  } | {
    reason: "customer_note_full";
    details: {
      max: number;
    };
  } | {
    reason: "merge_with_itself";
  } | {
    reason: "unclear_whom_to_erase";
  } | {
    reason: "erase_by_phone";
  } | {
    reason: "to_before_from";
    details: {
      from: string;
      to: string;
    };
  } | {
    reason: "daily_report_too_long";
    details: {
      max: number;
    };
  } | {
    reason: "report_too_long";
  } | {
    reason: "other_business_checkpoint";
    details: {
      business: string;
    };
  } | {
    reason: "role_needs_staff";
  } | {
    reason: "only_for_role";
    details: {
      argument: string;
      role: string;
    };
  } | {
    reason: "no_hosted_desk";
  } | {
    reason: "not_a_staff_role";
  } | {
    reason: "bad_person_name";
  } | {
    reason: "too_many_people";
    details: {
      max: number;
    };
  } | {
    reason: "removing_yourself";
  } | {
    reason: "missing_sign_in";
  } | {
    reason: "not_added_by_device";
    details: {
      typed: string;
      sign_in_id: string;
    };
  } | {
    reason: "signed_in_already";
    details: {
      signed_in: string;
      invited: string;
    };
  } | {
    reason: "too_many_devices";
    details: {
      max: number;
    };
  } | {
    reason: "malformed_url";
    details: {
      why: string;
    };
  } | {
    reason: "url_not_public";
  } | {
    reason: "url_has_credentials";
  } | {
    reason: "url_not_https";
  } | {
    reason: "unreadable_calendar";
    details: {
      why: string;
    };
  } | {
    reason: "secret_too_long";
    details: {
      max: number;
    };
  } | {
    reason: "too_many_calendars";
    details: {
      staff: string;
      max: number;
    };
  } | {
    reason: "too_many_endpoints";
    details: {
      max: number;
    };
  } | {
    reason: "not_an_email_address";
  } | {
    reason: "texts_connected_already";
    details: {
      webhook_id: string;
    };
  } | {
    reason: "bad_sender";
  } | {
    reason: "bad_account_sid";
  } | {
    reason: "empty_auth_token";
  } | {
    reason: "auth_token_with_api_key";
  } | {
    reason: "bad_api_key";
  } | {
    reason: "no_api_secret";
  } | {
    reason: "bad_template";
    details: {
      name: string;
    };
  } | {
    reason: "missing_templates";
    details: {
      kinds: Array<string>;
    };
  } | {
    reason: "templates_without_whatsapp";
  } | {
    reason: "too_many_rows";
    details: {
      argument: string;
      max: number;
    };
  } | {
    reason: "cell_too_long";
    details: {
      column: string;
      max: number;
    };
  } | {
    reason: "too_many_joined_rows";
    details: {
      max: number;
    };
  } | {
    reason: "wrong_amount_in_row";
    details: {
      why: string;
    };
  } | {
    reason: "minutes_out_of_range";
    details: {
      typed: string;
      min: number;
      max: number;
    };
  } | {
    reason: "row_lists_differ";
    details: {
      services: number;
    };
  } | {
    reason: "too_many_services_in_row";
    details: {
      max: number;
    };
  } | {
    reason: "row_too_large";
  } | {
    reason: "imported_differently";
    details: {
      booking_id: string;
      when: string;
    };
  } | {
    reason: "client_has_changed";
    details: {
      customer_id: string;
    };
  } | {
    reason: "imported_in_part";
    details: {
      booking_id: string;
      when: string;
      service: string;
      time: string;
    };
  };
  type Alternative = {
    date: string;
    weekday: string;
    time: string;
    staff: string;
    staff_id: string;
    place?: string;
    place_id?: string;
  };
}
