//! The pieces that hunters own, and which of them they wear.

use diesel::{dsl, prelude::*};

use crate::{
    domain::{
        hero::gear::{Armour, Pattern, Piece, Slot},
        types::{
            ids::{GearId, GuildId, UserId},
            text::Name,
            value::Word,
        },
    },
    store::{
        Db, Error, Result,
        db::page::{Key, Page, Window},
        schema::gear,
    },
};

/// One hunter's gear.
#[derive(Clone, Copy)]
pub struct HunterGear {
    pub guild: GuildId,
    pub hunter: UserId,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = gear)]
struct PieceRow {
    id: GearId,
    slot: Slot,
    name: Name,
    defense: i64,
    stamina_decrease: Option<i64>,
    shown: bool,
}

impl From<PieceRow> for Piece {
    fn from(PieceRow { id, slot, name, defense, stamina_decrease, shown }: PieceRow) -> Self {
        Self::new(slot, Armour { id, name, defense, shown }, stamina_decrease.unwrap_or_default())
    }
}

type Owned = dsl::Filter<gear::table, dsl::And<dsl::Eq<gear::guild_id, i64>, dsl::Eq<gear::hunter_id, i64>>>;

impl HunterGear {
    fn owned(self) -> Owned {
        gear::table.filter(gear::guild_id.eq(self.guild.0).and(gear::hunter_id.eq(self.hunter.0)))
    }

    pub fn insert(self, db: &mut Db, pattern: &Pattern, stamina_decrease: Option<i64>) -> Result<Piece> {
        let row = (
            gear::guild_id.eq(self.guild.0),
            gear::hunter_id.eq(self.hunter.0),
            gear::slot.eq(pattern.slot.as_str()),
            gear::name.eq(pattern.name.as_str()),
            gear::defense.eq(pattern.defense.get()),
            gear::stamina_decrease.eq(stamina_decrease),
        );
        Ok(Piece::from(
            diesel::insert_into(gear::table)
                .values(row)
                .returning(PieceRow::as_returning())
                .get_result::<PieceRow>(db)?,
        ))
    }

    pub fn find(self, db: &mut Db, id: GearId) -> Result<Option<Piece>> {
        let row = self.owned().filter(gear::id.eq(id.0)).select(PieceRow::as_select()).first(db).optional()?;
        Ok(row.map(Piece::from))
    }

    pub fn list(self, db: &mut Db, only_shown: bool, window: Window) -> Result<Page<Piece>> {
        let wanted = self.owned().filter(gear::shown.eq(true).or(gear::shown.eq(only_shown)));
        let page = wanted.filter(gear::id.gt(window.after_id())).order(gear::id).limit(window.rows());
        let pieces = page.select(PieceRow::as_select()).load(db)?.into_iter().map(Piece::from);
        Ok(window.page(pieces.collect(), |piece| Key::id(piece.armour().id.0)))
    }

    pub fn worn(self, db: &mut Db) -> Result<Vec<Piece>> {
        let rows = self.owned().filter(gear::worn).select(PieceRow::as_select()).load(db)?;
        Ok(rows.into_iter().map(Piece::from).collect())
    }

    /// Empties the slot, and then puts the piece there if there is one.
    pub fn wear(self, db: &mut Db, slot: Slot, piece: Option<GearId>) -> Result<()> {
        let in_slot = self.owned().filter(gear::worn).filter(gear::slot.eq(slot.as_str()));
        diesel::update(in_slot).set(gear::worn.eq(false)).execute(db)?;
        if let Some(id) = piece {
            still_owned(diesel::update(self.owned().filter(gear::id.eq(id.0))).set(gear::worn.eq(true)).execute(db)?)?;
        }
        Ok(())
    }

    pub fn show(self, db: &mut Db, id: GearId, shown: bool) -> Result<()> {
        still_owned(diesel::update(self.owned().filter(gear::id.eq(id.0))).set(gear::shown.eq(shown)).execute(db)?)
    }

    pub fn delete(self, db: &mut Db, id: GearId) -> Result<()> {
        still_owned(diesel::delete(self.owned().filter(gear::id.eq(id.0))).execute(db)?)
    }
}

/// A gift does not lock its hunters' rows, so a piece can be given away while they are locked.
fn still_owned(rows: usize) -> Result<()> {
    if rows == 1 { Ok(()) } else { Err(Error::Stale) }
}
