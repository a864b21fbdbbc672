//! Gifts and spendings: a hunter parts with some of their own money, items or gear.

use super::transfers::{bad_receiver, own};
use crate::{
    domain::{
        auth::quota::QuotaUse,
        change_set::ChangeSet,
        economy::{
            bundle::Bundle,
            transfers::{Holdings, TransferBuilder},
        },
        event::Actor,
        people::hunter::{Hunter, HunterKey},
        types::{ids::UserId, text::LongText},
    },
    service::{
        Db, Error, Result,
        auth::access::{Player, resolve_many},
        error::{NO_HUNTER, refuse_any},
        use_case::{UseCase, load_unless_failed},
        write::{Decision, OwnedPrecondition},
    },
    store::{self, economy::transfers::HoldingsKey},
};

/// A gift or a spending. Its output is the player's hunter afterwards.
pub struct GiftOrSpending {
    pub player: Player,
    pub bundle: Bundle,
    pub kind: Purpose,
    pub if_match: OwnedPrecondition<Hunter>,
}

pub enum Purpose {
    Gift { to: HunterKey, memo: Option<LongText> },
    Spending { memo: LongText },
}

pub struct LoadedHoldings {
    builder: TransferBuilder,
    from: Holdings,
    to: Option<Holdings>,
    actor: Actor,
}

impl UseCase for GiftOrSpending {
    type Loaded = LoadedHoldings;
    type Output = Decision<Hunter>;

    fn load_many(db: &mut Db, transfers: &[&Self]) -> Result<Vec<Result<LoadedHoldings>>> {
        let named = transfers.iter().filter_map(|transfer| Some((&*transfer.player, transfer.receiver()?)));
        let mut receivers = resolve_many(db, &Vec::from_iter(named))?.into_iter();
        let keys = Vec::from_iter(transfers.iter().map(|transfer| {
            let Some(to) = transfer.receiver() else { return Ok(transfer.key(None)) };
            match receivers.next().transpose()?.flatten() {
                Some(id) if id == transfer.player.hunter() => Err(bad_receiver(to, "must be another hunter")),
                Some(id) => Ok(transfer.key(Some(id))),
                None => Err(bad_receiver(to, NO_HUNTER)),
            }
        }));
        let found = load_unless_failed(keys, |keys| Ok(store::economy::transfers::open_many(db, keys)?))?;
        let loaded = transfers.iter().zip(found).map(|(transfer, found)| {
            let (_, (builder, holdings)) = found?;
            let mut holdings = holdings.into_iter();
            let from = own(&transfer.player, holdings.next())?;
            let to = transfer.receiver().map(|to| holdings.next().ok_or_else(|| bad_receiver(to, NO_HUNTER)));
            let actor = transfer.player.actor(db, &[Some(from.hunter.hunter_ref())])?;
            Ok(LoadedHoldings { builder, from, to: to.transpose()?, actor })
        });
        Ok(loaded.collect())
    }

    fn decide(&self, LoadedHoldings { mut builder, mut from, to, actor }: LoadedHoldings) -> Result<Decision<Hunter>> {
        refuse_any(builder.catalog.unknown("loot", &self.bundle.loot))?;
        (self.if_match)(Some(&from.hunter))?;
        let money_before = from.hunter.money;
        match &self.kind {
            Purpose::Gift { memo, .. } => {
                let mut to = to.ok_or_else(|| Error::internal("a gift's receiver was not loaded"))?;
                builder.give(&mut from, &mut to, &self.bundle, memo.as_ref().map(LongText::as_str))?;
            }
            Purpose::Spending { memo } => builder.spend(&mut from, &self.bundle, memo.as_str())?,
        }
        let hunter = from.hunter;
        let changes = ChangeSet {
            purse: Some((hunter.id, money_before)),
            quota: Some(QuotaUse::action_of(hunter.id)),
            ..builder.change_set
        };
        Ok(Decision::new(&self.player, Some(actor), (changes, hunter)))
    }
}

impl GiftOrSpending {
    fn receiver(&self) -> Option<&HunterKey> {
        match &self.kind {
            Purpose::Gift { to, .. } => Some(to),
            Purpose::Spending { .. } => None,
        }
    }

    fn key(&self, receiver: Option<UserId>) -> HoldingsKey<'_> {
        HoldingsKey {
            scope: self.player.scope(),
            hunters: [self.player.hunter()].into_iter().chain(receiver).collect(),
            items: self.bundle.loot.iter().map(|stack| stack.item).collect(),
            gear: self.bundle.gear.clone(),
        }
    }
}
