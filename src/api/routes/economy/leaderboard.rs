//! The leaderboard.

use actix_web::get;
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;
use utoipa::{ToSchema, openapi::OneOfBuilder};

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_SCORE, Cursor, Limit, next_cursor, window},
        },
        input::{Components, Input, Reader, SchemaRef, input, schema},
        routes::{Routes, people::member::PublicProfileBody},
    },
    domain::{
        economy::leaderboard::{Leaderboard, LeaderboardOrder},
        error::FieldError,
        people::hunter::HunterKey,
        quest::counter::days_of,
        types::{
            calendar::{Period, PeriodsAgo},
            text::TaskKey,
        },
    },
    service::{
        auth::access::Caller,
        economy::leaderboard::{self, LeaderboardRow},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_leaderboard);
}

/// A row of the leaderboard. For a period, its figures are the gains in that period.
#[derive(Serialize, ToSchema)]
struct Standing {
    /// One more than the hunters strictly ahead, so that ties read 1, 1, 3.
    position: i64,
    hunter: PublicProfileBody,
    /// From quests and earned awards; spending does not lower it.
    earned_coppers: i64,
    quests_completed: i64,
    renown: i64,
    /// Only with `by=money`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    money_coppers: Option<i64>,
    /// Only with `by=counter`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    total: Option<i64>,
}

impl From<LeaderboardRow> for Standing {
    fn from(
        LeaderboardRow { position, hunter, earned, quests_completed, renown, money, total }: LeaderboardRow,
    ) -> Self {
        let money_coppers = money.map(|money| money.0);
        Self {
            position,
            hunter: hunter.into(),
            earned_coppers: earned.0,
            quests_completed,
            renown,
            money_coppers,
            total,
        }
    }
}

/// One page of the leaderboard.
#[derive(Serialize, ToSchema)]
struct StandingPage {
    items: Vec<Standing>,
    /// Pass it as `cursor` for the next page. Null on the last page.
    next_cursor: Option<String>,
    /// The period's first moment; null for `all`.
    from: Option<DateTime<Utc>>,
    /// The first moment after it; null for `all`.
    until: Option<DateTime<Utc>>,
}

#[derive(Clone)]
enum Around {
    Me,
    Hunter(HunterKey),
}

impl Input for Around {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        if value == "me" { Some(Self::Me) } else { HunterKey::read(value, reader).map(Self::Hunter) }
    }

    fn schema(components: &mut Components) -> SchemaRef {
        OneOfBuilder::new().item(schema::string().enum_values(Some(["me"]))).item(HunterKey::schema(components)).into()
    }
}

input! {
    struct LeaderboardQuery {
        /// Left out, `earnings`. `money` needs the permission `read`, and has no period.
        by: Option<LeaderboardOrder>,
        /// With `by=counter`, which needs it: the counter. Only those who have a total above 0 are listed.
        key: Option<TaskKey>,
        /// Left out, `all`. Any other lists those who gained in it by quests or earned awards.
        period: Option<Period>,
        /// How many periods back: 1 is yesterday, last week or last month.
        ago: Option<PeriodsAgo>,
        /// A hunter to have in the middle of the page. If they are not listed, the page is empty.
        around: Option<Around>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_SCORE>>,
    }
}

impl LeaderboardQuery {
    fn board(&self, caller: &Caller) -> Result<Leaderboard<'_>, FieldError> {
        let by = self.by.unwrap_or_default();
        let span = Period::requested(self.period, self.ago, Utc::now(), &caller.rules().zone())?;
        let counter = self.key.as_ref().map(|key| (key, span.map(|span| days_of(span, caller.rules()))));
        match (by, counter) {
            (LeaderboardOrder::Money, _) if span.is_some() => {
                Err(FieldError::new("period", "must be all with by=money"))
            }
            (LeaderboardOrder::Counter, None) => Err(FieldError::new("key", "is required with by=counter")),
            (_, Some(_)) if by != LeaderboardOrder::Counter => Err(FieldError::new("key", "is only for by=counter")),
            _ => Ok(Leaderboard { by, counter, span }),
        }
    }
}

/// Read the leaderboard
///
/// Best first; ties by id. The retired and the suspended are left out.
#[utoipa::path(
    tag = "guild", security(("caller" = [])), params(LeaderboardQuery),
    responses((status = 200, body = StandingPage), (status = 403, description = "forbidden"), (status = 404, description = "hunter_not_found")),
)]
#[get("/leaderboard")]
async fn get_leaderboard(call: Call<Caller, LeaderboardQuery>) -> ApiResult {
    // The first read of a period computes its totals, which can be slow.
    let call =
        if call.input.period.is_some_and(|period| period != Period::All) { call.without_deadline() } else { call };
    call.run(|db, caller, query| {
        let board = query.board(caller)?;
        let me = || {
            caller.own_hunter().map(HunterKey::Id).ok_or_else(|| FieldError::new("around", "is me only for a hunter"))
        };
        let around = match query.around.clone() {
            Some(Around::Me) => Some(me()?),
            Some(Around::Hunter(named)) => Some(named),
            None => None,
        };
        let page = leaderboard::leaderboard(db, caller, board, around.as_ref(), window(query.limit, query.cursor))?;
        let items = page.items.into_iter().map(Into::into).collect();
        let (from, until) = board.span.unzip();
        Reply::ok(StandingPage { items, next_cursor: next_cursor::<BY_SCORE>(page.next), from, until })
    })
    .await
}
