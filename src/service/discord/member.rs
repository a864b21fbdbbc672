//! Who sent an interaction. Their rights are read again for each one.

use crate::{
    domain::{
        change_set::ChangeSet,
        discord::{Bot, not_connected},
        error::Code,
        guild::{Role, rulebook::Rules},
        people::hunter::{Hunter, HunterKey},
        types::ids::{CredentialId, GuildId, Snowflake, UserId},
    },
    service::{
        Db, Result, Window,
        auth::access::{Caller, Credentials, Player, forbidden},
        guild,
        idempotency::Response,
        people::hunter,
        write::write,
    },
    store::{
        self,
        apply::apply,
        auth::sign_in::SignIn,
        idempotency::{self, RequestKey, StoredResponse},
    },
};

/// The guild with this slug and the key of its bot, if it has one.
pub fn public_key(db: &mut Db, slug: &str) -> Result<Option<(GuildId, String)>> {
    let Some(guild) = guild::id_of(db, Some(slug))? else { return Ok(None) };
    Ok(store::discord::find(db, guild)?.map(|bot| (guild, bot.application.public_key)))
}

/// A Discord account from which a verified interaction has come, in the guild's own server.
pub struct Sender {
    pub(super) bot: Bot,
    pub rules: Rules,
    pub(super) account: Snowflake,
}

/// A sender who has a hunter.
pub struct Member {
    /// Their own hunter, with its permissions.
    pub own: Player,
    /// The same, or the character whom they have chosen. After a retirement, their next.
    pub playing: Player,
    pub wants_direct_messages: bool,
}

impl Sender {
    /// `public_key` has verified the interaction. It may come from a cache, so it is compared again.
    pub fn admit(
        db: &mut Db,
        guild: GuildId,
        public_key: &str,
        server: Option<Snowflake>,
        account: Snowflake,
    ) -> Result<Self> {
        let bot = store::discord::find(db, guild)?.filter(|bot| bot.application.public_key == public_key);
        let bot = bot.ok_or_else(not_connected)?;
        if bot.settings.server.is_none() {
            return Err(forbidden("The Guild Master has yet to choose the guild's Discord server, in Settings."));
        }
        if server != bot.settings.server {
            return Err(forbidden("This bot answers only in its guild's own Discord server."));
        }
        Ok(Self { rules: store::guild::rulebook::current(db, guild)?, bot, account })
    }

    pub(super) fn has_hunter(&self, db: &mut Db) -> Result<bool> {
        Ok(store::people::status::find_by_first_external_id(db, self.bot.guild, &self.account.external_id())?.is_some())
    }

    pub fn member(&self, db: &mut Db) -> Result<Member> {
        let guild = self.bot.guild;
        let found = store::people::status::find_by_first_external_id(db, guild, &self.account.external_id())?;
        let (user, status) = found.ok_or_else(|| {
            Code::HunterNotFound.because(match self.bot.settings.open_to_join {
                true => "You are not in the guild yet. Use /join, or /link if you have an account.",
                false => "You are not in the guild yet. Ask an officer for an invitation, and then use /link.",
            })
        })?;
        if status.suspended {
            return Err(Code::Suspended.because("This account is suspended from the guild.").into());
        }
        let sign_in = SignIn { guild, id: CredentialId(0), user, role: Role::Hunter, permissions: status.permissions };
        let own = Credentials::of(&sign_in).with_rules(&self.rules).player()?;
        let (character, wants_direct_messages) = store::discord::member::settings(db, guild, user)?;
        let mut member = Member { playing: own.clone(), own, wants_direct_messages };
        if character.is_some() || status.retired {
            // Whom they chose may have been retired, deleted, suspended or given away since.
            let hunters = member.hunters(db)?;
            let active = || hunters.iter().filter(|hunter| !hunter.status.retired);
            let chosen = active().find(|hunter| Some(hunter.id) == character);
            if let Some(playing) = chosen.or_else(|| active().find(|hunter| !hunter.status.pending)) {
                member.playing = member.acting_as(db, playing.id)?;
            }
        }
        Ok(member)
    }

    /// They are in the server now, so a role that could not be given to them can be.
    pub fn note_presence(&self, db: &mut Db) -> Result<()> {
        if self.bot.settings.rank_roles.0.is_empty() {
            return Ok(());
        }
        write(db, |db| Ok(store::discord::role::retry(db, self.bot.guild, self.account)?))
    }

    /// Runs `work` in a transaction, or gives `None` if that was done for this interaction before. No reply is stored,
    /// since it may hold a credential.
    pub fn once<T>(
        &self,
        db: &mut Db,
        interaction: Snowflake,
        mut work: impl FnMut(&mut Db) -> Result<T>,
    ) -> Result<Option<T>> {
        let guild = self.bot.guild;
        let key = interaction.to_string();
        let request = RequestKey { guild, owner: idempotency::DISCORD, key, fingerprint: Vec::new() };
        let answer = Response { status: 204, location: None, body: Vec::new() };
        write(db, |db| {
            idempotency::lock(db, &request)?;
            if idempotency::find(db, &request)?.is_some() {
                return Ok(None);
            }
            let output = work(db)?;
            let stored = StoredResponse { request: &request, relied_on: 0, answer: &answer };
            apply(db, guild, None, None, &ChangeSet::default(), Some(stored))?;
            Ok(Some(output))
        })
    }
}

impl Member {
    /// Their own hunter and then their characters, without the suspended.
    pub fn hunters(&self, db: &mut Db) -> Result<Vec<Hunter>> {
        self.played_by(db, self.own.hunter())
    }

    fn played_by(&self, db: &mut Db, player: UserId) -> Result<Vec<Hunter>> {
        let (own, all) = (&self.own, Window { limit: u16::MAX, after: None });
        let mut hunters = vec![hunter::find(db, own, player)?];
        hunters.extend(store::people::hunter::characters(db, own.guild, own.rules(), player, all)?.items);
        hunters.retain(|hunter| !hunter.status.suspended);
        Ok(hunters)
    }

    /// Only the player's own characters, even if they have the permission `act`.
    pub fn acting_as(&self, db: &mut Db, hunter: UserId) -> Result<Player> {
        let own = &self.own;
        if hunter == own.hunter() {
            return Ok(own.clone());
        }
        let found = store::people::status::find(db, own.guild, &HunterKey::Id(hunter))?;
        if found.is_none_or(|(_, status)| status.player != Some(own.hunter())) {
            return Err(forbidden("That is not one of your characters."));
        }
        Caller::clone(own).claim(|| Ok(HunterKey::Id(hunter)))?.confirm(db)?.player()
    }

    /// Makes later commands act as this hunter.
    pub fn choose(&self, db: &mut Db, hunter: UserId) -> Result<Player> {
        let player = self.acting_as(db, hunter)?;
        store::discord::member::set_character(db, self.own.guild, self.own.hunter(), hunter)?;
        Ok(player)
    }

    pub fn set_direct_messages(&self, db: &mut Db, is_on: bool) -> Result<()> {
        Ok(store::discord::member::set_direct_messages(db, self.own.guild, self.own.hunter(), is_on)?)
    }

    /// The own hunter of someone whom they have mentioned, and all whom that player plays.
    pub fn hunters_of(&self, db: &mut Db, account: Snowflake) -> Result<(UserId, Vec<Hunter>)> {
        let found = store::people::status::find_by_first_external_id(db, self.own.guild, &account.external_id())?;
        let stranger = || Code::HunterNotFound.because("Someone whom you mentioned is not in the guild.");
        let (player, _) = found.ok_or_else(stranger)?;
        Ok((player, self.played_by(db, player)?))
    }

    /// Every member may know it.
    pub fn name_of(&self, db: &mut Db, hunter: UserId) -> Result<String> {
        Ok(hunter::find(db, &self.own, hunter)?.profile.name.into())
    }
}
