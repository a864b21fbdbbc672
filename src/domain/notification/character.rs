//! Notices about a character's approval.

use super::{
    Lasts, Notice,
    Part::Doer,
    text::{hunter, text},
};
use crate::domain::{auth::permission::Permission, event::ApprovalEvent, types::ids::UserId};

pub fn submitted(ApprovalEvent { hunter_id, .. }: &ApprovalEvent) -> Notice {
    let text = text!["The new character ", hunter(*hunter_id), " waits for approval."];
    Notice::to_officers(Permission::Review, [*hunter_id], text).lasts(Lasts::WhilePending(UserId(*hunter_id)))
}

pub fn approved(ApprovalEvent { hunter_id, player_id, .. }: &ApprovalEvent) -> Notice {
    Notice::to([player_id.unwrap_or(*hunter_id)], text![Doer, " approved ", hunter(*hunter_id), ", who can now play."])
}

pub fn rejected(ApprovalEvent { hunter_id, player_id, note, .. }: &ApprovalEvent) -> Notice {
    Notice::to([player_id.unwrap_or(*hunter_id)], text![hunter(*hunter_id), " was sent back by ", Doer, "."])
        .memo(note.as_deref().unwrap_or_default())
}
