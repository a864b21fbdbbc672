//! Hunters.

use actix_web::{get, patch, post};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Search, input},
        routes::Routes,
        state::State,
    },
    domain::{
        self,
        auth::permission::{Permission, Permissions},
        guild::rulebook::{Rank, Renown},
        people::{
            character::{FieldChanges, FieldValues},
            hunter::{Age, Hunter, HunterPower, OtherExternalIds, Profile, ProfileChanges},
        },
        types::{
            ids::UserId,
            text::{ExternalId, Gender, Metadata, Name, Password, Username},
            value::Change,
        },
    },
    service::{
        Result,
        auth::{
            access::{
                Caller, May, PlayerOr,
                need::{Read, Roster},
            },
            password::PasswordHash,
        },
        fairness::FairnessKey,
        people::{
            hunter::{self, GetHunter, HunterFilter},
            status::StatusChanges,
        },
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_hunter).service(list_hunters).service(create_hunter).service(update_hunter);
}

/// A hunter's profile and purse.
#[derive(Serialize, ToSchema)]
#[schema(as = Hunter)]
pub struct HunterBody {
    id: i64,
    #[schema(value_type = String)]
    username: Username,
    #[schema(value_type = String)]
    name: Name,
    #[schema(value_type = Option<String>)]
    gender: Option<Gender>,
    age: Option<i64>,
    power: i64,
    rank: Rank,
    rank_name: String,
    renown: i64,
    /// The renown that brings the next power. Null at the top, and where renown brings none.
    next_power_at: Option<i64>,
    money_coppers: i64,
    #[schema(example = "2 gold 50 silver")]
    money_text: String,
    party: Option<Membership>,
    /// As the Guild Master gave them. A hunter who has any is an officer.
    permissions: Vec<Permission>,
    /// The player who owns this character, if it is one.
    player_id: Option<i64>,
    retired: bool,
    /// Also true for a suspended player's character.
    suspended: bool,
    /// A new character, who cannot play until an officer approves them.
    pending: bool,
    /// Why a pending character was sent back. Their player's next edit clears it.
    note: Option<String>,
    profile: FieldValues,
    /// False after a new permission has cleared a password that an officer set. Send them a personal link.
    has_password: bool,
    #[schema(value_type = Option<String>)]
    external_id: Option<ExternalId>,
    #[schema(value_type = Vec<String>)]
    other_external_ids: Vec<ExternalId>,
    metadata: Metadata,
}

/// The party that a hunter is in.
#[derive(Serialize, ToSchema)]
pub struct Membership {
    id: i64,
    name: String,
}

impl From<domain::people::hunter::Membership> for Membership {
    fn from(party: domain::people::hunter::Membership) -> Self {
        Self { id: party.id.0, name: party.name.into() }
    }
}

impl From<Hunter> for HunterBody {
    fn from(Hunter { id, profile, money, party, status, note }: Hunter) -> Self {
        let rules = profile.power.rules();
        Self {
            rank_name: profile.power.rank().name().into(),
            profile: profile.fields.shown(rules),
            pending: status.pending,
            note: note.map(Into::into),
            renown: profile.renown,
            next_power_at: rules.renown_at(profile.power.points() + 1),
            id: id.0,
            username: profile.username,
            name: profile.name,
            gender: profile.gender,
            age: profile.age.map(Age::get),
            power: profile.power.points(),
            rank: profile.power.rank().clone(),
            money_coppers: money.0,
            money_text: rules.money(money),
            party: party.map(Into::into),
            permissions: status.permissions.into(),
            player_id: status.player.map(|player| player.0),
            retired: status.retired,
            suspended: status.suspended,
            has_password: status.has_password,
            external_id: profile.external_id,
            other_external_ids: profile.other_external_ids.to_vec(),
            metadata: profile.metadata,
        }
    }
}

page!(HunterPage, HunterBody, BY_ID);

async fn hash(state: &State, fairness_key: FairnessKey, password: Option<Password>) -> Result<Option<PasswordHash>> {
    match password {
        Some(password) => state.queues.hash(fairness_key, move || PasswordHash::new(&password).map(Some)).await,
        None => Ok(None),
    }
}

input! {
    struct NewHunter {
        /// Unique in the guild, whatever its letter case.
        username: Username,
        name: Name,
        /// Their rank follows from it. Required, unless `renown` is given and the rulebook has `renown_for_power`.
        power: Change<HunterPower>,
        renown: Option<Renown>,
        gender: Option<Gender>,
        age: Option<Age>,
        /// Without one they cannot log in by password.
        password: Option<Password>,
        /// Only the Guild Master in person may give any.
        permissions: Change<Permissions>,
        /// Makes the new hunter a character of that player.
        player_id: Change<Option<UserId>>,
        retired: Change<bool>,
        /// Your own id for them, unique among the guild's hunters.
        external_id: Option<ExternalId>,
        /// Further ids of yours that find them, such as a device's. No two hunters share one, as a first or another.
        other_external_ids: Change<OtherExternalIds>,
        metadata: Option<Metadata>,
        /// Texts by the keys of the rulebook's `characters.fields`.
        profile: FieldChanges,
    }
    check |reader| {
        // The use case checks this too; here it joins the other bad values in one answer.
        if let (Some(power), Some(renown)) = (&power, renown) {
            reader.accept_rule(reader.rules.power_and_renown(None, power.value().map(|it| it.points()), renown.map(Renown::get)));
        }
    }
}

/// Add a hunter
#[utoipa::path(
    tag = "hunters", security(("roster" = [])),
    request_body(content = NewHunter, example = json!({"username": "rowan", "name": "Rowan Vale", "power": 64, "password": "open-the-guildhall"})),
    responses((status = 201, body = HunterBody), (status = 403, description = "own_affair"), (status = 409, description = "username_taken external_id_taken")),
)]
#[post("/hunters")]
async fn create_hunter(mut call: Call<May<Roster>, NewHunter>) -> ApiResult {
    let password = hash(&call.state, call.fairness_key, call.input.password.take()).await?;
    call.run(move |db, officer, new| {
        let profile = Profile {
            gender: new.gender.clone(),
            age: new.age,
            external_id: new.external_id.clone(),
            other_external_ids: new.other_external_ids.value().cloned().unwrap_or_default(),
            metadata: new.metadata.clone().unwrap_or_default(),
            fields: FieldValues::default().changed(&new.profile, officer.rules())?,
            ..Profile::new(
                new.username.clone(),
                new.name.clone(),
                new.power.value().cloned(),
                new.renown,
                officer.rules(),
            )?
        };
        let status = StatusChanges { permissions: new.permissions, player: new.player_id, retired: new.retired };
        let hunter = hunter::create(db, officer, &profile, &status, password.as_ref())?;
        Reply::created(&format!("/hunters/{}", hunter.id), HunterBody::from(hunter))
    })
    .await
}

input! {
    struct HunterQuery {
        /// Only this rank.
        rank: Option<Rank>,
        /// The whole username, in any letter case.
        username: Option<Username>,
        /// Part of the name or the username, whatever its case, accents, quotes and spaces.
        q: Option<Search>,
        /// Only those in a party, or only those in none.
        in_party: Option<bool>,
        /// Only the retired, or only the others.
        retired: Option<bool>,
        /// Only the suspended, or only the others.
        suspended: Option<bool>,
        /// Only the characters who are not approved yet, or only the others.
        pending: Option<bool>,
        /// Only the one with this id of yours, as their first or another.
        external_id: Option<ExternalId>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List the hunters
#[utoipa::path(tag = "hunters", security(("read" = [])), params(HunterQuery), responses((status = 200, body = HunterPage)))]
#[get("/hunters")]
async fn list_hunters(call: Call<May<Read>, HunterQuery>) -> ApiResult {
    call.run(|db, officer, query| {
        let filter = HunterFilter {
            rank: query.rank.clone(),
            username: query.username.clone(),
            part_of_name: String::new(),
            search: Search::text(&query.q),
            in_party: query.in_party,
            retired: query.retired,
            suspended: query.suspended,
            pending: query.pending,
            external_id: query.external_id.clone(),
        };
        Reply::ok(HunterPage::from(hunter::list(db, officer, &filter, window(query.limit, query.cursor))?))
    })
    .await
}

/// Read a hunter
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), responses((status = 200, body = HunterBody, headers(("ETag")))))]
#[get("/hunters/{id}")]
async fn get_hunter(call: Call<GetHunter>) -> ApiResult {
    call.read(|request, _| request, |hunter| Reply::tagged(HunterBody::from(hunter))).await
}

input! {
    /// Fields left out stay; null clears one.
    struct HunterChanges {
        username: Change<Username>,
        name: Change<Name>,
        power: Change<HunterPower>,
        /// With `renown_for_power`, setting one of these two moves the other.
        renown: Change<Renown>,
        gender: Change<Option<Gender>>,
        age: Change<Option<Age>>,
        /// Setting or clearing it needs `act` too, and ends the hunter's sign-ins.
        password: Change<Option<Password>>,
        /// Only the Guild Master in person may change them. A new one clears a password that another officer set.
        permissions: Change<Permissions>,
        /// Changing it needs `act` too. Only the Guild Master or an API key may set it; an officer may clear it.
        player_id: Change<Option<UserId>>,
        /// Refused for a party's member or a quest's holder. Only the Guild Master in person retires an officer.
        retired: Change<bool>,
        /// Works whatever they hold, and covers their characters. It ends their sign-ins, sign-ups and offers, and leaves
        /// the rest for their return. Only the Guild Master in person suspends or reinstates an officer.
        suspended: Change<bool>,
        /// Changing it needs `act` too.
        external_id: Change<Option<ExternalId>>,
        /// Replaces the whole list. Changing it needs `act` too.
        other_external_ids: Change<OtherExternalIds>,
        metadata: Change<Metadata>,
        /// Texts by the keys of the rulebook's `characters.fields`. Null clears one, and those left out stay.
        profile: FieldChanges,
    }
}

/// Change a hunter
///
/// Where the rulebook has `characters`, a player needs no permission to set their own characters' `profile`, to retire
/// one, or to rename one who is pending.
#[utoipa::path(
    tag = "hunters", security(("roster" = [])),
    request_body(content = HunterChanges, example = json!({"power": 95})),
    responses(
        (status = 200, body = HunterBody, headers(("ETag"))), (status = 403, description = "own_affair"),
        (status = 409, description = "username_taken name_taken external_id_taken hunter_in_party hunter_on_quest"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/hunters/{id}")]
async fn update_hunter(call: Call<PlayerOr<Roster>, HunterChanges>) -> ApiResult {
    let context = call.context();
    let if_match = call.if_match();
    let password = match call.input.password.clone() {
        Change::Keep => Change::Keep,
        Change::Set(password) => {
            // Before the hashing, which is costly.
            Caller::clone(&call.who).may::<Roster>()?;
            Change::Set(hash(&call.state, call.fairness_key, password).await?)
        }
    };
    call.run(move |db, officer, changes| {
        let HunterChanges { username, name, power, renown, gender, age, external_id, metadata, .. } = changes.clone();
        let fields = changes.profile.clone();
        let other_external_ids = changes.other_external_ids.clone();
        let profile = ProfileChanges {
            username,
            name,
            power,
            renown,
            gender,
            age,
            external_id,
            other_external_ids,
            metadata,
            fields,
        };
        let status =
            StatusChanges { permissions: changes.permissions, player: changes.player_id, retired: changes.retired };
        let changes =
            hunter::HunterChanges { profile, status, suspended: changes.suspended, password: password.clone() };
        Reply::tagged(HunterBody::from(hunter::update(
            db,
            &context,
            officer,
            &changes,
            &if_match.on::<HunterBody, _>(),
        )?))
    })
    .await
}
