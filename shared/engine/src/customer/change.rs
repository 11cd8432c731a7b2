//! Changing a customer's record, or the record of a number, as staff do. The customer's page uses it to stop texts.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::limits::MAX_ACTIVE_BOOKINGS;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::{Customer, check_note};
use slotkeeper_store::{Fault, Needs, customers, texts};

use super::shared_bar::{self, SharedBar};
use super::{identify, numbers};
use crate::{CallContext, Failure};

/// How many customers' own choices about texts one change to their number overrules. Each takes up to nine actions.
const MAX_OVERRULED: usize = 8;

/// Whatever is `None` stays as it is.
#[derive(Default)]
pub struct CustomerChange<'a> {
    pub name: Option<&'a str>,
    /// `Some(None)` removes her number.
    pub phone: Option<Option<Phone>>,
    pub note: Option<&'a str>,
    /// The change is refused unless this is still the note.
    pub if_note: Option<&'a str>,
    /// The note about everyone on her main number.
    pub shared_note: Option<&'a str>,
    pub barred: Option<bool>,
    pub texts: Option<bool>,
    pub email: Option<&'a str>,
    pub language: Option<Option<Language>>,
    /// `Some(None)` leaves it to the rule `deposit_from`.
    pub pays_deposits: Option<Option<bool>>,
    pub other_phones: Option<Vec<Phone>>,
    pub spare_phones: Option<Vec<Phone>>,
    pub other_names: Option<Vec<String>>,
}

impl CustomerChange<'_> {
    /// Whether it has nothing but a number.
    pub fn is_empty(&self) -> bool {
        let has_note = self.note.is_some() || self.shared_note.is_some();
        let is_of_the_number = has_note || self.barred.is_some() || self.texts.is_some();
        self.name.is_none() && !is_of_the_number && !self.needs_a_customer()
    }

    /// Whether it sets something that only a customer can have, and not a number.
    fn needs_a_customer(&self) -> bool {
        let lists = [self.other_phones.is_some(), self.spare_phones.is_some(), self.other_names.is_some()];
        self.email.is_some() || self.language.is_some() || self.pays_deposits.is_some() || lists.contains(&true)
    }

    /// Applies all but the name, the number, the bar and the choice about texts.
    fn apply(&self, customer: &mut Customer) -> Result<(), Refusal> {
        if let Some(note) = self.note {
            customer.set_note(note);
        }
        if let Some(email) = self.email {
            customer.set_email(email)?;
        }
        customer.language = self.language.unwrap_or(customer.language);
        customer.pays_deposits = self.pays_deposits.unwrap_or(customer.pays_deposits);
        for (list, given) in
            [(&mut customer.other_phones, &self.other_phones), (&mut customer.spare_phones, &self.spare_phones)]
        {
            if let Some(given) = given {
                given.clone_into(list);
            }
        }
        if let Some(names) = &self.other_names {
            names.clone_into(&mut customer.other_names);
        }
        customer.is_noted |= self.note.is_some() || self.barred.is_some();
        customer.settle()
    }
}

/// Changes `old`, who was found by her id. A new name or number leaves things behind, which `jobs::customer_change` brings over.
pub async fn by_id(
    context: &mut CallContext<'_>,
    old: Customer,
    change: CustomerChange<'_>,
) -> Result<(Customer, SharedBar), Failure> {
    check_note(&old.note, change.if_note)?;
    let mut new = old.clone();
    if let Some(name) = change.name {
        new.rename(name);
    }
    new.phone = change.phone.clone().unwrap_or(old.phone.clone());
    change.apply(&mut new)?;
    let needs = identify::needs(vec![old.identity(), new.identity()]);
    context.work.load(Needs { histories: vec![old.reference()], ..needs }).await?;
    if new.identity() != old.identity() {
        new.check_is_distinct(&context.work.namesakes(&new.identity())?)?;
    }
    if new.phone != old.phone || old.names().any(|name| !new.answers_to(name)) {
        new.left_behind.push(old.whereabouts());
    }

    let mut barred = change.barred;
    let mut bar = SharedBar::default();
    if new.phone != old.phone {
        check_room_on_number(context, &old, new.phone.as_ref())?;
        if let Some(phone) = &old.phone
            && leave_number(context, &mut new, phone).await?
        {
            barred = barred.or(new.phone.is_some().then_some(true));
            bar.stays_on = shared_bar::others_on(context, phone, &new.id).await?;
        }
        if let (Some(phone), Some(true)) = (&new.phone, barred)
            && !context.work.phone_state(phone)?.is_barred
        {
            bar.spreads_to = shared_bar::others_on(context, phone, &new.id).await?;
        }
    }
    new.wants_texts = change.texts.or(new.wants_texts);
    customers::put(&mut context.work, ChangeKind::CustomerSet, &new).await?;
    match (&new.phone, barred) {
        (Some(phone), Some(barred)) => numbers::update(context, phone, |number| number.is_barred = barred)?,
        (None, Some(true)) => return Err(BadInput::BarNeedsPhone.into()),
        _ => {}
    }
    set_shared_note(context, new.phone.as_ref(), &change)?;
    if let (Some(phone), Some(true)) = (&new.phone, change.texts) {
        texts::forget_opt_out(&mut context.work, phone).await?;
    }
    Ok((new, bar))
}

/// Takes along what her old number held for her, and gives whether it was barred. If no one else has that number, nothing is kept
/// about it, since it may be given to a stranger. A bar stays there only if she has no new number to take it to.
async fn leave_number(context: &mut CallContext<'_>, new: &mut Customer, old: &Phone) -> Result<bool, Failure> {
    let was_barred = numbers::take_along(context, new, old).await?;
    if !numbers::is_shared(context, old, &new.id)? && new.phones().all(|own| own != old) {
        let stays_barred = was_barred && new.phone.is_none();
        // No write condition can show that no one else has come to the number, who would lose its bar.
        context.work.writes.is_covered_by_conditions &= !was_barred;
        numbers::update(context, old, |number| {
            number.set_shared_note("");
            number.wants_no_texts = false;
            number.is_barred = stays_barred;
        })?;
        texts::forget(&mut context.work, old);
    }
    Ok(was_barred)
}

/// Refuses to bring `customer`'s upcoming bookings to a number whose list has no room for them. Both must have been loaded.
pub(crate) fn check_room_on_number(
    context: &CallContext,
    customer: &Customer,
    to: Option<&Phone>,
) -> Result<(), Failure> {
    let Some(to) = to.filter(|to| !customer.has_phone(to)) else { return Ok(()) };
    let listed = context.work.history(&customer.reference())?.into_iter().flat_map(|history| &history.bookings);
    let upcoming = listed.filter(|it| it.is_upcoming(context.now)).count();
    if upcoming > 0 && upcoming + context.work.active_bookings(to)?.ids().count() > MAX_ACTIVE_BOOKINGS {
        return Err(Refusal::UpcomingLimit { max: MAX_ACTIVE_BOOKINGS as u32 }.into());
    }
    Ok(())
}

/// Changes the customer whom `change`'s name and number lead to, and adds her if she is new. The bar and the choice about texts
/// are then the whole number's.
///
/// With no name, the change is to the number's only customer. If it has several or none, the note is about the number itself.
pub async fn by_name(
    context: &mut CallContext<'_>,
    change: CustomerChange<'_>,
    must_be_new: bool,
) -> Result<Option<Customer>, Failure> {
    context.config.check_upgraded()?;
    let phone = change.phone.clone().flatten();
    context.summary.phone = phone.as_ref().map(Phone::masked);
    let identity = CustomerIdentity { name: change.name.unwrap_or_default().into(), phone: phone.clone() };
    let mut customer = match (change.name, &phone) {
        (None, None) => return Err(BadInput::UnclearCustomer.into()),
        (None, Some(phone)) => only_customer(context, phone, &change).await?,
        (Some(_), _) => {
            let needs = identify::needs(vec![identity.clone()]);
            context.work.load(Needs { customers_to_add: vec![identity.clone()], ..needs }).await?;
            let found = identify::by_name(context, &identity, Verification::Verified, None)?;
            if must_be_new && !found.is_new {
                return Err(Refusal::SameCustomer { customer_id: found.customer.id }.into());
            }
            check_note(&found.customer.note, change.if_note)?;
            let mut customer = found.customer;
            customer.is_noted = true;
            Some(customer)
        }
    };
    if let Some(customer) = &mut customer {
        change.apply(customer)?;
        if change.texts.is_some() {
            customer.wants_texts = change.texts.filter(|_| phone.is_none());
        }
        customers::put(&mut context.work, ChangeKind::CustomerSet, customer).await?;
    }
    match &phone {
        Some(phone) => change_number(context, phone, &change, customer.is_some()).await?,
        None if change.barred == Some(true) => return Err(BadInput::BarNeedsPhone.into()),
        None => {}
    }
    set_shared_note(context, phone.as_ref(), &change)?;
    Ok(customer)
}

fn set_shared_note(context: &mut CallContext, phone: Option<&Phone>, change: &CustomerChange) -> Result<(), Failure> {
    match (phone, change.shared_note) {
        (Some(phone), Some(note)) => Ok(numbers::update(context, phone, |number| number.set_shared_note(note))?),
        (None, Some(note)) if !note.is_empty() => {
            let why = "this customer has no number".into();
            Err(BadInput::WrongValue { argument: "shared_note".into(), why }.into())
        }
        _ => Ok(()),
    }
}

/// Once a number has a verified customer, a name that only unverified callers gave does not count as a second one.
async fn only_customer(
    context: &mut CallContext<'_>,
    phone: &Phone,
    change: &CustomerChange<'_>,
) -> Result<Option<Customer>, Failure> {
    load_number(context, phone).await?;
    check_note(numbers::record_of(context, phone)?.shared_note(), change.if_note)?;
    let mut customers = context.work.customers_on(phone)?;
    customers.retain(|customer| customer.has_phone(phone));
    let has_verified = customers.iter().any(|customer| customer.is_verified);
    customers.retain(|customer| customer.is_verified == has_verified);
    match customers.as_slice() {
        [only] => Ok(Some((*only).clone())),
        _ if change.needs_a_customer() => Err(BadInput::UnclearCustomer.into()),
        _ => Ok(None),
    }
}

async fn change_number(
    context: &mut CallContext<'_>,
    phone: &Phone,
    change: &CustomerChange<'_>,
    has_customer: bool,
) -> Result<(), Failure> {
    numbers::update(context, phone, |number| {
        if let Some(note) = change.note.filter(|_| change.name.is_none()) {
            number.set_shared_note(if has_customer { "" } else { note });
        }
        number.is_barred = change.barred.unwrap_or(number.is_barred);
    })?;
    if let Some(wanted) = change.texts {
        set_texts_of_number(context, phone, wanted).await?;
        if change.name.is_none() {
            overrule_own_choices(context, phone, wanted).await?;
        }
    }
    Ok(())
}

/// Records whether the holder of `phone` wants texts, for everyone who has that number. Returns true if it must be called again,
/// because more of them had chosen otherwise than one transaction can change.
pub async fn set_texts_for_everyone(context: &mut CallContext<'_>, phone: &Phone, wanted: bool) -> Result<bool, Fault> {
    load_number(context, phone).await?;
    set_texts_of_number(context, phone, wanted).await?;
    overrule_own_choices(context, phone, wanted).await
}

async fn load_number(context: &mut CallContext<'_>, phone: &Phone) -> Result<(), Fault> {
    let on_number = vec![phone.clone()];
    context.work.load(Needs { phones: on_number.clone(), numbers: on_number, ..Needs::default() }).await
}

async fn set_texts_of_number(context: &mut CallContext<'_>, phone: &Phone, wanted: bool) -> Result<(), Fault> {
    numbers::update(context, phone, |number| number.wants_no_texts = !wanted)?;
    if wanted {
        texts::forget_opt_out(&mut context.work, phone).await?;
    }
    Ok(())
}

/// Has the customers on a loaded number follow its record, if their own choice is not the one that is `wanted`. Returns true if
/// some are left.
async fn overrule_own_choices(context: &mut CallContext<'_>, phone: &Phone, wanted: bool) -> Result<bool, Fault> {
    let on_number = context.work.customers_on(phone)?.into_iter();
    let overruled: Vec<Customer> =
        on_number.filter(|it| it.has_phone(phone) && it.wants_texts == Some(!wanted)).cloned().collect();
    let has_more = overruled.len() > MAX_OVERRULED;
    for mut customer in overruled.into_iter().take(MAX_OVERRULED) {
        customer.wants_texts = None;
        customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
    }
    Ok(has_more)
}
