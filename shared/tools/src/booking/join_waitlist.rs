use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::waitlist;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves, view};
use slotkeeper_language::Speaker;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::customer::record::language_for;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search;

use super::changing::claim;
use super::telling::language;
use crate::{Effect, Tool};

pub static TOOL: Tool =
    Tool { switch: Some("waitlist"), ..Tool::of::<JoinWaitlist>("Join the waitlist", Effect::Adds) };

/// When a day is full, puts the customer on its waitlist. It books and holds nothing. Promise a message only if will_be_told is true.
#[derive(Deserialize, JsonSchema)]
struct JoinWaitlist {
    /// Id or name.
    service: String,
    #[serde(default)]
    extra_services: Vec<String>,
    /// YYYY-MM-DD.
    date: String,
    /// Id or name. Leave out for anyone.
    staff: Option<String>,
    /// Id or name, if there are places.
    place: Option<String>,
    /// Earliest start, HH:MM.
    after: Option<String>,
    /// Latest start, HH:MM.
    before: Option<String>,
    #[schemars(length(max = MAX_NAME))]
    customer_name: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// en, pt or es: the one that the customer is speaking, for say.
    language: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Joined {
    status: &'static str,
    say: String,
    /// Whether they will get a message if a time opens.
    will_be_told: bool,
    wish: view::WaitlistEntry,
    /// Times that fit and can be booked already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    free_now: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
    /// Until they have this, they can neither book nor be sure to hear of a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_first: Option<String>,
}

const HOPELESS: &str = "That is not offered then at all, so no cancellation can open a time. Tell the customer, offer another day, and use leave_waitlist.";

impl Operation for JoinWaitlist {
    const NAME: &str = "join_waitlist";
    // Joining writes only scratch items, but a refusal may record in the diary that an allowance is used up.
    const WRITE_MODE: WriteMode = WriteMode::SeldomChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::READ_DAYS
        .and(shelves::READ_PHONE)
        .and(shelves::COUNT_ALLOWANCE)
        .and(shelves::CHANGE_WAITLIST)
        .lists(&[Shelf::WaitlistByDate, Shelf::CustomersByPhone, Shelf::Messengers])
        .gets(&[Shelf::Namesakes, Shelf::Customers, Shelf::Histories]);
    type Output = Joined;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Joined, Failure> {
        let business = context.business;
        let caller = &context.call.caller;
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let window = search::window(self.after.as_deref(), self.before.as_deref(), date, business)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        caller.check_may_book(&claimed)?;
        let query = SlotQuery::new(
            business,
            &self.service,
            &self.extra_services,
            self.staff.as_deref(),
            self.place.as_deref(),
        )?;
        // An entry keeps one person's name, and not one for each service.
        self.staff.as_deref().map(|typed| business.member(typed)).transpose()?;

        let language = self.language.as_deref().map(language).transpose()?;
        let joined = waitlist::join(context, &claimed, self.customer_name, &query, date, window).await?;
        let mut wish = view::WaitlistEntry::of(&joined.entry);
        wish.id = wish.id.filter(|_| joined.may_tell_id);
        let speaker = Speaker::new(
            business,
            language.unwrap_or(language_for(None, joined.customer.as_ref(), business)),
            context.now,
        );
        Ok(Joined {
            status: "waiting",
            say: speaker.waitlist(&joined.entry.criteria, joined.will_be_told, joined.is_hopeless),
            will_be_told: joined.will_be_told,
            wish,
            free_now: joined.free_now,
            warning: joined.is_hopeless.then_some(HOPELESS),
            needs_first: joined.needs_first,
        })
    }
}
