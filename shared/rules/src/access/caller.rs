//! Who is calling, and whose bookings they may reach.

use serde::{Deserialize, Serialize};

use crate::access::account::Account;
use crate::access::role::Role;
use crate::base::id::{AccountId, SignInId, StaffId};
use crate::base::phone::{Phone, PhoneLookup};
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::PaymentStatus;
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::business::Business;
use crate::customer::record::Customer;
use crate::lifecycle::{Actor, Command, Mark};

/// Who is calling a tool, as the router established it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    pub role: Role,
    /// For the role `professional`, the staff member whose diary they reach.
    pub staff: Option<StaffId>,
    /// The number that the platform says is calling, unparsed. It is used only for the role `customer`.
    pub number: Option<String>,
    pub require_caller: bool,
    /// The key's own allowance for unverified callers, if it states one.
    pub unverified_per_day: Option<u32>,
    pub entrance: Entrance,
    /// At the hosted desk, the account and its device. This is never serialized, so it cannot be passed to a tool's
    /// function.
    #[serde(skip)]
    pub signed_in: Option<(AccountId, SignInId)>,
}

/// How a call came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entrance {
    /// With a key or a sign-in, or as a role that staff have taken on.
    Role,
    /// With no key at all.
    Public,
    /// Through the staff function or the command. The caller's role is then ignored.
    Staff,
    /// Signed in at the hosted desk.
    Desk,
}

/// A phone number that a caller acts for.
#[derive(Clone, Debug)]
pub struct Claimed {
    pub lookup: PhoneLookup,
    pub verification: Verification,
    /// The number that the model typed, if the platform says that a different one is calling.
    pub other: Option<Phone>,
    /// Whether the model typed the number, and probably with a digit missing or doubled. A platform's own number is
    /// never doubted.
    is_mistyped: bool,
}

impl Caller {
    pub fn of(role: Role, staff: Option<StaffId>) -> Self {
        Self {
            role,
            staff,
            number: None,
            require_caller: false,
            unverified_per_day: None,
            entrance: Entrance::Role,
            signed_in: None,
        }
    }

    pub fn assistant_of(account: &Account) -> Self {
        Self::of(account.role, account.holder.as_ref().map(|holder| holder.staff.clone()))
    }

    pub fn at_the_desk(account: &Account, sign_in: &SignInId) -> Self {
        Self {
            entrance: Entrance::Desk,
            signed_in: Some((account.id.clone(), sign_in.clone())),
            ..Self::assistant_of(account)
        }
    }

    pub fn staff() -> Self {
        Self { entrance: Entrance::Staff, ..Self::of(Role::Owner, None) }
    }

    pub fn actor(&self, business: &Business) -> Actor {
        match self.role {
            _ if matches!(self.entrance, Entrance::Staff | Entrance::Desk) => Actor::Staff,
            Role::Owner | Role::Professional => Actor::Owner,
            Role::Customer | Role::FrontDesk => Actor::Customer(self.verification(business)),
        }
    }

    pub(super) fn verification(&self, business: &Business) -> Verification {
        let is_vouched_for = self.role != Role::Customer || self.verified_phone(business).is_some();
        if is_vouched_for { Verification::Verified } else { Verification::Unverified }
    }

    /// The number that the platform vouches for. Text that is empty or not a number, such as an unfilled template,
    /// counts as no number.
    pub fn verified_phone(&self, business: &Business) -> Option<PhoneLookup> {
        Phone::of_caller(self.number.as_ref().filter(|_| self.role == Role::Customer)?, business.country)
    }

    /// Whether the caller may be told the name on `booking`. A verified caller is not told the name that a stranger
    /// booked under her number.
    pub fn may_hear_name(&self, business: &Business, booking: &Booking) -> bool {
        booking.has_trusted_name() || self.verified_phone(business).is_none()
    }

    /// Refuses a call with no phone number from either the model or the platform.
    pub fn check_has_phone(&self, business: &Business, typed: Option<&str>) -> Result<(), Refusal> {
        if typed.is_none() && self.verified_phone(business).is_none() {
            return Err(BadInput::MissingPhone.into());
        }
        Ok(())
    }

    /// The number that the caller acts for: the platform's if there is one, and otherwise the one that the model
    /// `typed`. Fails if there is neither, or if `typed` is not a number.
    pub fn claim(&self, business: &Business, typed: Option<&str>) -> Result<Claimed, Refusal> {
        self.check_has_phone(business, typed)?;
        let verified = self.verified_phone(business);
        let typed = typed.map(|typed| PhoneLookup::parse(typed, business.country)).transpose()?;
        let is_other = |typed: &Phone| verified.as_ref().is_some_and(|verified| verified.phone != *typed);
        let other = typed.as_ref().map(|typed| typed.phone.clone()).filter(is_other);
        let is_mistyped = verified.is_none() && typed.as_ref().is_some_and(|typed| typed.is_doubtful);
        let lookup = verified.or(typed).ok_or(Refusal::BadPhone)?;
        Ok(Claimed { lookup, verification: self.verification(business), other, is_mistyped })
    }

    /// Refuses a number that is hidden or probably mistyped, and an unverified one if the key
    /// requires a caller.
    pub fn check_may_book(&self, claimed: &Claimed) -> Result<(), Refusal> {
        claimed.check_is_someones()?;
        if claimed.is_mistyped {
            return Err(Refusal::DoubtfulPhone);
        }
        if self.require_caller && claimed.verification == Verification::Unverified {
            Err(Refusal::NeedsCaller)
        } else {
            Ok(())
        }
    }

    /// The staff member that an owner's tool is about, or `None` for the whole business. A professional always gets
    /// their own id, and is refused anyone else's.
    pub fn scope(&self, business: &Business, typed: Option<&str>) -> Result<Option<StaffId>, Refusal> {
        let asked = typed.map(|typed| business.member(typed).map(|staff| staff.id.clone())).transpose();
        match (&self.staff, asked) {
            (None, asked) => asked,
            (Some(own), Ok(asked)) if asked.as_ref().is_none_or(|asked| asked == own) => Ok(Some(own.clone())),
            (Some(_), _) => Err(Refusal::NoSuchProfessional),
        }
    }

    /// Whether the caller may see `booking`. A professional sees only the bookings that they have a part in.
    pub fn reaches(&self, booking: &Booking) -> bool {
        self.staff.as_ref().is_none_or(|own| booking.plan.involves(own))
    }

    /// Refuses a professional if anyone else has a part in `booking`.
    pub fn check_is_all_theirs(&self, booking: &Booking) -> Result<(), Refusal> {
        if self.staff.as_ref().is_some_and(|own| booking.plan.is_shared_by(own)) {
            Err(Refusal::OthersDiary)
        } else {
            Ok(())
        }
    }

    /// Restricts `command` to what this caller may do. On a shared visit, a professional can only mark her own part,
    /// because the price, the payment and any cancellation belong to the whole visit.
    pub fn confine<'a>(&'a self, booking: &Booking, command: Command<'a>) -> Result<Command<'a>, Refusal> {
        // Whether a deposit is kept or written off is for the front desk to decide.
        let bill = &booking.bill;
        let decides_money = match command {
            Command::Dismiss => bill.waits_for_staff(),
            Command::Mark(Mark { payment, paid, .. }) if self.entrance == Entrance::Desk && bill.secured() > 0 => {
                let takes_back = payment.is_some_and(|it| it != PaymentStatus::Captured)
                    || paid.is_some_and(|paid| paid.minor < bill.secured().min(bill.deposit.unwrap_or(u64::MAX)));
                takes_back && (bill.deposit.is_some() || bill.waits_for_staff())
            }
            _ => false,
        };
        if self.staff.is_some() && decides_money {
            return Err(Refusal::NotAllowed);
        }
        let Some(staff) = self.staff.as_ref().filter(|own| booking.plan.is_shared_by(own)) else { return Ok(command) };
        match command {
            Command::Mark(Mark { status: Some(status), payment, price: None, paid: None, reason, .. })
                if payment.is_none_or(|payment| payment == booking.bill.status()) =>
            {
                Ok(Command::MarkPart { staff, status, reason })
            }
            _ => Err(Refusal::OthersDiary),
        }
    }

    /// The staff member that `typed` names. Fails unless they have a part in `booking` and the caller may act for them.
    ///
    /// The owner can still name, by id, someone who has left.
    pub fn professional_of(&self, business: &Business, typed: &str, booking: &Booking) -> Result<StaffId, Refusal> {
        let departed =
            booking.plan.segments().map(|it| &it.staff_id).find(|id| self.staff.is_none() && id.as_str() == typed);
        let staff = departed.cloned().or_else(|| self.scope(business, Some(typed)).ok().flatten());
        staff.filter(|staff| booking.plan.involves(staff)).ok_or(Refusal::NoBooking)
    }
}

impl Claimed {
    pub fn phone(&self) -> &Phone {
        &self.lookup.phone
    }

    /// Refuses a stand-in for a hidden number.
    pub fn check_is_someones(&self) -> Result<(), Refusal> {
        if self.lookup.is_stand_in { Err(Refusal::HiddenNumber) } else { Ok(()) }
    }

    pub fn check_uncontradicted(&self) -> Result<(), Refusal> {
        if self.other.is_some() { Err(Refusal::OtherCaller) } else { Ok(()) }
    }

    /// Refuses to list a phone's bookings on the model's word alone.
    pub fn check_may_list(&self) -> Result<(), Refusal> {
        if self.verification == Verification::Unverified {
            Err(Refusal::NeedsBookingId)
        } else {
            self.check_is_someones()
        }
    }

    /// The refusal for a booking that this number does not reach, whether or not it exists.
    pub fn no_booking(&self) -> Refusal {
        if self.other.is_some() { Refusal::OtherCallersBooking } else { Refusal::NoBooking }
    }

    pub fn owns(&self, booking: &Booking) -> bool {
        self.other.is_none() && booking.has_phone(self.phone())
    }

    /// Whether this is one of `customer`'s `other_phones`, and verified. The model may have typed her own number.
    pub fn acts_for(&self, customer: &Customer) -> bool {
        self.verification == Verification::Verified
            && customer.other_phones.contains(self.phone())
            && self.other.as_ref().is_none_or(|typed| customer.has_phone(typed))
    }
}
