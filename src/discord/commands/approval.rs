//! The characters that `/review` shows, and approving one or sending them back.

use twilight_model::channel::message::Embed;
use twilight_util::builder::embed::{EmbedBuilder, EmbedFieldBuilder};

use super::choice::MANY;
use crate::{
    discord::message::{bold, clipped, escaped, fingerprint},
    domain::{
        error::Code,
        people::hunter::Hunter,
        types::{ids::UserId, text::LongText},
    },
    service::{
        Db, Result,
        auth::access::Caller,
        discord::member::Member,
        people::{
            approval::{self, Approver},
            hunter::{self, HunterFilter},
        },
    },
};

/// With twelve fields, it keeps the embed under Discord's 6,000.
const LONGEST_VALUE: usize = 380;

/// Without the member's own, which they may not judge, and those that were sent back.
pub fn waiting(db: &mut Db, member: &Member) -> Result<Vec<Hunter>> {
    let filter =
        HunterFilter { pending: Some(true), retired: Some(false), suspended: Some(false), ..HunterFilter::default() };
    let mut characters = hunter::list(db, &Caller::clone(&member.own).may()?, &filter, MANY)?.items;
    characters.retain(|character| character.note.is_none() && character.player() != member.own.hunter());
    Ok(characters)
}

/// Changes with what the character's player can edit.
pub fn version(Hunter { profile, .. }: &Hunter) -> i64 {
    fingerprint(&(profile.name.as_str(), profile.fields.to_json()))
}

pub fn embed(db: &mut Db, member: &Member, character: &Hunter) -> Result<Embed> {
    let (rules, player) = (member.own.rules(), member.name_of(db, character.player())?);
    let mut embed = EmbedBuilder::new()
        .title(clipped(&escaped(character.profile.name.as_str()), 256))
        .description(format!("A new character of {}", bold(&player)));
    let values = character.profile.fields.shown(rules);
    for field in rules.profile_fields() {
        if let Some(value) = values.get(&field.key) {
            embed = embed.field(EmbedFieldBuilder::new(escaped(&field.label), clipped(&escaped(value), LONGEST_VALUE)));
        }
    }
    Ok(embed.build())
}

/// Only the `version` that was shown. With a note, they are sent back.
pub fn decide(db: &mut Db, member: &Member, (id, shown): (UserId, i64), note: Option<&LongText>) -> Result<String> {
    let officer: Approver = Caller::clone(&member.own).may_either()?;
    let is_as_shown = |now: Option<&Hunter>| match now {
        Some(now) if version(now) != shown => {
            Err(Code::PreconditionFailed.because("This character has been changed since. Use /review to read it."))
        }
        _ => Ok(()),
    };
    let (character, outcome) = match note {
        None => (approval::approve(db, &officer, id, &is_as_shown)?, "can now play"),
        Some(note) => (approval::reject(db, &officer, id, note, &is_as_shown)?, "is sent back"),
    };
    Ok(format!("{} {outcome}.", bold(character.profile.name.as_str())))
}
