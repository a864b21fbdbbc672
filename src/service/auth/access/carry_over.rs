//! Credentials from an earlier epoch. The database may have lost them, so each is looked up once before it is accepted.

use super::{Caller, Credentials, Sender, unauthorized};
use crate::{
    service::{Db, Result, auth::carried_over::Identity, context::AppContext},
    store,
};

impl Credentials {
    fn identity(&self) -> Identity {
        (self.credential, self.guild, self.signed_in_as)
    }

    pub fn is_of_this_epoch(&self, context: &AppContext) -> bool {
        self.epoch == Some(context.epoch())
    }

    /// Checks without a query. `None` means unknown: call `carry_over` then.
    pub fn in_this_epoch(&self, context: &AppContext) -> Option<Self> {
        let epoch = context.epoch();
        let was_found = || context.carried_over.contains(self.identity(), epoch);
        (self.epoch == Some(epoch) || was_found()).then(|| Self { epoch: Some(epoch), ..self.clone() })
    }

    /// Looks the credential up. Ids are never reused, so one that still exists is the same credential.
    pub fn carry_over(self, db: &mut Db, context: &AppContext) -> Result<Self> {
        let epoch = context.epoch();
        let exists = match &self.sender {
            Sender::Key(name) => store::auth::api_key::find(db, self.guild, self.credential)?
                .is_some_and(|key| key.name.as_str() == name.as_str() && key.permissions == self.granted),
            _ => store::auth::sign_in::exists(db, self.guild, self.credential, self.signed_in_as)?,
        };
        if !exists {
            return Err(unauthorized("This sign-in has ended. Refresh it or sign in again.").into());
        }
        context.carried_over.insert(self.identity(), epoch);
        Ok(Self { epoch: Some(epoch), ..self })
    }
}

impl Caller {
    /// Authenticates the caller again, for a stream that stays open into a new epoch.
    pub fn carried_over(&self, db: &mut Db, context: &AppContext) -> Result<Self> {
        let credentials = self.credentials.clone().carry_over(db, context)?;
        let rules = context.auth_cache.read_rules(db, self.guild)?;
        Self { credentials, rules, ..self.clone() }.reconfirm_acting(db)
    }
}
