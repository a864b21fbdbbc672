//! Inserting a roster's new parties and hunters.
//!
//! Each column is one array. A `VALUES` list would take longer to build and parse than its rows take to store.

use super::{BATCH, each};
use crate::{
    domain::{
        people::party::PartyInfo,
        types::ids::{GuildId, PartyId, UserId},
    },
    spreadsheet::hunters::HunterLine,
    store::{
        Db, Result,
        db::statement::{Params, rows},
        people::{hunter::ProfileRow, party::PartyInfoRow},
    },
};

const INSERT_PARTIES: &str = "
    INSERT INTO parties (guild_id, name, name_key, external_id, metadata)
    SELECT :guild, * FROM unnest(:names, :name_keys, :external_ids, :metadata) RETURNING id";

/// Returns their ids, which increase in the order given.
pub(super) fn insert_parties(db: &mut Db, guild: GuildId, parties: &[PartyInfo]) -> Result<Vec<PartyId>> {
    let mut ids: Vec<PartyId> = Vec::new();
    for parties in parties.chunks(BATCH) {
        let new = each(parties, PartyInfoRow::from);
        let params: Params = &[
            ("guild", &guild),
            ("names", &each(&new, |row| row.name)),
            ("name_keys", &each(&new, |row| &row.name_key)),
            ("external_ids", &each(&new, |row| row.external_id)),
            ("metadata", &each(&new, |row| row.metadata)),
        ];
        ids.append(&mut rows(db, INSERT_PARTIES, params)?);
    }
    ids.sort_unstable();
    Ok(ids)
}

/// An array cannot hold lists of different lengths, so a hunter's other external ids are the lines of one text.
const INSERT_HUNTERS: &str = r"
    INSERT INTO users (
        guild_id, role, other_external_ids, retired, party_id, username, username_key, search_key, name, name_key,
        power, rank, renown, gender, age, external_id, metadata, profile
    )
    SELECT :guild, 'hunter', string_to_array(others, E'\n'), retired, party_id, username, username_key, search_key,
        name, name_key, power, rank, renown, gender, age, external_id, metadata, profile
    FROM unnest(
        :others, :retired, :parties, :usernames, :username_keys, :search_keys, :names, :name_keys,
        :powers, :ranks, :renown, :genders, :ages, :external_ids, :metadata, :profiles
    ) AS hunter (
        others, retired, party_id, username, username_key, search_key, name, name_key,
        power, rank, renown, gender, age, external_id, metadata, profile
    )
    RETURNING id";

/// Returns their ids, which increase in the order given. They have no purses yet.
pub(super) fn insert_hunters(
    db: &mut Db,
    guild: GuildId,
    lines: &[HunterLine],
    party_of: impl Fn(&HunterLine) -> Option<PartyId>,
) -> Result<Vec<UserId>> {
    let mut ids: Vec<UserId> = Vec::new();
    for lines in lines.chunks(BATCH) {
        let new = each(lines, |line| ProfileRow::from(&line.profile));
        let params: Params = &[
            ("guild", &guild),
            ("others", &each(&new, |row| row.other_external_ids.join("\n"))),
            ("retired", &each(lines, |line| line.retired)),
            ("parties", &each(lines, &party_of)),
            ("usernames", &each(&new, |row| row.username)),
            ("username_keys", &each(&new, |row| &row.username_key)),
            ("search_keys", &each(&new, |row| &row.search_key)),
            ("names", &each(&new, |row| row.name)),
            ("name_keys", &each(&new, |row| &row.name_key)),
            ("powers", &each(&new, |row| row.power)),
            ("ranks", &each(&new, |row| row.rank)),
            ("renown", &each(&new, |row| row.renown)),
            ("genders", &each(&new, |row| row.gender)),
            ("ages", &each(&new, |row| row.age)),
            ("external_ids", &each(&new, |row| row.external_id)),
            ("metadata", &each(&new, |row| row.metadata)),
            ("profiles", &each(&new, |row| row.profile.as_deref())),
        ];
        ids.append(&mut rows(db, INSERT_HUNTERS, params)?);
    }
    ids.sort_unstable();
    Ok(ids)
}
