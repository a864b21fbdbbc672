//! Recommendations, eligibility and party suggestions.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use super::{body::QuestWithShare, listed::ListItem};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_SCORE, Cursor, Limit, next_cursor, window},
        },
        input::input,
        routes::{Routes, people::party::MemberBody},
    },
    domain::{
        error::{Code, Refusal},
        people::{hunter::HunterKey, party::Member},
        quest::{
            eligibility::{Mode, TeamStrength},
            payout::split,
        },
        types::value::Word,
    },
    service::{
        auth::access::{Caller, May, Player, need::Read},
        quest::recommendations::{self, Recommend, Recommendations, Recommended},
        quest::{listed::ListedQuest, mine::MineByQuest},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_recommendations).service(list_recommendations).service(get_eligibility).service(suggest_parties);
}

/// The quests that a hunter could take at this moment.
#[derive(Serialize, ToSchema)]
#[schema(as = Recommendations)]
pub struct RecommendationsBody {
    solo: RecommendationPage,
    /// Null for a hunter in no party.
    party: Option<RecommendationPage>,
}

/// By reward, highest first, then by id.
#[derive(Serialize, ToSchema)]
struct RecommendationPage {
    #[schema(value_type = Vec<QuestWithShare>)]
    items: Vec<ListItem>,
    /// Pass it as `cursor` to `/recommendations/{mode}`. Null on the last page.
    next_cursor: Option<String>,
    /// Why no quest of any rank could be taken: `suspended`, `retired`, `pending`, `not_in_party`, `solo_quest_active`,
    /// `party_quest_limit` or `no_eligible_rank`.
    blocked_by: Option<Refusal>,
}

impl RecommendationPage {
    fn new(Recommended { quests, hunters, blocked_by }: Recommended, mine: &MineByQuest) -> Self {
        let with_share = |quest: ListedQuest| {
            let (share, _) = split(quest.reward(), hunters);
            ListItem::new(quest, Some(share), mine)
        };
        let items = quests.items.into_iter().map(with_share).collect();
        Self { items, next_cursor: next_cursor::<BY_SCORE>(quests.next), blocked_by }
    }
}

impl From<Recommendations> for RecommendationsBody {
    fn from(Recommendations { first, party, mine }: Recommendations) -> Self {
        Self {
            solo: RecommendationPage::new(first, &mine),
            party: party.map(|list| RecommendationPage::new(list, &mine)),
        }
    }
}

input! {
    struct RecommendationsQuery {
        /// Whose: an id, or `external:` and an `external_id`. Anyone who is no hunter must give it.
        hunter_id: Option<HunterKey>,
        limit: Option<Limit>,
    }
}

/// Read a hunter's recommendations
///
/// A quest is recommended exactly when taking it would succeed.
#[utoipa::path(tag = "advice", security(("own_or_read" = [])), params(RecommendationsQuery), responses((status = 200, body = RecommendationsBody)))]
#[get("/recommendations")]
async fn get_recommendations(call: Call<Caller, RecommendationsQuery>) -> ApiResult {
    call.read(
        |caller, query| Recommend {
            caller,
            hunter: query.hunter_id,
            only: None,
            window: window::<BY_SCORE>(query.limit, None),
        },
        |lists| Reply::ok(RecommendationsBody::from(lists)),
    )
    .await
}

input! {
    struct RecommendationPageQuery {
        /// Whose: an id, or `external:` and an `external_id`. Anyone who is no hunter must give it.
        hunter_id: Option<HunterKey>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_SCORE>>,
    }
}

/// Page through one list of recommendations
#[utoipa::path(tag = "advice", security(("own_or_read" = [])), params(RecommendationPageQuery), responses((status = 200, body = RecommendationPage)))]
#[get("/recommendations/{mode}")]
async fn list_recommendations(call: Call<Caller, RecommendationPageQuery>) -> ApiResult {
    let mode = Mode::parse(call.request.match_info().query("mode"));
    let mode = mode.map_err(|choices| Code::NotFound.because(format!("There is no such list: it {choices}.")))?;
    call.read(
        |caller, query| Recommend {
            caller,
            hunter: query.hunter_id,
            only: Some(mode),
            window: window(query.limit, query.cursor),
        },
        |lists| Reply::ok(RecommendationPage::new(lists.first, &lists.mine)),
    )
    .await
}

/// Whether the hunter could take a quest, alone and with their party, and whether they could sign up for it.
#[derive(Serialize, ToSchema)]
struct Eligibility {
    solo: Verdict,
    party: Verdict,
    sign_up: Verdict,
}

/// Yes, or every reason why not.
#[derive(Serialize, ToSchema)]
struct Verdict {
    eligible: bool,
    reasons: Vec<Refusal>,
}

/// Ask whether you could take a quest
#[utoipa::path(tag = "advice", security(("player" = [])), responses((status = 200, body = Eligibility)))]
#[get("/quests/{id}/eligibility")]
async fn get_eligibility(call: Call<Player>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, player, _| {
        let [solo, party, sign_up] = recommendations::eligibility(db, player, id)?
            .map(|reasons| Verdict { eligible: reasons.is_empty(), reasons });
        Reply::ok(Eligibility { solo, party, sign_up })
    })
    .await
}

/// Up to five parties: fewest members first, then least power.
#[derive(Serialize, ToSchema)]
struct PartySuggestions {
    items: Vec<PartySuggestion>,
}

/// A party that could take the quest.
#[derive(Serialize, ToSchema)]
struct PartySuggestion {
    members: Vec<MemberBody>,
    power: i64,
    share_coppers: i64,
}

/// Suggest parties for a quest
///
/// The best that could be formed from hunters who may join a party and are in none.
#[utoipa::path(tag = "advice", security(("read" = [])), responses((status = 200, body = PartySuggestions)))]
#[get("/quests/{id}/party-suggestions")]
async fn suggest_parties(call: Call<May<Read>>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, officer, _| {
        let (quest, parties) = recommendations::party_suggestions(db, officer, id)?;
        let suggestion = |members: Vec<Member>| {
            let TeamStrength { hunters, power, .. } =
                TeamStrength::of(members.iter().map(|member| member.power.points()));
            let members = members.into_iter().map(Into::into).collect();
            PartySuggestion { members, power, share_coppers: split(quest.reward(), hunters).0.0 }
        };
        Reply::ok(PartySuggestions { items: parties.into_iter().map(suggestion).collect() })
    })
    .await
}
