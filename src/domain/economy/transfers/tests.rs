use proptest::prelude::*;

use super::*;
use crate::domain::{
    economy::money::MAX_BALANCE,
    guild::rulebook::{Preset, Renown, Rules},
    people::hunter::{HunterStatus, Profile},
    property_config,
    types::text::Username,
};

const ROPE: ItemId = ItemId(1);
const OATH: ItemId = ItemId(2);

fn tabletop() -> Rules {
    Rules::new(1, Preset::Tabletop.rulebook())
}

fn builder() -> TransferBuilder {
    let items = [(ROPE, (Name::stored("Rope"), true)), (OATH, (Name::stored("Oath"), false))];
    TransferBuilder::new(&tabletop(), Catalog(items.into()))
}

fn owner(id: i64, money: i64, rope: i64) -> Holdings {
    let username = Username::stored("x");
    let name = Name::stored("Aria");
    let profile = Profile::new(username, name, None, Renown::new(300).ok(), &tabletop()).unwrap();
    let hunter = Hunter {
        id: UserId(id),
        profile,
        money: Coppers(money),
        party: None,
        status: HunterStatus::default(),
        note: None,
    };
    Holdings {
        hunter,
        version: Version(0),
        earned: Coppers(10),
        items: [(ROPE, rope), (OATH, 1)].into(),
        gear: [].into(),
    }
}

fn bundle(amount: i64, rope: i64) -> Bundle {
    let loot = Vec::from_iter((rope != 0).then_some(ItemQuantity { item: ROPE, quantity: rope }));
    Bundle { amount: Coppers(amount), loot, gear: Vec::new() }
}

#[test]
fn a_gift_fits_both_hunters_on_each_side_of_their_limits() {
    let oath = Bundle { loot: vec![ItemQuantity { item: OATH, quantity: 1 }], ..Bundle::default() };
    for (gift, (money, rope), refusal) in [
        (bundle(5, 2), (0, 0), None),
        (bundle(6, 2), (0, 0), Some(Code::InsufficientFunds)),
        (bundle(5, 3), (0, 0), Some(Code::NotEnoughItems)),
        (bundle(5, 2), (MAX_BALANCE - 5, MAX_QUANTITY - 2), None),
        (bundle(5, 2), (MAX_BALANCE - 4, 0), Some(Code::BalanceLimit)),
        (bundle(5, 2), (0, MAX_QUANTITY - 1), Some(Code::BalanceLimit)),
        (oath, (0, 0), Some(Code::NotTradable)),
    ] {
        let given = builder().give(&mut owner(1, 5, 2), &mut owner(2, money, rope), &gift, None);
        assert_eq!(given.err().map(|no| no.code), refusal, "{gift:?}");
    }
}

#[test]
fn an_award_takes_nothing_below_zero_and_leaves_no_debt_on_the_leaderboard() {
    let award = |amount, renown, rope| {
        let mut builder = builder();
        let mut owner = owner(1, 50, 2);
        let award = Award { hunter: UserId(1), amount: Coppers(amount), renown, loot: bundle(0, rope).loot };
        builder
            .award(&mut owner, &award, AwardId(1), &Occasion { earned: true, ..Occasion::default() })
            .map_err(|no| no.code)?;
        Ok((builder.change_set.purse_changes()[&UserId(1)].earned, owner.hunter.profile.power.points()))
    };
    assert_eq!(award(-9, 0, -2), Ok((-9, 2)));
    assert_eq!(award(-50, -300, 0), Ok((-10, 1)));
    assert_eq!(award(7, 600, 0), Ok((7, 3)));
    assert_eq!(award(-51, 0, 0), Err(Code::InsufficientFunds));
    assert_eq!(award(0, -301, 0), Err(Code::NotEnoughRenown));
    assert_eq!(award(0, 0, -3), Err(Code::NotEnoughItems));
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn a_trade_moves_all_if_each_owns_their_side_and_creates_nothing(n in prop::array::uniform8(0..4_i64)) {
let mut sender = owner(1, n[0], n[1]);
let mut receiver = owner(2, n[2], n[3]);
let mut builder = builder();
        let swapped = builder.swap([&mut sender, &mut receiver], &[bundle(n[4], n[5]), bundle(n[6], n[7])], None);
let is_covered = n[0] >= n[4] && n[1] >= n[5];
let can_pay = n[2] >= n[6] && n[3] >= n[7];

        prop_assert_eq!(swapped.is_ok(), is_covered && can_pay);
        prop_assert_eq!(swapped.as_ref().is_err_and(|no| no.code == Code::OfferNotCovered), can_pay && !is_covered);
        if swapped.is_ok() {
            prop_assert_eq!((sender.hunter.money.0, sender.items[&ROPE]), (n[0] - n[4] + n[6], n[1] - n[5] + n[7]));
            prop_assert_eq!(builder.change_set.purse_changes().values().map(|purse| purse.balance).sum::<i64>(), 0);
            prop_assert_eq!(builder.change_set.items.iter().map(|moved| moved.lot.quantity).sum::<i64>(), 0);
        }
    }
}
