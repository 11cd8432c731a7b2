//! What a person does to their own account. None is a staff action: each needs someone who is signed in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_actions::PersonView;
use slotkeeper_engine::access::accounts::{Invited, add_invitation};
use slotkeeper_engine::jobs::sign_out::EndSignIn;
use slotkeeper_engine::{CallContext, Done, Failure, Handler, Operation, Shape, WriteMode, jobs, shelves};
use slotkeeper_rules::access::account::{Account, Means, SignIn, Usage};
use slotkeeper_rules::access::grant::{Consent, Grant};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::SignInId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Access, Shelf, Stored, accounts};

static JOIN: Handler = Handler::of::<Join>();
pub static ME: Handler = Handler::of::<Me>();
pub static ADD_DEVICE: Handler = Handler::of::<AddDevice>();
static CONNECT_ASSISTANT: Handler = Handler::of::<ConnectAssistant>();
/// The operations that the page asks for by name.
pub static SHAPES: [Shape; 2] = [Shape::of::<Me>(), Shape::of::<AddDevice>()];
pub static HANDLERS: [&Handler; 4] = [&JOIN, &ME, &ADD_DEVICE, &CONNECT_ASSISTANT];

struct OwnAccount {
    old: Stored<Account>,
    /// The same account, without the sign-ins that have lapsed.
    new: Account,
    /// The sign-in that the caller is using.
    through: SignIn,
}

impl OwnAccount {
    /// The sign-in is checked again, so that a change commits only while it still stands.
    async fn read(context: &CallContext<'_>) -> Result<Self, Failure> {
        let (id, through) = context.call.caller.signed_in.clone().ok_or(Refusal::SignedOut)?;
        let old = context.store.get::<Account>(&id).await?.ok_or(Refusal::SignedOut)?;
        let through = old.sign_in(&through).cloned().ok_or(Refusal::SignedOut)?;
        let usages = accounts::usages(context.store, std::slice::from_ref(&old.value)).await?;
        Ok(Self { new: old.value.clone().without_lapsed(&usages, context.now), old, through })
    }
}

/// Turns the invitation that the caller came by into a device.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Join {
    pub id: SignInId,
    pub digest: Digest,
    pub name: String,
}

impl Operation for Join {
    const NAME: &str = "join";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        let OwnAccount { old, mut new, through } = OwnAccount::read(context).await?;
        // The device that made the invitation must stay signed in until this commits.
        if let Some((maker, device)) = through.made_on().filter(|(maker, _)| *maker != old.id) {
            let maker = context.store.get::<Account>(maker).await?.filter(|maker| maker.sign_in(device).is_some());
            context.work.check_record_unchanged(&maker.ok_or(Refusal::SignedOut)?);
        }
        new.end(&through.id);
        new.add(SignIn {
            id: self.id,
            since: context.now,
            by: Means::Device { digest: self.digest, name: self.name },
            added_by: through.added_by,
        })?;
        context.work.put(ChangeKind::SignedIn, Some(&old), &new)?;
        Ok(Done {})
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
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = Access::NONE.gets(&[Shelf::Accounts, Shelf::SignInUsage]);
    type Output = Myself;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Myself, Failure> {
        let OwnAccount { new, through, .. } = OwnAccount::read(context).await?;
        let usages = accounts::usages(context.store, std::slice::from_ref(&new)).await?;
        Ok(Myself { person: PersonView::of(new, &usages, context), this_device: through.id })
    }
}

#[derive(Deserialize, JsonSchema)]
struct AddDevice {}

impl Operation for AddDevice {
    const NAME: &str = "add_device";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = Invited;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Invited, Failure> {
        let accounts = accounts::current(context.store, context.config).await?;
        let (id, _) = context.call.caller.signed_in.as_ref().ok_or(Refusal::SignedOut)?;
        let own = accounts.iter().find(|it| it.id == *id).ok_or(Refusal::SignedOut)?.value.clone();
        let usages = accounts::usages(context.store, std::slice::from_ref(&own)).await?;
        add_invitation(context, own.without_lapsed(&usages, context.now), &accounts)
    }
}

/// Records the caller's consent that an assistant may act for them.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct ConnectAssistant {
    pub id: SignInId,
    pub name: String,
    pub host: String,
    #[schemars(with = "serde_json::Value")]
    pub consent: Consent,
}

impl Operation for ConnectAssistant {
    const NAME: &str = "connect_assistant";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT.puts(&[Shelf::SignInUsage]);
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        let OwnAccount { old, mut new, through } = OwnAccount::read(context).await?;
        let now = context.now;
        accounts::put_first_usage(
            &mut context.work,
            &self.id,
            Usage { used_at: now, grant: Some(Grant::new(self.consent, now)) },
        )?;
        let by = Means::Assistant { name: self.name, host: self.host };
        new.add(SignIn { id: self.id, since: now, by, added_by: Some(through.lineage()) })?;
        context.work.put(ChangeKind::SignedIn, Some(&old), &new)?;
        Ok(Done {})
    }
}

/// Ends the sign-in that the caller is using. It is logged as the staff action `sign_out`, which does the same.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct SignSelfOut {}

impl Operation for SignSelfOut {
    const NAME: &str = "sign_out";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        jobs::round(context, EndSignIn { sign_in_id: None, keep: &[], dry_run: false }, None).await?;
        Ok(Done {})
    }
}
