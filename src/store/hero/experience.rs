//! The experience that heroes have gained, which an amendment gives again. A quest's is stored with its share.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        change_set::HeroExperience,
        quest::experience::{LaterGains, PastGain},
        types::ids::{GuildId, UserId},
    },
    store::{
        Db, Result,
        db::statement::{Params, execute, rows},
    },
};

/// The hero must be locked.
pub fn record_grant(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    HeroExperience { gained, kept }: HeroExperience,
) -> Result<()> {
    let sql = "INSERT INTO experience_grants (guild_id, hunter_id, experience, experience_kept)
        VALUES (:guild, :hunter, :gained, :kept)";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("gained", &gained), ("kept", &kept)])
}

/// After this, amending an earlier quest leaves the hero alone. It must be locked.
pub fn record_setting(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "UPDATE heroes SET set_at = statement_timestamp() WHERE guild_id = :guild AND hunter_id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

const SINCE: &str = "
    SELECT is_quest, id, experience, experience_kept FROM (
        SELECT true AS is_quest, quest_id AS id, completed_at AS at, experience, experience_kept FROM quest_hunters
        WHERE hunter_id + 0 = :hunter AND guild_id = :guild AND completed_at > :since AND experience > 0
        UNION ALL
        SELECT false, id, created_at, experience, experience_kept FROM experience_grants
        WHERE hunter_id = :hunter AND guild_id = :guild AND created_at > :since
    ) gains
    ORDER BY at, id";

pub fn since(db: &mut Db, guild: GuildId, hunter: UserId, since: DateTime<Utc>) -> Result<Vec<PastGain>> {
    let found: Vec<(bool, i64, i64, i64)> =
        rows(db, SINCE, &[("guild", &guild), ("hunter", &hunter), ("since", &since)])?;
    let gain = |(is_quest, id, gained, kept)| PastGain { is_quest, id, experience: HeroExperience { gained, kept } };
    Ok(found.into_iter().map(gain).collect())
}

const UPDATE_SHARE: &str = "
    UPDATE quest_hunters SET experience = :gained, experience_kept = :kept
    WHERE guild_id = :guild AND hunter_id = :hunter AND quest_id = :id";

const UPDATE_GRANT: &str = "
    UPDATE experience_grants SET experience = :gained, experience_kept = :kept
    WHERE guild_id = :guild AND hunter_id = :hunter AND id = :id";

pub fn update(db: &mut Db, guild: GuildId, changed: &LaterGains) -> Result<()> {
    for (hunter, gains) in changed {
        for PastGain { is_quest, id, experience: HeroExperience { gained, kept } } in gains {
            let params: Params =
                &[("guild", &guild), ("hunter", hunter), ("id", id), ("gained", gained), ("kept", kept)];
            execute(db, if *is_quest { UPDATE_SHARE } else { UPDATE_GRANT }, params)?;
        }
    }
    Ok(())
}
