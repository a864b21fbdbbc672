//! Reads a request's credentials. A handler that takes `Call<W>` runs only if they authorize the caller as a `W`.

use actix_web::{HttpRequest, http::header, web::Data};
use subtle::ConstantTimeEq;

use super::{
    client,
    path::{self, parse_hunter},
    references::resolving,
};
use crate::{
    api::state::State,
    domain::{
        guild::rulebook::{CLASSIC, Rules},
        people::hunter::HunterKey,
        types::ids::UserId,
    },
    runtime::batcher::PendingRead,
    service::{
        Error, Result,
        auth::{
            access::{
                ActingHunter, Caller, Claim, Credentials, GuildMasterInPerson, May, MayEither, Need, Player, PlayerOr,
                SelfOr, SignedInUser, unauthorized,
            },
            secret::{self, API_KEY_PREFIX},
        },
        fairness::{FairnessKey, Group},
        people::hunter::GetHunter,
    },
};

const ACT_AS_HUNTER: &str = "Act-As-Hunter";

pub trait Who: Sized + Send + 'static {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self>;

    /// The owner of the request's `Idempotency-Key`. `None` ignores that header.
    fn caller(&self) -> Option<&Caller> {
        None
    }

    /// By which the request's input is read.
    fn input_rules(&self) -> &Rules {
        self.caller().map_or(&CLASSIC, Caller::rules)
    }

    fn fairness_key_of(&self, request: &HttpRequest, state: &State) -> FairnessKey {
        self.caller().map_or_else(|| client::anonymous_key(request, state), |caller| caller.fairness_key())
    }

    /// The hunter whose request it is, or claims to be.
    fn hunter(&self) -> Option<HunterKey> {
        self.caller()?.own_hunter().map(HunterKey::Id)
    }

    /// If `authorize` did not find the path's hunter: the caller, provided that they may do this for any hunter.
    async fn authorize_for_anyone(_: &HttpRequest, _: &Data<State>) -> Option<Caller> {
        None
    }

    /// Checks what `authorize` left to the use case. Its error takes precedence over invalid input.
    async fn confirm(&self, _: &State) -> Result<()> {
        Ok(())
    }
}

/// Needs no token.
pub struct Anonymous;

/// Holds the server's operator key.
pub struct Operator;

impl Who for Anonymous {
    async fn authorize(_: &HttpRequest, _: &Data<State>) -> Result<Self> {
        Ok(Self)
    }
}

impl Who for Operator {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        let offered = secret::hash(bearer(request)?);
        let right = state.operator_key_hash.is_some_and(|key| key.ct_eq(&offered).into());
        right.then_some(Self).ok_or_else(|| unauthorized("This needs the server's operator key.").into())
    }

    fn fairness_key_of(&self, request: &HttpRequest, state: &State) -> FairnessKey {
        client::anonymous_key(request, state).within(Group::Server)
    }
}

impl Who for SignedInUser {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        authenticate(request, state).await?.person()
    }

    fn fairness_key_of(&self, _: &HttpRequest, _: &State) -> FairnessKey {
        Credentials::fairness_key(self)
    }
}

impl Who for GuildMasterInPerson {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        Caller::authorize(request, state).await?.guild_master_in_person()
    }

    fn input_rules(&self) -> &Rules {
        self.rules()
    }

    fn fairness_key_of(&self, _: &HttpRequest, _: &State) -> FairnessKey {
        Credentials::fairness_key(self)
    }
}

impl Who for Caller {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        let caller = authenticate(request, state).await?;
        match acting(request, &caller)? {
            Some(claim) => state.batcher.read(caller.fairness_key(), PendingRead::new(claim, Ok)).await,
            None => Ok(caller),
        }
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

fn acting(request: &HttpRequest, caller: &Caller) -> Result<Option<Claim>> {
    let Some(hunter) = request.headers().get(ACT_AS_HUNTER) else { return Ok(None) };
    caller.clone().claim(|| parse_hunter(String::from_utf8_lossy(hunter.as_bytes()).trim())).map(Some)
}

pub(super) async fn hunter_in_path(
    request: &HttpRequest,
    segment: &str,
    state: &State,
    caller: &Caller,
) -> Result<UserId> {
    if request.match_info().query(segment) == "me" {
        return caller.own_hunter().ok_or_else(|| Error::not_found("hunter", "\"me\": you are no hunter"));
    }
    resolving(request, state, Some(caller), || path::id_at(request, segment, "hunter")).await?
}

impl Who for ActingHunter {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        let caller = authenticate(request, state).await?;
        acting(request, &caller)?.map_or_else(|| caller.player().map(Self::Own), |claim| Ok(Self::Acting(claim)))
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self.sender())
    }

    fn hunter(&self) -> Option<HunterKey> {
        Some(self.named())
    }

    async fn confirm(&self, state: &State) -> Result<()> {
        let hunter = self.clone();
        state.database.run(self.sender().fairness_key(), move |db| hunter.confirm(db).map(drop)).await
    }
}

impl<N: Need> Who for May<N> {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        Caller::authorize(request, state).await?.may()
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

impl<A: Need, B: Need> Who for MayEither<A, B> {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        Caller::authorize(request, state).await?.may_either()
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

/// Of the hunter named in the path.
impl<N: Need> Who for PlayerOr<N> {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        let caller = Caller::authorize(request, state).await?;
        let hunter = hunter_in_path(request, "id", state, &caller).await?;
        match caller.clone().may::<N>() {
            Ok(officer) => Ok(officer.in_place_of_player(hunter)),
            Err(_) => state.database.run(caller.fairness_key(), move |db| caller.player_or(db, hunter)).await,
        }
    }

    async fn authorize_for_anyone(request: &HttpRequest, state: &Data<State>) -> Option<Caller> {
        May::<N>::authorize(request, state).await.ok().map(|officer| Caller::clone(&officer))
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

impl Who for Player {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        Caller::authorize(request, state).await?.player()
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

/// Of the hunter named in the path.
impl<N: Need> Who for SelfOr<N> {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        let caller = Caller::authorize(request, state).await?;
        let hunter = hunter_in_path(request, "id", state, &caller).await?;
        match caller.self_or(hunter) {
            Some(allowed) => Ok(allowed),
            None => state.database.run(caller.fairness_key(), move |db| caller.refuse_other_hunter(db, hunter)).await,
        }
    }

    async fn authorize_for_anyone(request: &HttpRequest, state: &Data<State>) -> Option<Caller> {
        May::<N>::authorize(request, state).await.ok().map(|officer| Caller::clone(&officer))
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self)
    }
}

impl Who for GetHunter {
    async fn authorize(request: &HttpRequest, state: &Data<State>) -> Result<Self> {
        if request.match_info().query("id") == "me" && request.headers().contains_key(ACT_AS_HUNTER) {
            let claim = acting(request, &authenticate(request, state).await?)?;
            return claim.map(Self::Acting).ok_or_else(|| Error::internal("Act-As-Hunter made no claim"));
        }
        SelfOr::authorize(request, state).await.map(Self::Allowed)
    }

    fn caller(&self) -> Option<&Caller> {
        Some(self.sender())
    }

    async fn confirm(&self, state: &State) -> Result<()> {
        let Self::Acting(claim) = self else { return Ok(()) };
        state.batcher.read(claim.sender().fairness_key(), PendingRead::new(claim.clone(), |_| Ok(()))).await
    }
}

pub(super) fn bearer(request: &HttpRequest) -> Result<&str> {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match header.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(unauthorized("Sign in first, and send the header Authorization: Bearer TOKEN.").into()),
    }
}

async fn authenticate(request: &HttpRequest, state: &State) -> Result<Caller> {
    let credentials = credentials(request, state).await?;
    state.rate_limit.iter().try_for_each(|limit| limit.count(request, &credentials))?;
    let (context, guild) = (state.context.clone(), credentials.guild);
    let rules = match context.auth_cache.rules_of(guild) {
        Some(rules) => rules,
        None => {
            state.database.run(credentials.fairness_key(), move |db| context.auth_cache.read_rules(db, guild)).await?
        }
    };
    Ok(credentials.with_rules(&rules))
}

async fn credentials(request: &HttpRequest, state: &State) -> Result<Credentials> {
    let token = bearer(request)?;
    let is_key = token.starts_with(API_KEY_PREFIX);
    if !state.context.auth_cache.is_fresh() {
        if !is_key {
            // A token that is bad in itself needs no database to be refused.
            Credentials::from_access_token(&state.context, token)?;
        }
        let context = state.context.clone();
        state.database.run(FairnessKey::SERVER, move |db| context.auth_cache.refresh(db)).await?;
    }
    if !is_key {
        let credentials = Credentials::from_access_token(&state.context, token)?;
        if let Some(current) = credentials.in_this_epoch(&state.context) {
            return Ok(current);
        }
        let context = state.context.clone();
        return state
            .database
            .run(credentials.fairness_key().in_epoch(None), move |db| credentials.carry_over(db, &context))
            .await;
    }
    if let Some(known) = state.context.keys.recall(token, &state.context.auth_cache) {
        return Ok(Credentials::from_api_key(known));
    }
    let (context, key) = (state.context.clone(), token.to_owned());
    state
        .database
        .run(client::anonymous_key(request, state), move |db| {
            context.keys.look_up(db, context.epoch(), &key).map(Credentials::from_api_key)
        })
        .await
}
