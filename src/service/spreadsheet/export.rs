//! Exports, a page at a time.

use crate::{
    service::{
        Db, Key, Order, Page, Result, Window,
        auth::access::{May, need::Read},
        economy::ledger::{self, TransferFilter},
    },
    spreadsheet::{Writer, export::page},
    store,
};

const EXPORT_PAGE: u16 = 500;

#[derive(Debug, Clone, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Export {
    Hunters,
    Quests,
    Items,
    Ledger(TransferFilter),
}

/// One page of an export, and the cursor of the next, if there is one.
pub fn export(db: &mut Db, officer: &May<Read>, what: &Export, after: Option<Key>) -> Result<(Writer, Option<Key>)> {
    let guild = officer.guild;
    let rules = officer.rules();
    let window = Window { limit: EXPORT_PAGE, after };
    let is_first = after.is_none();
    Ok(match what {
        Export::Hunters => {
            let Page { items, next } = store::people::hunter::list(db, guild, rules, &Default::default(), window)?;
            (page(&store::spreadsheet::hunters::for_export(db, guild, items)?, is_first, rules), next)
        }
        Export::Quests => {
            let Page { items, next } = store::quest::list::list(db, guild, rules, &Default::default(), window)?;
            (page(&store::spreadsheet::quests::for_export(db, guild, items)?, is_first, rules), next)
        }
        Export::Items => {
            let Page { items, next } = store::economy::item::list(db, guild, "", None, window)?;
            (page(&store::spreadsheet::items::with_listings(db, guild, items)?, is_first, rules), next)
        }
        Export::Ledger(wanted) => {
            let Page { items, next } = ledger::of_guild(db, officer, wanted, Order::Asc, window)?;
            (page(&items, is_first, rules), next)
        }
    })
}
