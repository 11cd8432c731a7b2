//! Passes: the secrets by which an account signs in. Only their digests are stored.

use crate::base::digest::Digest;
use crate::base::id::{AccountId, BusinessId, SignInId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    Invitation,
    /// A device's cookie.
    Device,
    Code,
    Access,
    Refresh,
}

impl PassKind {
    const ALL: [Self; 5] = [Self::Invitation, Self::Device, Self::Code, Self::Access, Self::Refresh];

    fn prefix(self) -> &'static str {
        match self {
            Self::Invitation => "sli_",
            Self::Device => "sld_",
            Self::Code => "slc_",
            Self::Access => "sla_",
            Self::Refresh => "slr_",
        }
    }
}

/// A secret that names its business, account and sign-in, so that checking it needs no search. It has no `Debug` or
/// `Display`, so it cannot be printed by mistake.
#[derive(Clone)]
pub struct Pass {
    pub kind: PassKind,
    pub business: BusinessId,
    pub account: AccountId,
    pub sign_in: SignInId,
    pub secret: String,
}

impl Pass {
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, rest) =
            PassKind::ALL.into_iter().find_map(|kind| Some((kind, text.strip_prefix(kind.prefix())?)))?;
        let [secret, sign_in, account, business] = rest.rsplitn(4, '_').collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            kind,
            business: business.to_owned().try_into().ok()?,
            account: AccountId::parse(account)?,
            sign_in: SignInId::parse(sign_in)?,
            secret: secret.into(),
        })
    }

    pub fn reveal(&self) -> String {
        let Self { kind, business, account, sign_in, secret } = self;
        format!("{}{business}_{account}_{sign_in}_{secret}", kind.prefix())
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.reveal())
    }

    /// Another pass for the same sign-in.
    pub fn with(&self, kind: PassKind, secret: String) -> Self {
        Self { kind, secret, ..self.clone() }
    }
}
