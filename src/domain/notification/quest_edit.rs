//! The notice of an edit to a quest that hunters hold, host or have signed up for.

use std::collections::BTreeSet;

use super::{
    Notice,
    Part::{Doer, Money},
    Text,
    text::{changed, hunter, listed, named, quoted, text},
};
use crate::domain::{
    event::{QuestEdit, QuestEvent},
    quest::QuestDefinition,
};

/// A session's start, place and seats have events of their own.
pub fn edited(quest: &QuestEvent) -> Option<Notice> {
    let QuestEdit { before, after, hunters } = quest.edit.as_deref()?;
    let changes = Some(changes(before, after)).filter(|changes| !changes.is_empty())?;
    let hosts = [before, after].into_iter().filter_map(|definition| Some(definition.terms.options.host_id?.0));
    let everyone = BTreeSet::from_iter(hunters.iter().copied().chain(hosts));
    Some(Notice::to(everyone, text![Doer, " changed ", quoted(&quest.title), ": ", changes, "."]).about(quest))
}

fn changes(before: &QuestDefinition, after: &QuestDefinition) -> Text {
    let (old, new) = (&before.terms, &after.terms);
    let host = || match new.options.host_id {
        Some(host) => text!["its host (now ", hunter(host.0), ")"],
        None => text!["its host (now nobody)"],
    };
    let changes = [
        (before.title != after.title).then(|| text!["its title (it was ", quoted(before.title.as_str()), ")"]),
        (before.description != after.description).then(|| text!["its description"]),
        (old.objective != new.objective).then(|| text!["its objective"]),
        changed("its reward", Money(old.reward.0), Money(new.reward.0)),
        (old.renown != new.renown).then(|| text!["its ", named(&new.objective.rank().edition.words.renown)]),
        (old.options.loot != new.options.loot).then(|| text!["its loot"]),
        (old.options.duration_seconds != new.options.duration_seconds).then(|| text!["its length"]),
        (old.options.host_id != new.options.host_id).then(host),
    ];
    listed(changes.into_iter().flatten())
}
