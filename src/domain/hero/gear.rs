//! Gear: five pieces, composed into the upper body, the lower body and the whole loadout.

use crate::domain::{
    hero::rules::GEAR,
    types::{
        ids::GearId,
        text::Name,
        value::{Bounded, Tenths, word_enum},
    },
};

pub type Defense = Bounded<0, 1_000_000>;

word_enum! {
    /// Where a piece of gear is worn.
    Slot { Head = "head", Torso = "torso", Arm = "arm", Leg = "leg", Foot = "foot" }
}

impl Slot {
    /// Whether its pieces get a stamina decrease when they are made.
    pub fn has_stamina_decrease(self) -> bool {
        matches!(self, Self::Torso | Self::Arm)
    }
}

/// The template from which a piece is made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    pub slot: Slot,
    pub name: Name,
    pub defense: Defense,
}

/// The stats text of a piece or of a composite.
pub trait Stats {
    fn stats(&self) -> String;
}

impl<T: Stats> Stats for Option<T> {
    fn stats(&self) -> String {
        self.as_ref().map_or_else(|| "(none)".to_owned(), T::stats)
    }
}

/// What all five pieces have.
#[derive(Debug, Clone)]
pub struct Armour {
    pub id: GearId,
    pub name: Name,
    pub defense: i64,
    /// Whether its owner lets other members see it.
    pub shown: bool,
}

impl Stats for Armour {
    fn stats(&self) -> String {
        format!("Name: {}\nDef: {}", self.name, self.defense)
    }
}

/// A helmet, hood or circlet: a name and a defense.
#[derive(Debug, Clone)]
pub struct HeadGear {
    pub armour: Armour,
}

/// Body armour. Its stamina decrease is rolled once, when it is made.
#[derive(Debug, Clone)]
pub struct TorsoGear {
    pub armour: Armour,
    pub stamina_decrease: i64,
}

/// Bracers or gauntlets. Their stamina decrease is rolled once, when they are made.
#[derive(Debug, Clone)]
pub struct ArmGear {
    pub armour: Armour,
    pub stamina_decrease: i64,
}

/// Leggings or greaves. Their speed increase follows from their defense.
#[derive(Debug, Clone)]
pub struct LegGear {
    pub armour: Armour,
    pub speed_increase: Tenths,
}

/// Boots or sandals. Their speed increase follows from their defense.
#[derive(Debug, Clone)]
pub struct FootGear {
    pub armour: Armour,
    pub speed_increase: Tenths,
}

/// What is worn on the torso and arms.
#[derive(Debug, Clone, Default)]
pub struct UpperBodyGear {
    pub torso: Option<TorsoGear>,
    pub arm: Option<ArmGear>,
}

/// What is worn on the legs and feet.
#[derive(Debug, Clone, Default)]
pub struct LowerBodyGear {
    pub leg: Option<LegGear>,
    pub foot: Option<FootGear>,
}

/// Everything that a hunter wears.
#[derive(Debug, Clone, Default)]
pub struct CharacterGear {
    pub head: Option<HeadGear>,
    pub upper_body: UpperBodyGear,
    pub lower_body: LowerBodyGear,
}

const HEAD_HEADING: &str = "--- Head Gear ---";

fn with_stamina(armour: &Armour, stamina_decrease: i64) -> String {
    format!("{}\nStaminaDecrease: {stamina_decrease}", armour.stats())
}

fn with_speed(armour: &Armour, speed_increase: Tenths) -> String {
    format!("{}\nSpeedIncrease: {speed_increase}", armour.stats())
}

impl Stats for HeadGear {
    fn stats(&self) -> String {
        format!("{HEAD_HEADING}\n{}", self.armour.stats())
    }
}

impl Stats for TorsoGear {
    fn stats(&self) -> String {
        with_stamina(&self.armour, self.stamina_decrease)
    }
}

impl Stats for ArmGear {
    fn stats(&self) -> String {
        with_stamina(&self.armour, self.stamina_decrease)
    }
}

impl Stats for LegGear {
    fn stats(&self) -> String {
        with_speed(&self.armour, self.speed_increase)
    }
}

impl Stats for FootGear {
    fn stats(&self) -> String {
        with_speed(&self.armour, self.speed_increase)
    }
}

impl Stats for UpperBodyGear {
    fn stats(&self) -> String {
        format!("--- Upper Body Gear ---\n- Torso Gear -\n{}\n- Arm Gear -\n{}", self.torso.stats(), self.arm.stats())
    }
}

impl Stats for LowerBodyGear {
    fn stats(&self) -> String {
        format!("--- Lower Body Gear ---\n- Leg Gear -\n{}\n- Foot Gear -\n{}", self.leg.stats(), self.foot.stats())
    }
}

impl Stats for CharacterGear {
    fn stats(&self) -> String {
        let head = match &self.head {
            Some(head) => head.stats(),
            None => format!("{HEAD_HEADING}\n{}", self.head.stats()),
        };
        format!("{head}\n{}\n{}", self.upper_body.stats(), self.lower_body.stats())
    }
}

/// Any one of the five pieces.
#[derive(Debug, Clone)]
pub enum Piece {
    Head(HeadGear),
    Torso(TorsoGear),
    Arm(ArmGear),
    Leg(LegGear),
    Foot(FootGear),
}

impl Piece {
    /// `stamina_decrease` is ignored except in the torso and arm slots.
    pub fn new(slot: Slot, armour: Armour, stamina_decrease: i64) -> Self {
        let speed_increase = Tenths(armour.defense * GEAR.speed_per_defense.0);
        match slot {
            Slot::Head => Self::Head(HeadGear { armour }),
            Slot::Torso => Self::Torso(TorsoGear { armour, stamina_decrease }),
            Slot::Arm => Self::Arm(ArmGear { armour, stamina_decrease }),
            Slot::Leg => Self::Leg(LegGear { armour, speed_increase }),
            Slot::Foot => Self::Foot(FootGear { armour, speed_increase }),
        }
    }

    pub fn slot(&self) -> Slot {
        self.parts().0
    }

    pub fn armour(&self) -> &Armour {
        self.parts().1
    }

    pub fn stamina_decrease(&self) -> Option<i64> {
        match self {
            Self::Torso(TorsoGear { stamina_decrease, .. }) | Self::Arm(ArmGear { stamina_decrease, .. }) => {
                Some(*stamina_decrease)
            }
            _ => None,
        }
    }

    pub fn speed_increase(&self) -> Option<Tenths> {
        match self {
            Self::Leg(LegGear { speed_increase, .. }) | Self::Foot(FootGear { speed_increase, .. }) => {
                Some(*speed_increase)
            }
            _ => None,
        }
    }

    fn parts(&self) -> (Slot, &Armour, &dyn Stats) {
        match self {
            Self::Head(gear) => (Slot::Head, &gear.armour, gear),
            Self::Torso(gear) => (Slot::Torso, &gear.armour, gear),
            Self::Arm(gear) => (Slot::Arm, &gear.armour, gear),
            Self::Leg(gear) => (Slot::Leg, &gear.armour, gear),
            Self::Foot(gear) => (Slot::Foot, &gear.armour, gear),
        }
    }
}

impl Stats for Piece {
    fn stats(&self) -> String {
        self.parts().2.stats()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Totals {
    pub defense: i64,
    pub stamina_decrease: i64,
    pub speed_increase: Tenths,
}

impl CharacterGear {
    pub fn wearing(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut gear = Self::default();
        for piece in pieces {
            match piece {
                Piece::Head(head) => gear.head = Some(head),
                Piece::Torso(torso) => gear.upper_body.torso = Some(torso),
                Piece::Arm(arm) => gear.upper_body.arm = Some(arm),
                Piece::Leg(leg) => gear.lower_body.leg = Some(leg),
                Piece::Foot(foot) => gear.lower_body.foot = Some(foot),
            }
        }
        gear
    }

    /// From head to foot.
    pub fn pieces(&self) -> [Option<Piece>; 5] {
        let Self { head, upper_body: UpperBodyGear { torso, arm }, lower_body: LowerBodyGear { leg, foot } } =
            self.clone();
        [
            head.map(Piece::Head),
            torso.map(Piece::Torso),
            arm.map(Piece::Arm),
            leg.map(Piece::Leg),
            foot.map(Piece::Foot),
        ]
    }

    pub fn totals(&self) -> Totals {
        let pieces = self.pieces();
        let worn = || pieces.iter().flatten();
        Totals {
            defense: worn().map(|piece| piece.armour().defense).sum(),
            stamina_decrease: worn().filter_map(Piece::stamina_decrease).sum(),
            speed_increase: Tenths(worn().filter_map(Piece::speed_increase).map(|speed| speed.0).sum()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(slot: Slot, name: &str, defense: i64, roll: i64) -> Piece {
        Piece::new(slot, Armour { id: GearId(1), name: Name::stored(name), defense, shown: false }, roll)
    }

    #[test]
    fn a_whole_set_prints_its_parts_in_order_and_adds_up() {
        let gear = CharacterGear::wearing([
            piece(Slot::Foot, "Marsh Boots", 2, 9),
            piece(Slot::Head, "Iron Circlet", 2, 9),
            piece(Slot::Torso, "Wyrmscale Vest", 50, 78),
            piece(Slot::Arm, "Oak Bracers", 12, 43),
            piece(Slot::Leg, "Ranger Leggings", 1, 9),
        ]);
        assert_eq!(
            gear.stats(),
            "--- Head Gear ---\nName: Iron Circlet\nDef: 2\n--- Upper Body Gear ---\n\
             - Torso Gear -\nName: Wyrmscale Vest\nDef: 50\nStaminaDecrease: 78\n\
             - Arm Gear -\nName: Oak Bracers\nDef: 12\nStaminaDecrease: 43\n--- Lower Body Gear ---\n\
             - Leg Gear -\nName: Ranger Leggings\nDef: 1\nSpeedIncrease: 2.4\n\
             - Foot Gear -\nName: Marsh Boots\nDef: 2\nSpeedIncrease: 4.8"
        );
        assert_eq!(gear.totals(), Totals { defense: 67, stamina_decrease: 121, speed_increase: Tenths(72) });
    }

    #[test]
    fn an_empty_slot_prints_none_under_its_heading() {
        assert_eq!(
            CharacterGear::default().stats(),
            "--- Head Gear ---\n(none)\n--- Upper Body Gear ---\n- Torso Gear -\n(none)\n- Arm Gear -\n(none)\n\
             --- Lower Body Gear ---\n- Leg Gear -\n(none)\n- Foot Gear -\n(none)"
        );
    }

    #[test]
    fn speed_prints_with_one_decimal() {
        assert_eq!(piece(Slot::Leg, "Greaves", 3, 1).stats(), "Name: Greaves\nDef: 3\nSpeedIncrease: 7.2");
        assert_eq!(piece(Slot::Foot, "Clogs", 5, 1).stats(), "Name: Clogs\nDef: 5\nSpeedIncrease: 12.0");
    }
}
