//! Accounts: the people who may use the hosted desk, with their invitations, devices and assistants.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use chrono::TimeDelta;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::access::grant::{Grant, IDLE_LIMIT};

use crate::access::key::Holder;
use crate::access::pass::{Pass, PassKind};
use crate::access::role::Role;
use crate::access::site::DESK;
use crate::base::digest::Digest;
use crate::base::id::{self, AccountId, BusinessId, SignInId};
use crate::base::refusal::Refusal;
use crate::base::time::Instant;

pub const INVITATION_LASTS: TimeDelta = TimeDelta::hours(48);
/// The most accounts that one business may have.
pub const MAX_ACCOUNTS: usize = 200;
/// The most devices that one account may have, and also the most assistants.
pub const MAX_OF_A_KIND: usize = 20;

/// Someone who may sign in. One record holds all their sign-ins, so that one write can end them all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub role: Role,
    pub holder: Option<Holder>,
    pub created_at: Instant,
    pub is_removed: bool,
    pub sign_ins: Vec<SignIn>,
}

/// One way into an account: an invitation, a device or an assistant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignIn {
    pub id: SignInId,
    pub since: Instant,
    pub by: Means,
    /// The devices that let it in, earliest first. If a phone added a tablet, and the tablet connected this assistant,
    /// they are the phone and the tablet. It is empty after an invitation by command, and `None` in a sign-in that was
    /// stored without this record.
    #[serde(default)]
    pub added_by: Option<Vec<SignInId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    /// An invitation works only while the device that it was `made_on`, if any, is still signed in.
    Invitation {
        digest: Digest,
        made_on: Option<(AccountId, SignInId)>,
    },
    Device {
        digest: Digest,
        name: String,
    },
    /// `host` is the host of the assistant's redirect address.
    Assistant {
        name: String,
        host: String,
    },
}

/// The part of a sign-in that changes with mere use. It is stored in the scratch table, and is not logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub used_at: Instant,
    /// An assistant's OAuth grant.
    pub grant: Option<Grant>,
}

pub type Usages = BTreeMap<SignInId, Usage>;

impl SignIn {
    pub fn lapses_at(&self, usage: Option<&Usage>) -> Instant {
        match self.by {
            Means::Invitation { .. } => self.since + INVITATION_LASTS,
            Means::Device { .. } => usage.map_or(self.since, |it| it.used_at.max(self.since)) + IDLE_LIMIT,
            Means::Assistant { .. } => usage.and_then(|it| it.grant.as_ref()).map_or(self.since, |grant| grant.until),
        }
    }

    pub fn made_on(&self) -> Option<&(AccountId, SignInId)> {
        if let Means::Invitation { made_on, .. } = &self.by { made_on.as_ref() } else { None }
    }

    /// The `added_by` of whatever this device adds.
    pub fn lineage(&self) -> Vec<SignInId> {
        self.added_by.iter().flatten().chain([&self.id]).cloned().collect()
    }

    /// Whether `pass` is this invitation, this device's cookie, or one of this assistant's access tokens.
    pub fn accepts(&self, pass: &Pass, usage: &Usage, now: Instant) -> bool {
        match (&self.by, pass.kind) {
            (Means::Invitation { digest, .. }, PassKind::Invitation)
            | (Means::Device { digest, .. }, PassKind::Device) => *digest == pass.digest(),
            (Means::Assistant { .. }, PassKind::Access) => usage.grant.as_ref().is_some_and(|it| it.admits(pass, now)),
            _ => false,
        }
    }
}

impl Account {
    pub fn sign_in(&self, id: &SignInId) -> Option<&SignIn> {
        self.sign_ins.iter().find(|it| it.id == *id)
    }

    pub fn without_lapsed(mut self, usages: &Usages, now: Instant) -> Self {
        self.sign_ins.retain(|it| now < it.lapses_at(usages.get(&it.id)));
        self
    }

    /// Adds a sign-in. Connecting an app again leaves its old grant behind, so at the limit that app's oldest sign-in
    /// is replaced. Fails at the limit if there is none to replace.
    pub fn add(&mut self, sign_in: SignIn) -> Result<(), Refusal> {
        let alike = self.sign_ins.iter().filter(|it| discriminant(&it.by) == discriminant(&sign_in.by));
        if alike.count() >= MAX_OF_A_KIND {
            let same = self.sign_ins.iter().position(|it| it.by == sign_in.by);
            self.sign_ins.remove(same.ok_or(Refusal::TooManySignIns { max: MAX_OF_A_KIND })?);
        }
        self.sign_ins.push(sign_in);
        Ok(())
    }

    /// Makes an invitation, replacing any unused one, and returns its path. The secret is in the fragment, which
    /// browsers do not send to a server.
    pub fn invite(
        &mut self,
        business: &BusinessId,
        made_on: Option<(AccountId, SignInId)>,
        added_by: Vec<SignInId>,
        now: Instant,
        rng: &mut impl Rng,
    ) -> String {
        let business = business.clone();
        let account = self.id.clone();
        let sign_in = SignInId::random(rng);
        let pass = Pass { kind: PassKind::Invitation, business, account, sign_in, secret: id::secret(rng) };
        self.sign_ins.retain(|it| !matches!(it.by, Means::Invitation { .. }));
        let by = Means::Invitation { digest: pass.digest(), made_on };
        self.sign_ins.push(SignIn { id: pass.sign_in.clone(), since: now, by, added_by: Some(added_by) });
        format!("{DESK}#{}", pass.reveal())
    }

    /// Ends a sign-in, and any invitation to this account that was made on it.
    pub fn end(&mut self, id: &SignInId) {
        self.sign_ins.retain(|it| it.id != *id && it.made_on().is_none_or(|(_, device)| device != id));
    }

    /// The devices through which `sign_in` was added. The `trusted` device vouches for what it added, so it and the
    /// devices before it are left out. If no origin was recorded, any of the account's earlier devices may have added
    /// it.
    fn origins<'a>(&'a self, sign_in: &'a SignIn, trusted: Option<&SignInId>) -> Vec<&'a SignInId> {
        match &sign_in.added_by {
            Some(devices) => devices.iter().rev().take_while(|device| Some(*device) != trusted).collect(),
            None => {
                let earlier = self.sign_ins.iter().take_while(|it| it.id != sign_in.id);
                earlier.filter(|it| matches!(it.by, Means::Device { .. })).map(|it| &it.id).collect()
            }
        }
    }

    pub fn removed(&self) -> Self {
        Self { is_removed: true, sign_ins: vec![], ..self.clone() }
    }

    /// The name that the log gives this account. A name that was only claimed, with no sign-in, starts with `staff:`
    /// instead.
    pub fn actor(&self) -> String {
        format!("person:{}:{}", self.id, self.name)
    }

    pub fn assistant(&self) -> String {
        format!("assistant:{}:{}", self.id, self.name)
    }
}

/// The sign-ins that the `lost` devices added, directly or through other devices, even ones that have since ended.
///
/// `trusted` is the device that is signing them out. Neither it nor what it added is among them.
pub fn added_through(
    accounts: &[Account],
    lost: &BTreeSet<SignInId>,
    trusted: Option<&SignInId>,
) -> BTreeSet<SignInId> {
    let mut found = lost.clone();
    loop {
        let known = found.len();
        for account in accounts {
            for sign_in in account.sign_ins.iter().filter(|it| Some(&it.id) != trusted) {
                if account.origins(sign_in, trusted).into_iter().any(|device| found.contains(device)) {
                    found.insert(sign_in.id.clone());
                }
            }
        }
        if found.len() == known {
            return &found - lost;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_sign_in_with_no_record_of_its_origin_may_come_from_any_earlier_device_of_its_persons() {
        let since = "2027-01-11T08:00:00Z";
        let device = |id| json!({"id": id, "since": since, "by": {"device": {"digest": "", "name": "iPhone"}}});
        let [earlier, lost, later] = ["SI-22222222", "SI-33333333", "SI-44444444"];
        let account = json!({
            "id": "PR-22222222", "name": "Ana", "role": "owner", "created_at": since, "is_removed": false,
            "sign_ins": [device(earlier), device(lost), device(later)],
        });
        let only = |id| BTreeSet::from([SignInId::parse(id).unwrap()]);
        assert_eq!(added_through(&[serde_json::from_value(account).unwrap()], &only(lost), None), only(later));
    }
}
