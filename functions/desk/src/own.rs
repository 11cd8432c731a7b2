//! What a person does to their own account. None is a staff action: each needs someone who is signed in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_actions::{Invited, PersonView};
use slotkeeper_engine::schema::Shape;
use slotkeeper_engine::{CallContext, Failure, Handler, Operation, WriteMode};
use slotkeeper_rules::access::account::{Account, Means, SignIn, Usage};
use slotkeeper_rules::access::grant::{Consent, Grant};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::SignInId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Stored;

pub static JOIN: Handler = Handler::of::<Join>();
pub static ME: Handler = Handler::of::<Me>();
pub static ADD_DEVICE: Handler = Handler::of::<AddDevice>();
pub static SIGN_OUT: Handler = Handler::of::<SignOut>();
pub static CONNECT_ASSISTANT: Handler = Handler::of::<ConnectAssistant>();
/// Those that the page asks for by name.
pub static SHAPES: [Shape; 3] = [Shape::of::<Me>(), Shape::of::<AddDevice>(), Shape::of::<SignOut>()];
pub static HANDLERS: [&Handler; 5] = [&JOIN, &ME, &ADD_DEVICE, &SIGN_OUT, &CONNECT_ASSISTANT];

/// The caller's account as it is stored, the same without what has lapsed, and the sign-in that they came by.
struct Own {
    old: Stored<Account>,
    new: Account,
    through: SignInId,
}

impl Own {
    /// The sign-in is checked again, so that a change commits only while it still stands.
    async fn read(context: &CallContext<'_>) -> Result<Self, Failure> {
        let (id, through) = context.call.caller.signed_in.clone().ok_or(Refusal::SignedOut)?;
        let old =
            context.store.account(&id).await?.filter(|it| it.sign_in(&through).is_some()).ok_or(Refusal::SignedOut)?;
        let usages = context.store.usages(std::slice::from_ref(&old.value)).await?;
        Ok(Self { new: old.value.clone().without_lapsed(&usages, context.now), old, through })
    }
}

/// Turns the invitation that the caller came by into a device.
#[derive(Deserialize, JsonSchema)]
struct Join {
    id: SignInId,
    digest: Digest,
    name: String,
}

impl Operation for Join {
    const NAME: &str = "join";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = ();

    async fn decide(self, context: &mut CallContext<'_>) -> Result<(), Failure> {
        let Own { old, mut new, through } = Own::read(context).await?;
        new.end(&through);
        new.add(SignIn {
            id: self.id,
            since: context.now,
            by: Means::Device { digest: self.digest, name: self.name },
        })?;
        Ok(context.work.put_account(ChangeKind::SignedIn, Some(&old), &new)?)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Me {}

#[derive(Serialize, JsonSchema)]
struct Myself {
    #[serde(flatten)]
    person: PersonView,
    this_device: SignInId,
}

impl Operation for Me {
    const NAME: &str = "me";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Myself;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Myself, Failure> {
        let Own { new, through, .. } = Own::read(context).await?;
        let usages = context.store.usages(std::slice::from_ref(&new)).await?;
        Ok(Myself { person: PersonView::of(new, &usages, context), this_device: through })
    }
}

#[derive(Deserialize, JsonSchema)]
struct AddDevice {}

impl Operation for AddDevice {
    const NAME: &str = "add_device";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Invited;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Invited, Failure> {
        let Own { old, new, .. } = Own::read(context).await?;
        Ok(Invited::to(Some(&old), new, context)?)
    }
}

/// Ends one of the caller's own devices or assistants: by default, the one that they came by.
#[derive(Deserialize, JsonSchema)]
struct SignOut {
    sign_in_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Ended {
    ended: SignInId,
}

impl Operation for SignOut {
    const NAME: &str = "sign_out";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Ended;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Ended, Failure> {
        let Own { old, mut new, through } = Own::read(context).await?;
        let ended = self.sign_in_id.map_or(Some(through), |typed| SignInId::parse(&typed));
        let ended = ended
            .filter(|id| old.sign_in(id).is_some())
            .ok_or(Refusal::NotFound("such device or assistant of yours".into()))?;
        new.end(&ended);
        context.work.put_account(ChangeKind::SignedOut, Some(&old), &new)?;
        Ok(Ended { ended })
    }
}

#[derive(Deserialize, JsonSchema)]
struct ConnectAssistant {
    id: SignInId,
    name: String,
    host: String,
    #[schemars(with = "serde_json::Value")]
    consent: Consent,
}

impl Operation for ConnectAssistant {
    const NAME: &str = "connect_assistant";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = ();

    async fn decide(self, context: &mut CallContext<'_>) -> Result<(), Failure> {
        let (Own { old, mut new, .. }, now) = (Own::read(context).await?, context.now);
        context.work.put_first_usage(&self.id, Usage { used_at: now, grant: Some(Grant::new(self.consent, now)) })?;
        new.add(SignIn { id: self.id, since: now, by: Means::Assistant { name: self.name, host: self.host } })?;
        Ok(context.work.put_account(ChangeKind::SignedIn, Some(&old), &new)?)
    }
}
