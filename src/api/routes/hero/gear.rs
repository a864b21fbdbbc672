//! Gear and loadouts.

use actix_web::{HttpRequest, delete, get, patch, post, put};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        input::input,
        routes::Routes,
    },
    domain::{
        error::{Code, Refusal},
        hero::gear::{self as rules, Defense, Pattern, Piece, Slot, Stats, Totals},
        types::{
            ids::GearId,
            text::Name,
            value::{Change, Tenths, Word},
        },
    },
    service::{
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
        },
        hero::gear,
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(create_piece)
        .service(list_pieces)
        .service(get_piece)
        .service(list_shown_pieces)
        .service(update_piece)
        .service(delete_piece)
        .service(get_loadout)
        .service(wear_piece)
        .service(empty_slot);
}

/// A piece of gear that a hunter owns.
#[derive(Serialize, ToSchema)]
#[schema(as = Piece)]
pub struct PieceBody {
    id: i64,
    slot: Slot,
    name: String,
    defense: i64,
    /// Torso and arm pieces only: rolled once, when the piece is made.
    stamina_decrease: Option<i64>,
    /// Leg and foot pieces only: follows from the defense.
    #[schema(value_type = Option<f64>)]
    speed_increase: Option<Tenths>,
    /// All of the above as text.
    stats: String,
    /// Whether every member can see it, and so ask for it in a trade.
    shown: bool,
}

impl From<Piece> for PieceBody {
    fn from(piece: Piece) -> Self {
        let armour = piece.armour();
        Self {
            id: armour.id.0,
            slot: piece.slot(),
            name: armour.name.to_string(),
            defense: armour.defense,
            stamina_decrease: piece.stamina_decrease(),
            speed_increase: piece.speed_increase(),
            stats: piece.stats(),
            shown: armour.shown,
        }
    }
}

page!(PiecePage, PieceBody, BY_ID);

macro_rules! worn_pieces {
    ($(#[doc = $doc:literal] $name:ident)*) => {$(
        #[doc = $doc]
        #[derive(Serialize, ToSchema)]
        struct $name {
            #[serde(flatten)]
            #[schema(inline)]
            piece: PieceBody,
        }
    )*};
}

worn_pieces! {
    /// The piece on the head: a name and a defense.
    HeadGear
    /// The piece on the torso, which also has a stamina decrease.
    TorsoGear
    /// The piece on the arms, which also has a stamina decrease.
    ArmGear
    /// The piece on the legs, which also has a speed increase.
    LegGear
    /// The piece on the feet, which also has a speed increase.
    FootGear
}

/// What is worn on the torso and arms.
#[derive(Serialize, ToSchema)]
struct UpperBodyGear {
    torso: Option<TorsoGear>,
    arm: Option<ArmGear>,
    stats: String,
}

/// What is worn on the legs and feet.
#[derive(Serialize, ToSchema)]
struct LowerBodyGear {
    leg: Option<LegGear>,
    foot: Option<FootGear>,
    stats: String,
}

/// Everything that a hunter wears. An empty slot is null.
#[derive(Serialize, ToSchema)]
struct CharacterGear {
    head: Option<HeadGear>,
    upper_body: UpperBodyGear,
    lower_body: LowerBodyGear,
    totals: GearTotals,
    stats: String,
}

/// The sums over the worn pieces. The calling game decides what they mean.
#[derive(Serialize, ToSchema)]
struct GearTotals {
    defense: i64,
    stamina_decrease: i64,
    #[schema(value_type = f64)]
    speed_increase: Tenths,
}

impl From<rules::CharacterGear> for CharacterGear {
    fn from(gear: rules::CharacterGear) -> Self {
        let [head, torso, arm, leg, foot] = gear.pieces().map(|piece| piece.map(PieceBody::from));
        let Totals { defense, stamina_decrease, speed_increase } = gear.totals();
        Self {
            head: head.map(|piece| HeadGear { piece }),
            upper_body: UpperBodyGear {
                torso: torso.map(|piece| TorsoGear { piece }),
                arm: arm.map(|piece| ArmGear { piece }),
                stats: gear.upper_body.stats(),
            },
            lower_body: LowerBodyGear {
                leg: leg.map(|piece| LegGear { piece }),
                foot: foot.map(|piece| FootGear { piece }),
                stats: gear.lower_body.stats(),
            },
            totals: GearTotals { defense, stamina_decrease, speed_increase },
            stats: gear.stats(),
        }
    }
}

input! {
    /// The server works out the stamina decrease or speed increase.
    impl Pattern as "NewPiece" {
        slot: Slot,
        name: Name,
        defense: Defense,
    }
}

/// Give a hunter a new piece
#[utoipa::path(
    tag = "gear", security(("rewards" = [])),
    request_body(content = Pattern, example = json!({"slot": "torso", "name": "Griffin-Down Doublet", "defense": 28})),
    responses((status = 201, body = PieceBody), (status = 403, description = "own_affair"), (status = 409, description = "not_in_rulebook")),
)]
#[post("/hunters/{id}/gear")]
async fn create_piece(call: Call<May<Rewards>, Pattern>) -> ApiResult {
    let hunter = call.hunter().await?;
    call.run(move |db, officer, pattern| {
        let piece = PieceBody::from(gear::grant(db, officer, hunter, pattern)?);
        Reply::created(&format!("/hunters/{hunter}/gear/{}", piece.id), piece)
    })
    .await
}

/// List the pieces that a hunter owns
#[utoipa::path(tag = "gear", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = PiecePage)))]
#[get("/hunters/{id}/gear")]
async fn list_pieces(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| Reply::ok(PiecePage::from(gear::list(db, who, paging.window())?))).await
}

/// Read a piece
#[utoipa::path(tag = "gear", security(("own_or_read" = [])), responses((status = 200, body = PieceBody, headers(("ETag")))))]
#[get("/hunters/{id}/gear/{gear_id}")]
async fn get_piece(call: Call<SelfOr<Read>>) -> ApiResult {
    let id = call.id_at("gear_id", "piece")?;
    call.run(move |db, who, _| Reply::tagged(PieceBody::from(gear::get(db, who, id)?))).await
}

/// List the pieces that a hunter shows
///
/// Any member may read these, to ask for one in a trade.
#[utoipa::path(tag = "gear", security(("caller" = [])), params(Paging), responses((status = 200, body = PiecePage)))]
#[get("/hunters/{id}/shown-gear")]
async fn list_shown_pieces(call: Call<Caller, Paging>) -> ApiResult {
    let hunter = call.hunter().await?;
    call.run(move |db, caller, paging| {
        Reply::ok(PiecePage::from(gear::list_shown(db, caller, hunter, paging.window())?))
    })
    .await
}

input! {
    struct PieceChanges {
        /// A piece starts hidden, and is hidden again when it changes hands.
        shown: Change<bool>,
    }
}

/// Show or hide a piece
#[utoipa::path(
    tag = "gear", security(("own_or_rewards" = [])),
    request_body(content = PieceChanges, example = json!({"shown": true})),
    responses((status = 200, body = PieceBody, headers(("ETag"))), (status = 412, description = "precondition_failed")),
)]
#[patch("/hunters/{id}/gear/{gear_id}")]
async fn update_piece(call: Call<SelfOr<Rewards>, PieceChanges>) -> ApiResult {
    let id = call.id_at("gear_id", "piece")?;
    let if_match = call.if_match();
    call.run(move |db, who, changes| {
        Reply::tagged(PieceBody::from(gear::show(db, who, id, changes.shown, &if_match.on::<PieceBody, _>())?))
    })
    .await
}

/// Throw a piece away
///
/// If it is worn, it comes off.
#[utoipa::path(tag = "gear", security(("own_or_rewards" = [])), responses((status = 204), (status = 412, description = "precondition_failed")))]
#[delete("/hunters/{id}/gear/{gear_id}")]
async fn delete_piece(call: Call<SelfOr<Rewards>>) -> ApiResult {
    let id = call.id_at("gear_id", "piece")?;
    let if_match = call.if_match();
    call.run(move |db, who, _| gear::delete(db, who, id, &if_match.on::<PieceBody, _>()).map(Reply::no_content)).await
}

/// Read what a hunter wears
#[utoipa::path(tag = "gear", security(("own_or_read" = [])), responses((status = 200, body = CharacterGear, headers(("ETag")))))]
#[get("/hunters/{id}/loadout")]
async fn get_loadout(call: Call<SelfOr<Read>>) -> ApiResult {
    call.run(|db, who, _| Reply::tagged(CharacterGear::from(gear::loadout(db, who)?))).await
}

fn slot_in_path(request: &HttpRequest) -> Result<Slot, Refusal> {
    let slot = Slot::parse(request.match_info().query("slot"));
    slot.map_err(|choices| Code::NotFound.because(format!("There is no such slot: it {choices}.")))
}

input! {
    struct WearRequest {
        /// One of the hunter's own pieces, made for this slot.
        gear_id: GearId,
    }
}

/// Put a piece on
#[utoipa::path(
    tag = "gear", security(("own_or_rewards" = [])),
    request_body(content = WearRequest, example = json!({"gear_id": 1})),
    responses((status = 200, body = CharacterGear, headers(("ETag"))), (status = 412, description = "precondition_failed")),
)]
#[put("/hunters/{id}/loadout/{slot}")]
async fn wear_piece(call: Call<SelfOr<Rewards>, WearRequest>) -> ApiResult {
    let slot = slot_in_path(&call.request)?;
    let piece = call.input.gear_id;
    let if_match = call.if_match();
    call.run(move |db, who, _| {
        Reply::tagged(CharacterGear::from(gear::wear(db, who, slot, Some(piece), &if_match.on::<CharacterGear, _>())?))
    })
    .await
}

/// Take a piece off
#[utoipa::path(tag = "gear", security(("own_or_rewards" = [])), responses((status = 204), (status = 412, description = "precondition_failed")))]
#[delete("/hunters/{id}/loadout/{slot}")]
async fn empty_slot(call: Call<SelfOr<Rewards>>) -> ApiResult {
    let slot = slot_in_path(&call.request)?;
    let if_match = call.if_match();
    call.run(move |db, who, _| {
        gear::wear(db, who, slot, None, &if_match.on::<CharacterGear, _>()).map(drop).map(Reply::no_content)
    })
    .await
}
