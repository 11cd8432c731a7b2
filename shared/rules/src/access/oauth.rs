//! The `[oauth]` part of the business file: an outside issuer, and the users who may sign in through it.

use serde::Deserialize;

use crate::access::role::Role;
use crate::access::url_policy::UrlPolicy;
use crate::base::id::StaffId;
use crate::base::mistake::Mistake;
use crate::business::Business;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an issuer and its users")]
pub struct OAuth {
    pub issuer: String,
    /// The audience to expect, for a provider that cannot make the endpoint's address a token's audience.
    pub audience: Option<String>,
    scopes: Option<Vec<String>>,
    users: Vec<OAuthUser>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a user")]
pub struct OAuthUser {
    subject: Option<String>,
    email: Option<String>,
    pub role: Role,
    pub staff: Option<StaffId>,
}

impl OAuthUser {
    /// The user's subject or email, whichever the file gives.
    pub fn name(&self) -> &str {
        self.subject.as_deref().or(self.email.as_deref()).unwrap_or_default()
    }
}

impl OAuth {
    /// The scopes that clients should ask the issuer for. Roles do not depend on scopes, but many issuers refuse a
    /// request that has none.
    pub fn scopes(&self) -> Vec<String> {
        let email = self.users.iter().any(|user| user.email.is_some()).then_some("email");
        self.scopes.clone().unwrap_or_else(|| ["openid"].into_iter().chain(email).map(String::from).collect())
    }

    /// Finds the user that a token is for. The subject is the surer match, so it is tried before the email.
    pub fn user(&self, subject: &str, verified_email: Option<&str>) -> Option<&OAuthUser> {
        let has_email =
            |user: &&OAuthUser| user.email.as_ref().zip(verified_email).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        self.users
            .iter()
            .find(|user| user.subject.as_deref() == Some(subject))
            .or_else(|| self.users.iter().find(has_email))
    }

    pub(crate) fn check(&self, business: &Business) -> Result<(), Mistake> {
        // Whether loopback is allowed depends on where it runs, and is judged again when the issuer is asked.
        if !UrlPolicy::PublicOrLoopback
            .check(&self.issuer)
            .is_ok_and(|url| url.query().is_none() && url.fragment().is_none())
        {
            return Err(Mistake::at("oauth.issuer", format!("{:?} is not a public https:// address", self.issuer)));
        }
        for (n, user) in self.users.iter().enumerate() {
            let mistake = |why: &str| Err(Mistake::at(&format!("oauth.users.{n}"), why.trim_end_matches('.')));
            if user.subject.is_some() == user.email.is_some() || user.name().trim().is_empty() {
                return mistake("give either a subject or an email");
            }
            if self.users[..n].iter().any(|other| other.name().eq_ignore_ascii_case(user.name())) {
                return mistake(&format!("{:?} is listed twice", user.name()));
            }
            match user.role.holder(business, user.staff.as_ref().map(StaffId::as_str)) {
                Ok(holder) if holder == user.staff => {}
                Ok(_) => return mistake("give the staff member's id, not their name"),
                Err(refusal) => return mistake(&refusal.to_string()),
            }
        }
        Ok(())
    }
}
