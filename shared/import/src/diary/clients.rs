//! Checks or adds one call's clients.
//!
//! A client who is known already gains only what her record lacks. If staff or an earlier list have recorded her, her note and bar
//! stay as they are too, since staff may have changed them since.

use slotkeeper_engine::customer::identify::{self, Identified};
use slotkeeper_engine::customer::numbers;
use slotkeeper_engine::money::packs;
use slotkeeper_engine::{CallContext, Failure};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::limits::{MAX_CUSTOMER_NOTE, MAX_FURTHER_PHONES, MAX_NAME, MAX_OTHER_NAMES};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::person_name::PersonName;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::pack;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::record::{Customer, join_notes};
use slotkeeper_store::{Fault, Needs, customers};
use unicode_normalization::UnicodeNormalization;

use crate::wire::result::{Imported, RowOutcome, RowResult};
use crate::wire::row::{ClientRow, MAX_ADDED, MAX_ROWS, PackBalance};

/// A row whose texts have been checked, and whose numbers have been read.
struct Client<'a> {
    row: &'a ClientRow,
    /// The name is empty for a row that is only about its number.
    identity: CustomerIdentity,
    other_phones: Vec<Phone>,
    spare_phones: Vec<Phone>,
    exported_id: Option<CustomerId>,
}

/// Adds as many of `rows` as one transaction holds. A dry run adds nothing, and says what would become of every client.
pub async fn add_clients(
    context: &mut CallContext<'_>,
    rows: &[ClientRow],
    dry_run: bool,
) -> Result<Imported, Failure> {
    context.config.check_upgraded()?;
    if rows.len() > MAX_ROWS {
        return Err(BadInput::TooManyRows { argument: "clients".into(), max: MAX_ROWS }.into());
    }
    let clients: Vec<_> = rows.iter().map(|row| Client::read(row, context.business.country)).collect();
    let needs = |count: usize| {
        let clients = || clients.iter().flatten().take(count);
        Needs {
            names: clients().flat_map(|client| client.other_identities().chain([client.identity.clone()])).collect(),
            phones: clients().filter_map(|client| client.identity.phone.clone()).collect(),
            customers: clients().filter_map(|client| client.exported_id.clone()).collect(),
            ..Needs::default()
        }
    };
    context.work.load(needs(MAX_ROWS)).await?;
    if !dry_run {
        context.work.load_to_add(needs(MAX_ADDED)).await?;
    }
    let mut numbers = vec![];
    for client in clients.iter().flatten().filter(|client| client.exported_id.is_none()) {
        if matching::named(&client.identity.name, context.work.namesakes(&client.identity)?).is_none() {
            numbers.extend(client.phones().cloned());
        }
    }
    context.work.load_many_numbers(numbers).await?;

    let mut results = vec![];
    for client in &clients {
        let so_far = context.work.writes.clone();
        let outcome = match client {
            Ok(client) => add(context, client, dry_run).await,
            Err(refusal) => Err(refusal.clone().into()),
        };
        if !context.work.writes.keep_if_room(so_far, 0) {
            break;
        }
        results.push(match outcome {
            Ok(result) => result,
            Err(Failure::Refused(refusal, _)) => RowResult::refused(&refusal),
            Err(fault) => return Err(fault),
        });
    }
    Ok(Imported { results, supposed: vec![] })
}

async fn add(context: &mut CallContext<'_>, client: &Client<'_>, dry_run: bool) -> Result<RowResult, Failure> {
    let row = client.row;
    let mut is_recorded = false;
    let mut has_changed = false;
    let mut lacks_note = false;
    let mut main_phone = client.identity.phone.clone();
    if !client.identity.name.is_empty() {
        let found = find(context, client).await?;
        let mut customer = found.customer;
        main_phone.clone_from(&customer.phone);
        if let Some(id) = &client.exported_id {
            match (context.work.customer(id), context.work.current_customer(id)) {
                (None, _) if found.is_new => customer.id = id.clone(),
                (Some(_), None) if found.is_new => return Ok(RowResult::of(RowOutcome::Erased)),
                (_, Some(_)) if found.is_new => {
                    return Err(Refusal::from(BadInput::ClientHasChanged { customer_id: id.to_string() }).into());
                }
                _ => {}
            }
        }
        // An export of this very diary has nothing to add to her.
        is_recorded = customer.is_noted || (!found.is_new && client.exported_id.as_ref() == Some(&customer.id));
        if !is_recorded {
            let others = Vec::from_iter(
                client.other_identities().map(|it| CustomerIdentity { phone: main_phone.clone(), ..it }),
            );
            context.work.load(Needs { names: others.clone(), ..Needs::default() }).await?;
            for other in others {
                let is_taken = context.work.namesakes(&other)?.iter().any(|it| it.id != customer.id);
                if !is_taken || client.exported_id.is_some() {
                    customer.other_names.push(other.name);
                }
            }
        }
        client.add_to(&mut customer, is_recorded)?;
        add_packs(context, &mut customer, &row.packs)?;
        lacks_note = row.note.as_ref().is_some_and(|listed| !says_all_of(&customer.note, listed));
        has_changed = context.work.customer(&customer.id) != Some(&customer);
        if has_changed && dry_run {
            context.work.suppose_customer(&customer);
        } else if has_changed {
            customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
        }
    }
    if let Some(phone) = main_phone.as_ref().filter(|_| !is_recorded) {
        context.work.load(Needs { phones: vec![phone.clone()], ..Needs::default() }).await?;
        let old = numbers::record_of(context, phone)?;
        let mut new = old.clone();
        new.is_barred |= row.barred;
        new.wants_no_texts |= row.no_texts && client.identity.name.is_empty();
        if let Some(note) = &row.shared_note {
            new.set_shared_note(&join_notes(old.shared_note(), note));
        }
        if new.clone().settled() != old.settled() {
            has_changed = true;
            if !dry_run {
                numbers::update(context, phone, |number| *number = new)?;
            }
        }
    }
    Ok(RowResult { lacks_note, ..RowResult::of(if has_changed { RowOutcome::Added } else { RowOutcome::Present }) })
}

/// She gets no balance of a kind of pack that she has or has had here, so importing a list again gives back no credit.
fn add_packs(context: &mut CallContext<'_>, customer: &mut Customer, balances: &[PackBalance]) -> Result<(), Refusal> {
    let had: Vec<_> = customer.packs.iter().map(|pack| pack.kind.clone()).collect();
    let today = context.today();
    for balance in balances.iter().filter(|it| it.left > 0 && it.until.is_none_or(|until| until >= today)) {
        let kind = pack::named(&context.business.packs, &balance.pack)?;
        if !had.contains(&kind.id) {
            packs::bring_in(context, customer, kind, balance.left, balance.until)?;
        }
    }
    Ok(())
}

/// The client's record, or a new one.
async fn find(context: &mut CallContext<'_>, client: &Client<'_>) -> Result<Identified, Fault> {
    let given = if client.row.verified == Some(false) { Verification::Unverified } else { Verification::Verified };
    let found = identify::by_name(context, &client.identity, given, None)?;
    if let Some(id) = &client.exported_id {
        // An export has "Lee" and "Mr Lee" on two lines only if they are two records.
        let is_hers = context.work.current_customer(id).is_some_and(|it| it.id == found.customer.id);
        if found.is_new || is_hers || is_spelt_as(&found.customer.name, &client.identity.name) {
            return Ok(found);
        }
        return Ok(identify::found_or_new(context, None, &client.identity, given, None));
    }
    // A booking or an earlier import may have recorded Ana Paula Dias as "Ana Dias". Her whole name then leads to that record too.
    for other in client.other_identities().filter(|_| found.is_new) {
        let mut known = identify::by_name(context, &other, given, None)?;
        if !known.is_new && known.customer.other_names.is_empty() {
            known.customer.other_names.push(client.identity.name.nfc().collect());
            return Ok(known);
        }
    }
    if !found.is_new {
        return Ok(found);
    }
    context.work.load_many_numbers(client.phones().cloned().collect()).await?;
    Ok(match on_her_numbers(context, client)? {
        Some(known) => Identified { customer: known, is_new: false, ..found },
        None => found,
    })
}

/// Her record, if it has another main number than her line, or lacks her suffix. A merge or a new number may have left the line's
/// main number as a spare one, and an earlier import may have taken a landline for the main one.
fn on_her_numbers(context: &CallContext<'_>, client: &Client<'_>) -> Result<Option<Customer>, Fault> {
    let row = client.row;
    let mut known: Vec<&Customer> = vec![];
    for phone in client.phones() {
        let is_main = client.identity.phone.as_ref() == Some(phone);
        for customer in context.work.customers_on(phone)? {
            // Two people may well have one spare number, such as a family's landline.
            if (is_main || customer.has_phone(phone)) && customer.is_verified && !known.contains(&customer) {
                known.push(customer);
            }
        }
    }
    let named = |name: &String| matching::named(name, known.iter().copied());
    if let Some(customer) = named(&row.customer_name) {
        return Ok(Some(customer.clone()));
    }
    let has_her_note = |it: &&Customer| {
        it.is_noted && row.note.as_ref().map_or(it.note.is_empty(), |listed| says_all_of(&it.note, listed))
    };
    let without_suffix = row.earlier_name.as_ref().and_then(named).filter(has_her_note);
    let shorter = row.other_names.iter().filter_map(named).chain(without_suffix).find(|it| it.other_names.is_empty());
    let mut customer = shorter.cloned();
    if let Some(customer) = &mut customer {
        customer.other_names.push(row.customer_name.nfc().collect());
    }
    Ok(customer)
}

/// Whether `note` has each part of the `listed` one. An earlier import wrote "Allergies: latex" as just "latex".
fn says_all_of(note: &str, listed: &str) -> bool {
    let has_bare = |part: &str| part.split_once(": ").is_some_and(|(_, bare)| note.split(" / ").any(|own| own == bare));
    listed.nfc().collect::<String>().split(" / ").all(|part| note.contains(part) || has_bare(part))
}

fn is_spelt_as(name: &str, other: &str) -> bool {
    let [name, other] = [name, other].map(PersonName::parse);
    name.key() == other.key() && name.title() == other.title()
}

impl<'a> Client<'a> {
    fn read(row: &'a ClientRow, country: Country) -> Result<Self, Refusal> {
        let phone = Some(&row.customer_phone).filter(|typed| !typed.is_empty());
        let phone = phone.map(|typed| Phone::parse(typed, country)).transpose()?;
        let is_of_a_number = row.customer_name.is_empty() && phone.is_some();
        if !(is_of_a_number && (row.barred || row.no_texts || row.shared_note.is_some()) && row.note.is_none()) {
            check_customer_name(&row.customer_name)?;
        }
        if row.other_phones.len() + row.spare_phones.len() > MAX_FURTHER_PHONES {
            return Err(BadInput::TooManyPhones { max: MAX_FURTHER_PHONES }.into());
        }
        if row.other_names.len() > MAX_OTHER_NAMES {
            return Err(BadInput::TooManyNames { max: MAX_OTHER_NAMES }.into());
        }
        let exported_id = row.customer_id.as_deref().and_then(CustomerId::parse);
        // Stored texts can be longer than typed ones, since they are normalised, and the upgrade and a new number join notes.
        let growth = if exported_id.is_some() { 3 } else { 1 };
        let names = row
            .other_names
            .iter()
            .chain(&row.earlier_name)
            .chain([&row.customer_name])
            .map(|name| ("name", name, MAX_NAME));
        let notes = row.note.iter().chain(&row.shared_note).map(|note| ("note", note, MAX_CUSTOMER_NOTE));
        for (column, text, max) in names.chain(notes) {
            if text.chars().count() > max * growth {
                return Err(BadInput::CellTooLong { column, max: max * growth }.into());
            }
        }
        row.other_names.iter().try_for_each(|name| check_customer_name(name))?;
        let read = |typed: &String| Phone::of_someone(typed, country);
        Ok(Self {
            row,
            identity: CustomerIdentity { name: row.customer_name.clone(), phone },
            other_phones: row.other_phones.iter().map(read).collect::<Result<_, _>>()?,
            spare_phones: row.spare_phones.iter().map(read).collect::<Result<_, _>>()?,
            exported_id,
        })
    }

    /// Her main number, and her spare ones.
    fn phones(&self) -> impl Iterator<Item = &Phone> {
        self.identity.phone.iter().chain(&self.spare_phones)
    }

    /// Each of her other names, with her number.
    fn other_identities(&self) -> impl Iterator<Item = CustomerIdentity> {
        self.row
            .other_names
            .iter()
            .map(|name| CustomerIdentity { name: name.nfc().collect(), phone: self.identity.phone.clone() })
    }

    fn add_to(&self, customer: &mut Customer, is_recorded: bool) -> Result<(), Refusal> {
        let row = self.row;
        if let (None, Some(email)) = (&customer.email, &row.email) {
            customer.set_email(email)?;
        }
        customer.language = customer.language.or(row.language);
        if row.no_texts && !(is_recorded && self.exported_id.is_some()) {
            customer.wants_texts.get_or_insert(false);
        }
        if customer.spare_phones.is_empty() {
            // Her record may have another main number than her line.
            customer.spare_phones = self.phones().cloned().collect();
        }
        if !is_recorded {
            customer.set_note(&join_notes(&customer.note, row.note.as_deref().unwrap_or_default()));
            customer.other_phones.extend(self.other_phones.iter().cloned());
            customer.pays_deposits = customer.pays_deposits.or(row.pays_deposits);
            customer.is_noted = true;
            customer.made_by = None;
        }
        customer.settle()
    }
}
