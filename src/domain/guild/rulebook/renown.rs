//! Renown and power. If the rulebook has `renown_for_power`, the two are always kept consistent with it.

use std::ops::RangeInclusive;

use super::Rulebook;
use crate::domain::{error::FieldError, types::value::Bounded};

pub type Renown = Bounded<0, 1_000_000_000_000>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PowerAndRenown {
    pub power: i64,
    pub renown: i64,
}

impl Rulebook {
    /// The renown at which this power is reached; `None` without a table, or past its end.
    pub fn renown_at(&self, power: i64) -> Option<i64> {
        let table = self.renown_for_power.as_ref()?;
        usize::try_from(power - self.min_power() - 1).map_or(Some(0), |step| table.get(step).copied())
    }

    /// The renown values that give this power. Without a table, that is every value.
    fn renown_agreeing_with(&self, power: i64) -> RangeInclusive<i64> {
        self.renown_at(power).unwrap_or(0)..=self.renown_at(power + 1).map_or(Renown::GREATEST, |next| next - 1)
    }

    pub fn power_from(&self, renown: i64) -> Option<i64> {
        let steps = self.renown_for_power.as_ref()?.partition_point(|needed| *needed <= renown);
        Some(self.min_power() + i64::try_from(steps).ok()?)
    }

    /// Sets power, and moves renown to the nearest value that gives it.
    pub fn with_power(&self, before: PowerAndRenown, power: i64) -> PowerAndRenown {
        let agreeing = self.renown_agreeing_with(power);
        PowerAndRenown { power, renown: before.renown.clamp(*agreeing.start(), *agreeing.end()) }
    }

    pub fn with_renown(&self, before: PowerAndRenown, renown: i64) -> PowerAndRenown {
        let renown = renown.clamp(0, Renown::GREATEST);
        PowerAndRenown { power: self.power_from(renown).unwrap_or(before.power), renown }
    }

    /// A hunter's power and renown once this rulebook replaces `old`. Renown never falls, and power follows it. If
    /// `old` had no table, renown is first raised to match the hunter's power.
    pub fn power_and_renown_after(&self, old: &Rulebook, before: PowerAndRenown) -> PowerAndRenown {
        let credit = self.renown_at(before.power).filter(|_| old.renown_for_power.is_none());
        self.with_renown(before, before.renown.max(credit.unwrap_or(0)))
    }

    /// The result of setting power, renown or both. `before` is `None` for a new hunter. An unchanged value counts as
    /// not sent.
    pub fn power_and_renown(
        &self,
        before: Option<PowerAndRenown>,
        power: Option<i64>,
        renown: Option<i64>,
    ) -> Result<PowerAndRenown, FieldError> {
        let power = power.filter(|&power| before.is_none_or(|before| before.power != power));
        let renown = renown.filter(|&renown| before.is_none_or(|before| before.renown != renown));
        let start = before.or_else(|| {
            let power = power.or_else(|| self.power_from(renown?))?;
            Some(PowerAndRenown { power, renown: 0 })
        });
        let start = start.ok_or_else(|| FieldError::new("power", "is required"))?;
        match (power, renown) {
            (None, None) => Ok(start),
            (Some(power), None) => Ok(self.with_power(start, power)),
            (None, Some(renown)) => Ok(self.with_renown(start, renown)),
            (Some(power), Some(renown)) if self.renown_agreeing_with(power).contains(&renown) => {
                Ok(PowerAndRenown { power, renown })
            }
            (Some(power), Some(_)) => {
                let (least, most) = self.renown_agreeing_with(power).into_inner();
                let message = format!(
                    "must be from {least} to {most} for {}; or give only one of the two",
                    self.power_text(power)
                );
                Err(FieldError::new("renown", message))
            }
        }
    }
}
