//! The refusals whose code is `bad_input`: the call is wrong in itself, whatever time it asks for.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;

/// A variant's name is its `reason` on the wire, and its fields are its `details`, so neither may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "reason", content = "details", rename_all = "snake_case")]
pub enum BadInput {
    // The call as a whole.
    #[error("The request does not follow the protocol.")]
    BrokenProtocol,
    #[error("The payload must be a JSON object with an \"action\".")]
    PayloadNotAnObject,
    #[error("Send a JSON object with an \"action\".")]
    BodyNotAnAction,
    #[error("There is no action {typed:?}. Set \"action\" to one of: {}.", .choices.join(", "))]
    UnknownAction { typed: String, choices: Vec<&'static str> },
    #[error("That cannot be done from this page.")]
    NotFromThisPage,
    #[error("There are several businesses. Name one in \"business\" (--business).")]
    SeveralBusinesses,
    #[error("That idempotency_key was already used for something else.")]
    IdempotencyKeyReused,
    /// The command could not get as far as making a call, for example because a file is missing.
    #[error("{why}.")]
    CommandFailed { why: String },

    // Money.
    #[error("None of these services has a deposit to ask for.")]
    NoDepositToAsk,
    #[error(
        "This is a late cancellation of a booking with a deposit or credit. Say whose it is: the customer's keeps that, and the business's gives it back."
    )]
    WhoseCancellation,
    #[error("That is more than the {most} that is left to pay. Give the rest as a tip, or raise the price.")]
    PaymentTooLarge { most: String },
    #[error("That is more than the {most} that can be given back.")]
    RefundTooLarge { most: String },
    #[error("One booking can have {max} payments and refunds.")]
    TooManyPayments { max: usize },
    #[error("Only Stripe itself records a payment as \"stripe\". For a card that you took, say \"card\".")]
    MethodIsStripes,
    #[error("A credit pays for a whole service, so give no amount or tip with it.")]
    PackTakesNoAmount,
    #[error("Stripe is no longer connected. Give the money back in another way, and name that method.")]
    StripeNotConnected,
    #[error("That is not a secret or restricted key of Stripe's, which starts with sk_ or rk_.")]
    BadStripeKey,
    #[error("Stripe does not accept that key: {why}")]
    StripeRefusesKey { why: String },
    #[error("The pretend checkout is only for trials with `slotkeeper serve`.")]
    PretendIsLocal,

    // The form of an argument.
    #[error("The arguments must be a JSON object.")]
    ArgumentsNotAnObject,
    #[error("There is no argument {argument:?}. The arguments are: {}.", or_none(.choices))]
    UnknownArgument { argument: String, choices: Vec<String> },
    #[error("The argument \"{argument}\" is missing.")]
    MissingArgument { argument: String },
    #[error("The argument \"{argument}\" must be text.")]
    NotText { argument: String },
    #[error("The argument \"{argument}\" is longer than {max} characters.")]
    TooLong { argument: String, max: u64 },
    #[error("The argument \"{argument}\" must be true or false.")]
    NotTrueOrFalse { argument: String },
    #[error("The argument \"{argument}\" must be a whole number.")]
    NotAWholeNumber { argument: String },
    #[error("The argument \"{argument}\" must be a list.")]
    NotAList { argument: String },
    /// The argument is an object, and `cause` is what is wrong inside it.
    #[error("The argument \"{argument}\" is wrong. {cause}")]
    WrongInside { argument: String, cause: Box<Self> },
    /// `why` comes from the parser of the argument's type, in English.
    #[error("The argument \"{argument}\" is wrong: {why}.")]
    WrongValue { argument: String, why: String },
    #[error("\"{argument}\" is wrong: {why}.")]
    WrongAmount { argument: String, why: String },

    // Searching and booking.
    #[error("The argument \"customer_phone\" is missing. Ask for the number.")]
    MissingPhone,
    #[error("{typed:?} is not a weekday. Use mon, tue, wed, thu, fri, sat or sun.")]
    NotAWeekday { typed: String },
    #[error("None of the dates to search is one of \"weekdays\".")]
    NoDateOnWeekdays,
    #[error("\"until\" ({until}) is before the first date to search ({first}).")]
    UntilBeforeFirstDate { until: NaiveDate, first: NaiveDate },
    #[error("\"after\" is later than \"before\", so no time could match.")]
    AfterLaterThanBefore,
    #[error("\"staff\" names {people} people for {services} service(s). Name one, or one for each.")]
    StaffCountDiffers { people: usize, services: usize },
    #[error("{service} is a class, so it is booked without \"extra_services\".")]
    ClassWithExtras { service: String },
    #[error("Several staff offer {service}. Say whose booking it was.")]
    SeveralStaffOffer { service: String },
    #[error("The preview had \"notes\". Send them again, or ask for a new preview without them.")]
    PreviewHadNotes,
    #[error("The argument \"also_for\" takes up to {max} names.")]
    TooManyCompanions { max: usize },
    #[error("The argument \"also_for\" does not go with \"extra_services\".")]
    PartyWithExtras,
    #[error("The argument \"also_for\" needs a different name for each person, and not \"customer_name\" again.")]
    SameNameInParty,
    #[error("That is too much for one party. Book them one by one.")]
    PartyTooLarge,
    #[error("\"repeat_times\" is from 1 to {max_times}, and \"repeat_every_weeks\" from 1 to {max_every_weeks}.")]
    CourseOutOfRange { max_times: u64, max_every_weeks: u64 },
    #[error("\"repeat_times\" is for one person. Book a course for each, without \"also_for\".")]
    CourseForAParty,
    #[error("This business has only one place, so leave \"place\" out.")]
    NoPlaces,
    #[error("That person's hours do not say where this would be. Give \"place\": {}.", .choices.join(", "))]
    PlaceNeeded { choices: Vec<String> },
    #[error("The dates of this series keep to no whole number of weeks. Give \"every_weeks\".")]
    NoRhythm,
    #[error("\"not_staff\" leaves no one for {service}.")]
    NoOneLeft { service: String },
    #[error("The visit takes {minutes} minutes, so it cannot be over by \"ends_by\" if it starts when asked.")]
    EndsTooEarly { minutes: u32 },
    #[error("\"repeat\" takes \"every_weeks\" from 1 to {max_every_weeks}, and \"count\" from 1 to {max_count}.")]
    RepeatOutOfRange { max_every_weeks: u64, max_count: u64 },
    #[error("The argument \"text\" is empty. Ask what to pass on.")]
    EmptyMessage,

    // Changing a booking.
    #[error(
        "Give a \"new_date\", \"new_time\", \"service\", \"extra_services\" or \"staff\". To drop the extra services, give the first alone."
    )]
    NothingToMove,
    #[error("Give \"status\", \"payment_status\", \"paid\" or \"price\".")]
    NothingToMark,
    #[error("Give \"customer_name\", \"customer_phone\", \"minutes\" or \"notes\".")]
    NothingToEdit,
    #[error("Give \"customer_phone\" or \"no_phone\", and not both.")]
    PhoneAndNoPhone,
    #[error("An erased booking is no one's, and cannot be edited.")]
    BookingErased,
    #[error("A seat lasts as long as its class.")]
    SeatHasFixedLength,
    #[error("\"minutes\" must be from {min} to {max} for this booking.")]
    LengthOutOfRange { min: i64, max: i64 },
    #[error("The notes would pass {max} characters. Leave \"reason\" out.")]
    NotesTooLong { max: usize },
    #[error("That booking is not part of a series.")]
    NotInASeries,

    // Blocks and class sessions.
    #[error("Give \"date\" to block time, or \"undo\" alone to lift a whole block.")]
    BlockOrUndo,
    #[error("\"until\" must be from \"date\" to a year after it.")]
    UntilOutOfRange,
    #[error("\"end\" must be later than \"start\".")]
    EndNotAfterStart,
    #[error("That time is blocked already.")]
    BlockedAlready,
    #[error("{service} is not a class.")]
    NotAClass { service: String },
    #[error("Give \"staff\", or \"cancel\", or \"add\" with \"staff\".")]
    UnclearSessionChange,
    #[error("Several teach it then: {}. Say whose, in \"teacher\".", .choices.join(", "))]
    SeveralTeachers { choices: Vec<String> },

    // Customers, reports and the log.
    #[error("Give part of a name, a number or its last four digits, or a booking id.")]
    EmptySearch,
    #[error("Give something to change, such as \"note\" or \"barred\" or, to add someone, \"customer_name\".")]
    NothingToNote,
    #[error("Say whom this is about, with \"customer_id\" or \"customer_name\".")]
    UnclearCustomer,
    #[error("\"email\" must be one e-mail address.")]
    BadCustomerEmail,
    #[error("A bar is on a number, and this customer has none.")]
    BarNeedsPhone,
    #[error(
        "A customer needs a main number before others can act for her. If she has none, make one of those her main number."
    )]
    OtherPhonesNeedPhone,
    #[error("A customer can have {max} numbers besides her main one. Take some off first.")]
    TooManyPhones { max: usize },
    #[error("A customer can have {max} names besides her main one. Take some off first.")]
    TooManyNames { max: usize },
    #[error("Together, the notes would be over {max} characters. Shorten one first.")]
    JoinedNoteTooLong { max: usize },
    #[error("With that line, the customer's note would be over {max} characters. Staff can shorten it at the desk.")]
    CustomerNoteFull { max: usize },
    #[error("\"keep\" and \"merge\" are the same customer.")]
    MergeWithItself,
    #[error("Give one of \"customer_id\", \"customer_phone\" and, for a booking without a phone, \"booking_id\".")]
    UnclearWhomToErase,
    #[error(
        "That booking has a phone number. Erase by \"customer_id\" or \"customer_phone\", which find all of theirs."
    )]
    EraseByPhone,
    #[error("\"to\" ({to}) is before \"from\" ({from}).")]
    ToBeforeFrom { from: NaiveDate, to: NaiveDate },
    #[error("A report by day covers up to {max} days. Ask for fewer, or by month.")]
    DailyReportTooLong { max: i64 },
    #[error("A report covers up to two years.")]
    ReportTooLong,
    #[error("That checkpoint is of the business \"{business}\".")]
    OtherBusinessCheckpoint { business: String },

    // Keys, and people who sign in.
    #[error("The role professional needs \"staff\".")]
    RoleNeedsStaff,
    #[error("\"{argument}\" is for the role {role} only.")]
    OnlyForRole { argument: String, role: &'static str },
    #[error("This stack has no hosted desk. Deploy it with HostedDesk=true first.")]
    NoHostedDesk,
    #[error("A person's role is owner, front_desk or professional.")]
    NotAStaffRole,
    #[error("Give the person's name, on one line.")]
    BadPersonName,
    #[error("There are already {max} people. Remove one.")]
    TooManyPeople { max: usize },
    #[error("You cannot remove yourself. Ask another owner.")]
    RemovingYourself,
    #[error("Give the \"sign_in_id\" of a device or an assistant, from people.")]
    MissingSignIn,
    #[error("{typed:?} is not among the devices and assistants that {sign_in_id} added.")]
    NotAddedByDevice { typed: String, sign_in_id: String },
    #[error(
        "This device is signed in as {signed_in} already. Open the link on {invited}'s new device, or sign out here first."
    )]
    SignedInAlready { signed_in: String, invited: String },
    /// The desk's answer to an invitation that is opened on one device too many.
    #[error("One person can have {max} devices, and as many assistants. Sign one out first.")]
    TooManyDevices { max: usize },

    // Webhooks, texts and calendars.
    #[error("That \"url\" cannot be used: {why}.")]
    MalformedUrl { why: String },
    #[error("That \"url\" cannot be used: its address is not public.")]
    UrlNotPublic,
    #[error("That \"url\" cannot be used: it holds a user name or password.")]
    UrlHasCredentials,
    #[error("That \"url\" cannot be used: it must start with https://.")]
    UrlNotHttps,
    #[error("That \"url\" cannot be read: {why}.")]
    UnreadableCalendar { why: String },
    #[error("That secret is too long to keep. A key, a token or a calendar's address may have {max} bytes.")]
    SecretTooLong { max: usize },
    #[error("{staff} has {max} calendars already. Remove one.")]
    TooManyCalendars { staff: String, max: usize },
    #[error("There are already {max} webhooks and addresses. Remove one.")]
    TooManyEndpoints { max: usize },
    #[error("\"address\" must be one e-mail address.")]
    NotAnEmailAddress,
    #[error("Texts are connected already, as {webhook_id}. Remove that first.")]
    TextsConnectedAlready { webhook_id: String },
    #[error("\"from\" must be a number, whatsapp: and a number, a sender's name or a messaging service's id.")]
    BadSender,
    #[error("\"account_sid\" is AC and 32 more letters and digits.")]
    BadAccountSid,
    #[error("Give \"api_key\" and \"api_secret\", or else \"auth_token\".")]
    EmptyAuthToken,
    #[error("Give either \"auth_token\" or an API key, and not both.")]
    AuthTokenWithApiKey,
    #[error("\"api_key\" is SK and 32 more letters and digits.")]
    BadApiKey,
    #[error("An API key needs its \"api_secret\".")]
    NoApiSecret,
    #[error(
        "{name:?} in \"templates\" must be named like booked or booked.es, and its id must be HX and 32 more letters and digits."
    )]
    BadTemplate { name: String },
    #[error(
        "WhatsApp sends only approved templates. Give each one's id (HX…) in \"templates\", for: {}.",
        .kinds.join(", ")
    )]
    MissingTemplates { kinds: Vec<String> },
    #[error("\"templates\" are for a sender that starts with whatsapp:.")]
    TemplatesWithoutWhatsapp,

    // Imports.
    #[error("Send at most {max} \"{argument}\" at a time.")]
    TooManyRows { argument: String, max: usize },
    #[error("The {column} is longer than {max} characters.")]
    CellTooLong { column: &'static str, max: usize },
    #[error("A row is joined from at most {max} plain rows.")]
    TooManyJoinedRows { max: usize },
    #[error("An amount is wrong: {why}.")]
    WrongAmountInRow { why: String },
    #[error("{typed:?} is not from {min} to {max} minutes.")]
    MinutesOutOfRange { typed: String, min: u32, max: u32 },
    #[error("Its people, prices and lengths do not match its {services} service(s).")]
    RowListsDiffer { services: usize },
    #[error("A visit has up to {max} services, or one class.")]
    TooManyServicesInRow { max: usize },
    #[error("The visit is longer than a day, or needs too many resources.")]
    RowTooLarge,
    #[error("This is already in the diary with other details: {booking_id}, on {when}. An import changes nothing.")]
    ImportedDifferently { booking_id: String, when: String },
    #[error(
        "{customer_id} now has another name or number, and an import changes neither. If this is someone else, clear the line's customer_id."
    )]
    ClientHasChanged { customer_id: String },
    #[error(
        "Part of this visit is already in the diary: {booking_id}, on {when}. Its {service:?} at {time} is not, and an import changes nothing."
    )]
    ImportedInPart { booking_id: String, when: String, service: String, time: String },
}

fn or_none(choices: &[String]) -> String {
    if choices.is_empty() { "none".into() } else { choices.join(", ") }
}

impl BadInput {
    /// The argument at fault, if there is just one.
    pub(super) fn field(&self) -> Option<&str> {
        Some(match self {
            Self::UnknownArgument { argument, .. }
            | Self::MissingArgument { argument }
            | Self::NotText { argument }
            | Self::TooLong { argument, .. }
            | Self::NotTrueOrFalse { argument }
            | Self::NotAWholeNumber { argument }
            | Self::NotAList { argument }
            | Self::WrongInside { argument, .. }
            | Self::WrongValue { argument, .. }
            | Self::WrongAmount { argument, .. }
            | Self::OnlyForRole { argument, .. }
            | Self::TooManyRows { argument, .. } => argument,
            Self::UnknownAction { .. } => "action",
            Self::NoDepositToAsk => "deposit",
            Self::WhoseCancellation => "whose",
            Self::PaymentTooLarge { .. } | Self::RefundTooLarge { .. } | Self::PackTakesNoAmount => "amount",
            Self::MethodIsStripes | Self::StripeNotConnected => "method",
            Self::BadStripeKey | Self::StripeRefusesKey { .. } | Self::PretendIsLocal => "secret_key",
            Self::SeveralBusinesses => "business",
            Self::IdempotencyKeyReused => "idempotency_key",
            Self::MissingPhone => "customer_phone",
            Self::NotAWeekday { .. } | Self::NoDateOnWeekdays => "weekdays",
            Self::UntilBeforeFirstDate { .. } | Self::UntilOutOfRange => "until",
            Self::AfterLaterThanBefore => "after",
            Self::StaffCountDiffers { .. } | Self::SeveralStaffOffer { .. } | Self::RoleNeedsStaff => "staff",
            Self::ClassWithExtras { .. } => "extra_services",
            Self::PreviewHadNotes => "notes",
            Self::TooManyCompanions { .. } | Self::PartyWithExtras | Self::SameNameInParty | Self::PartyTooLarge => {
                "also_for"
            }
            Self::RepeatOutOfRange { .. } => "repeat",
            Self::CourseOutOfRange { .. } | Self::CourseForAParty => "repeat_times",
            Self::NoPlaces | Self::PlaceNeeded { .. } => "place",
            Self::NoRhythm => "every_weeks",
            Self::NoOneLeft { .. } => "not_staff",
            Self::EndsTooEarly { .. } => "ends_by",
            Self::EmptyMessage => "text",
            Self::PhoneAndNoPhone => "no_phone",
            Self::SeatHasFixedLength | Self::LengthOutOfRange { .. } => "minutes",
            Self::NotesTooLong { .. } => "reason",
            Self::NotInASeries => "booking_id",
            Self::EndNotAfterStart => "end",
            Self::NotAClass { .. } => "service",
            Self::SeveralTeachers { .. } => "teacher",
            Self::BadCustomerEmail => "email",
            Self::BarNeedsPhone => "barred",
            Self::OtherPhonesNeedPhone => "other_phones",
            Self::MergeWithItself => "merge",
            Self::CustomerNoteFull { .. } => "note",
            Self::EmptySearch => "query",
            Self::ToBeforeFrom { .. } | Self::DailyReportTooLong { .. } | Self::ReportTooLong => "to",
            Self::OtherBusinessCheckpoint { .. } => "checkpoint",
            Self::NotAStaffRole => "role",
            Self::BadPersonName => "name",
            Self::MissingSignIn => "sign_in_id",
            Self::MalformedUrl { .. }
            | Self::UrlNotPublic
            | Self::UrlHasCredentials
            | Self::UrlNotHttps
            | Self::UnreadableCalendar { .. } => "url",
            Self::NotAnEmailAddress => "address",
            Self::BadSender => "from",
            Self::BadAccountSid => "account_sid",
            Self::EmptyAuthToken | Self::AuthTokenWithApiKey => "auth_token",
            Self::BadApiKey => "api_key",
            Self::NoApiSecret => "api_secret",
            Self::BadTemplate { .. } | Self::MissingTemplates { .. } | Self::TemplatesWithoutWhatsapp => "templates",
            _ => return None,
        })
    }
}
