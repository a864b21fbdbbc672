//! New hunters' purses, with their opening balances.
//!
//! It is apart from a change set because an insert costs less than half of an insert and an update, which an import
//! would make for every hunter.

use crate::{
    domain::{
        economy::{
            ledger::{AccountKind, TransferKind},
            money::Coppers,
        },
        event::Actor,
        types::{
            ids::{GuildId, UserId},
            text::Name,
        },
    },
    store::{
        Db, Result,
        db::statement::{Params, execute},
    },
};

const OPEN_PURSES: &str = "
    WITH opened AS (SELECT * FROM unnest(:hunters, :names, :balances) AS purse (hunter, name, balance)), entered AS (
        INSERT INTO ledger (
            guild_id, kind, source, target, amount, memo, actor_name, via_name, hunter_id, hunter_name, hunter_balance
        )
        SELECT :guild, :kind, :source, :target, balance, 'Opening balance', :actor, :via, hunter, name, balance
        FROM opened WHERE balance > 0
    )
    INSERT INTO purses (guild_id, hunter_id, balance) SELECT :guild, hunter, balance FROM opened";

/// Each balance above zero is entered in the ledger as an adjustment.
pub fn open_purses(db: &mut Db, guild: GuildId, actor: &Actor, purses: &[(UserId, &Name, Coppers)]) -> Result<()> {
    let params: Params = &[
        ("guild", &guild),
        ("hunters", &Vec::from_iter(purses.iter().map(|(hunter, ..)| *hunter))),
        ("names", &Vec::from_iter(purses.iter().map(|(_, name, _)| name.as_str()))),
        ("balances", &Vec::from_iter(purses.iter().map(|(.., balance)| *balance))),
        ("kind", &TransferKind::Adjustment),
        ("source", &AccountKind::World),
        ("target", &AccountKind::Hunter),
        ("actor", &actor.principal.name),
        ("via", &actor.via.as_ref().map(|sender| sender.name.as_str())),
    ];
    execute(db, OPEN_PURSES, params)
}
