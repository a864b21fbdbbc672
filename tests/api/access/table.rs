//! Who may call each operation. A new operation needs a row here before the tests pass.

use Who::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    /// No token needed.
    Public,
    Operator,
    /// The Guild Master, a key, or any hunter.
    SignedIn,
    /// As `SignedIn`, but not a key.
    People,
    /// The Guild Master or a key.
    Master,
    /// The Guild Master, but not a key.
    MasterInPerson,
    /// The Guild Master, a key, or the hunter whom it concerns.
    MasterOrOwner,
    Hunters,
    /// Only the hunter who holds the quest.
    Holder,
}

const QUEST: &str = r#"{"title": "$new", "objective": {"type": "subjugation", "name": "Rats", "power": 30}}"#;
const GUILD: &str = r#"{"slug": "$new", "name": "N", "master": {"username": "m", "password": "$password"}}"#;
const WARE: &str = r#"{"ware": {"kind": "potion", "size": "small"}, "price_coppers": 1}"#;
const ADJUSTMENT: &str = r#"{"amount_coppers": 1, "reason": "A gift"}"#;

/// Each operation, who may call it, and a body that works. `Scene` fills in each `{}` and `$word`.
pub const TABLE: &[(&str, Who, &str)] = &[
    ("GET /rules", Public, ""),
    ("GET /rulebooks", Public, ""),
    ("GET //healthz", Public, ""),
    ("GET //readyz", Public, ""),
    ("GET //openapi.json", Public, ""),
    ("GET //metrics", Operator, ""),
    ("POST /guilds", Operator, GUILD),
    ("GET /guild", SignedIn, ""),
    ("PATCH /guild", Master, r#"{"name": "$new"}"#),
    ("GET /guild/rulebook", SignedIn, ""),
    ("PUT /guild/rulebook", Master, "$rulebook"),
    ("GET /guild/activity", Master, ""),
    ("POST /guild/adjustments", Master, ADJUSTMENT),
    ("GET /leaderboard", SignedIn, ""),
    ("GET /ledger", Master, ""),
    ("GET /ledger/audit", Master, ""),
    ("GET /events", SignedIn, ""),
    ("GET /events/stream", SignedIn, ""),
    ("POST /api-keys", MasterInPerson, r#"{"name": "Bot"}"#),
    ("GET /api-keys", MasterInPerson, ""),
    ("GET /api-keys/{}", MasterInPerson, ""),
    ("DELETE /api-keys/{}", MasterInPerson, ""),
    ("POST /hunters", Master, r#"{"username": "$new", "name": "N", "power": 50}"#),
    ("GET /hunters", Master, ""),
    ("GET /hunters/{}", MasterOrOwner, ""),
    ("PATCH /hunters/{}", Master, r#"{"power": 100}"#),
    ("DELETE /hunters/{}", Master, ""),
    ("POST /hunters/{}/tokens", Master, ""),
    ("GET /hunters/{}/quests", MasterOrOwner, ""),
    ("GET /hunters/{}/ledger", MasterOrOwner, ""),
    ("POST /hunters/{}/adjustments", Master, ADJUSTMENT),
    ("POST /hunters/{}/hero", MasterOrOwner, r#"{"class": "mage", "overwrite": true}"#),
    ("GET /hunters/{}/hero", MasterOrOwner, ""),
    ("PATCH /hunters/{}/hero", Master, r#"{"level": 2}"#),
    ("DELETE /hunters/{}/hero", Master, ""),
    ("POST /hunters/{}/hero/potion", MasterOrOwner, r#"{"size": "small"}"#),
    ("POST /hunters/{}/hero/magic-heal", MasterOrOwner, ""),
    ("POST /hunters/{}/hero/damage", Master, r#"{"amount": 1}"#),
    ("POST /hunters/{}/hero/experience", Master, r#"{"amount": 1}"#),
    ("POST /hunters/{}/gear", Master, r#"{"slot": "head", "name": "Cap", "defense": 1}"#),
    ("GET /hunters/{}/gear", MasterOrOwner, ""),
    ("GET /hunters/{}/gear/{}", MasterOrOwner, ""),
    ("DELETE /hunters/{}/gear/{}", MasterOrOwner, ""),
    ("GET /hunters/{}/loadout", MasterOrOwner, ""),
    ("PUT /hunters/{}/loadout/{}", MasterOrOwner, r#"{"gear_id": $gear}"#),
    ("DELETE /hunters/{}/loadout/{}", MasterOrOwner, ""),
    ("POST /parties", Master, r#"{"name": "$new", "member_ids": $pair}"#),
    ("GET /parties", SignedIn, ""),
    ("GET /parties/{}", SignedIn, ""),
    ("PATCH /parties/{}", Master, r#"{"name": "$new"}"#),
    ("DELETE /parties/{}", Master, ""),
    ("GET /parties/{}/quests", MasterOrOwner, ""),
    ("POST /quests", Master, QUEST),
    ("GET /quests", SignedIn, ""),
    ("GET /quests/{}", SignedIn, ""),
    ("PATCH /quests/{}", Master, QUEST),
    ("DELETE /quests/{}", Master, ""),
    ("POST /quests/{}/take", Hunters, r#"{"mode": "solo"}"#),
    ("POST /quests/{}/submit", Holder, ""),
    ("POST /quests/{}/abandon", MasterOrOwner, ""),
    ("POST /quests/{}/approve", Master, ""),
    ("POST /quests/{}/reject", Master, r#"{"note": "Again"}"#),
    ("GET /quests/{}/eligibility", Hunters, ""),
    ("GET /quests/{}/party-suggestions", Master, ""),
    ("GET /recommendations?hunter_id=$owner", MasterOrOwner, ""),
    ("GET /recommendations/{}?hunter_id=$owner", MasterOrOwner, ""),
    ("POST /shop/items", Master, WARE),
    ("GET /shop/items", SignedIn, ""),
    ("GET /shop/items/{}", SignedIn, ""),
    ("PATCH /shop/items/{}", Master, WARE),
    ("DELETE /shop/items/{}", Master, ""),
    ("POST /shop/items/{}/buy", Hunters, ""),
    ("POST /imports/hunters", Master, "username,name,power\n$new,N,50\n"),
    ("POST /imports/quests", Master, "title,type,target,rarity\n$new,gathering,Herb,rare\n"),
    ("GET /exports/hunters.csv", Master, ""),
    ("GET /exports/quests.csv", Master, ""),
    ("GET /exports/ledger.csv", Master, ""),
    ("POST /auth/login", Public, r#"{"username": "guildmaster", "password": "$password"}"#),
    ("POST /auth/refresh", Public, r#"{"refresh_token": $refresh}"#),
    ("POST /auth/logout", People, ""),
    ("PUT /auth/password", People, r#"{"current_password": "$password", "new_password": "$password"}"#),
];
