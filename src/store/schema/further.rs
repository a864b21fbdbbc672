//! The tables of chains, standing quests and sign-ups.

use super::events;

diesel::table! {
    company_members (hunter_id, guild_id, quest_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        quest_id -> Int8,
    }
}

diesel::table! {
    deeds (hunter_id, guild_id, quest_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        quest_id -> Int8,
        taken_at -> Timestamptz,
    }
}

diesel::table! {
    event_readers (position, guild_id, hunter_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        position -> Int8,
    }
}

diesel::table! {
    sign_ups (quest_id, guild_id, id) {
        guild_id -> Int8,
        quest_id -> Int8,
        id -> Int8,
        hunter_id -> Int8,
    }
}

diesel::allow_tables_to_appear_in_same_query!(event_readers, events);
