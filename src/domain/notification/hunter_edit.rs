//! The notices of an edit to a hunter, made directly or by an import.

use super::{
    Notice,
    Part::{Doer, Money},
    Text,
    text::{changed, hunter, listed, named, quoted, text},
};
use crate::domain::event::{HunterEdit, ImportEvent, PartyEdit};

/// An import's notices are written in one row, so past this many hunters the rest share one notice.
const MAX_DETAILED: usize = 2000;

pub fn edited(edit: &HunterEdit) -> Option<Notice> {
    Some(Notice::to([edit.hunter_id], text![Doer, " changed ", changes(edit)?, "."]))
}

pub fn imported(import: &ImportEvent) -> Vec<Notice> {
    let notice = |hunters, what| Notice::to(hunters, text![Doer, " imported a roster that changed ", what, "."]);
    let mut edits = import.edits.iter().filter_map(|edit| Some((edit.hunter_id, changes(edit)?)));
    let mut notices = Vec::from_iter(edits.by_ref().take(MAX_DETAILED).map(|(id, what)| notice(vec![id], what)));
    notices.push(notice(edits.map(|(id, _)| id).collect(), text!["your profile, purse or party"]));
    notices
}

/// `None` if nothing that the hunter sees has changed.
fn changes(edit: &HunterEdit) -> Option<Text> {
    let words = &edit.rules.words;
    let party = |party: &PartyEdit| match party {
        PartyEdit::Joined(name) => text!["your party (now ", quoted(name.as_str()), ")"],
        PartyEdit::Left => text!["your party (now none)"],
        PartyEdit::Regrouped => text!["who is in your party"],
    };
    let standing = |is_retired| if is_retired { "retired" } else { "active" };
    let changes = [
        edit.is_renamed.then(|| text!["your name (now ", hunter(edit.hunter_id), ")"]),
        edit.new_username.as_ref().map(|username| text!["your username (now ", quoted(username.as_str()), ")"]),
        changed(text!["your ", named(&words.power)], edit.power.0, edit.power.1),
        changed(text!["your ", named(&words.renown)], edit.renown.0, edit.renown.1),
        changed("your purse", Money(edit.purse.0.0), Money(edit.purse.1.0)),
        edit.party.as_ref().map(party),
        edit.changes_profile.then(|| text!["your profile"]),
        changed("your standing", standing(edit.retired.0), standing(edit.retired.1)),
    ];
    Some(listed(changes.into_iter().flatten())).filter(|changes| !changes.is_empty())
}
