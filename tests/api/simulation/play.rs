//! Sends each move to the product and to the model, and compares their answers.

use std::collections::BTreeMap;

use super::dice::Dice;
use super::master_by_key;
use super::model::{Actor, Game, Id, Model, Outcome, SUSPENDED};
use crate::support::*;

pub struct Play<'a> {
    pub model: Model,
    pub dice: Dice,
    pub master: Client,
    pub database: &'a Database,
    pub actions: usize,
    /// How often each status and code came back.
    pub outcomes: BTreeMap<String, usize>,
    servers: [&'a Server; 2],
    signed_in: BTreeMap<Id, Client>,
}

impl<'a> Play<'a> {
    pub fn new(
        guild: &Guild,
        database: &'a Database,
        servers: [&'a Server; 2],
        game: &'static Game,
        dice: Dice,
    ) -> Self {
        let zone_seconds = guild.set_zone_to_noon().offset().local_minus_utc();
        let (model, master) = (Model { game, zone_seconds, ..Model::default() }, master_by_key(guild));
        let mut play = Self {
            model,
            dice,
            master,
            database,
            actions: 0,
            outcomes: BTreeMap::new(),
            servers,
            signed_in: BTreeMap::new(),
        };
        let power = game.ranks[0].min_hunter_power;
        let founder = id(&play
            .master
            .post("/hunters", json!({"username": "first", "name": "First", "power": power}))
            .expect_ok());
        play.model.create_hunter(founder, "first", "First", power).unwrap();
        play
    }

    pub fn fresh_name(&self) -> String {
        format!("Name {}", self.actions)
    }

    pub fn forget_sign_in(&mut self, hunter: Id) {
        self.signed_in.remove(&hunter);
    }

    pub fn living_hunter(&mut self) -> Id {
        self.dice.pick(&self.model.hunters.keys().copied().collect::<Vec<_>>())
    }

    pub fn any_hunter(&mut self) -> Id {
        self.dice.id_among(self.model.hunters.keys())
    }

    pub fn any_quest(&mut self) -> Id {
        self.dice.id_among(self.model.quests.keys())
    }

    /// Usually one of the quests with which a move would succeed.
    pub fn likely_quest(&mut self, suitable: Vec<Id>) -> Id {
        if suitable.is_empty() || self.dice.one_in(4) { self.any_quest() } else { self.dice.pick(&suitable) }
    }

    /// A request for the Guild Master, which now and then a hunter tries.
    pub fn manage(&mut self, request: &str, body: Value, predict: impl FnOnce(&mut Model, &Value) -> Outcome) {
        if self.dice.one_in(25) {
            let (hunter, mut unused) = (Actor::Hunter(self.living_hunter()), self.model.clone());
            // They may also be told whatever the Guild Master would have been told was wrong with the request.
            return self.act(hunter, request, body, |_, reply| {
                let malformed =
                    predict(&mut unused, reply).err().into_iter().flatten().filter(|(status, _)| *status != 409);
                Err([(403, "forbidden")].into_iter().chain(malformed).collect())
            });
        }
        self.act(Actor::Master, request, body, predict);
    }

    /// A request under `/hunters/{hunter}`, by the Guild Master, by that hunter or now and then by another.
    pub fn about(
        &mut self,
        hunter: Id,
        request: &str,
        body: Value,
        predict: impl FnOnce(&mut Model, &Value) -> Outcome,
    ) {
        let actor = match self.dice.below(10) {
            0 => Actor::Hunter(self.living_hunter()),
            1..6 if self.model.hunters.contains_key(&hunter) => Actor::Hunter(hunter),
            _ => Actor::Master,
        };
        self.act(actor, &request.replacen(' ', &format!(" /hunters/{hunter}"), 1), body, |model, reply| {
            model.master_or_self(actor, hunter)?;
            predict(model, reply)
        });
    }

    /// `predict` gets the reply only for what it cannot know: new ids and rolls of the dice.
    pub fn act(
        &mut self,
        actor: Actor,
        request: &str,
        body: Value,
        predict: impl FnOnce(&mut Model, &Value) -> Outcome,
    ) {
        self.actions += 1;
        let reply = self.send(actor, request, &body);
        *self.outcomes.entry(format!("{} {}", reply.status, reply.code()).trim().into()).or_default() += 1;
        let outcome = match actor {
            Actor::Hunter(id) if self.model.is_suspended(id) => Err(vec![SUSPENDED]),
            _ => predict(&mut self.model, &reply.json),
        };
        let difference = match outcome {
            Ok(expected) if reply.is_ok() => first_difference(&expected, &reply.json, ""),
            Ok(_) => Some("the model allows it".into()),
            Err(refusals) if refusals.contains(&(reply.status, reply.code())) => None,
            Err(refusals) => Some(format!("the model refuses it with one of {refusals:?}")),
        };
        if let Some(difference) = difference {
            panic!("action {} by {actor:?}: {difference}\n{reply:?}", self.actions);
        }
    }

    /// Sends it to either server; some POSTs go to the other too, as a retry that must change nothing.
    fn send(&mut self, actor: Actor, request: &str, body: &Value) -> Reply {
        let ((method, path), client) = (request.split_once(' ').unwrap(), self.client(actor));
        let (server, retried) = (self.dice.below(2), method == "POST" && self.dice.one_in(5));
        let client = if retried { client.with_header("Idempotency-Key", self.actions) } else { client };
        let send = |server: usize| {
            let request = client.via(self.servers[server]).request(method, path);
            if body.is_null() { request.send() } else { request.json(body).send() }
        };
        let reply = send(server);
        if retried {
            let again = send(1 - server);
            assert_eq!((again.status, again.text()), (reply.status, reply.text()), "retrying action {}", self.actions);
        }
        reply
    }

    fn client(&mut self, actor: Actor) -> Client {
        if self.actions.is_multiple_of(1000) {
            // Long before their tokens expire.
            self.signed_in.clear();
        }
        match actor {
            Actor::Master => self.master.clone(),
            Actor::Hunter(id) if self.model.is_suspended(id) || self.dice.one_in(4) => {
                self.master.with_header("Act-As-Hunter", id)
            }
            Actor::Hunter(id) => {
                let sign_in =
                    || self.master.signed_in(&self.master.post_empty(&format!("/hunters/{id}/tokens")).expect_ok());
                self.signed_in.entry(id).or_insert_with(sign_in).clone()
            }
        }
    }
}

/// The reply may have more fields than the model knows of, but no fewer and no other rows.
fn first_difference(expected: &Value, actual: &Value, at: &str) -> Option<String> {
    match (expected, actual) {
        (Value::Null, _) if at.is_empty() => None,
        (Value::Object(fields), Value::Object(found)) => {
            fields.iter().find_map(|(name, value)| match found.get(name) {
                Some(actual) => first_difference(value, actual, &format!("{at}/{name}")),
                None => Some(format!("{at}/{name} is missing")),
            })
        }
        (Value::Array(rows), Value::Array(found)) if rows.len() == found.len() => {
            let mut found: Vec<_> = found.iter().collect();
            if ["/members", "/payouts", "/eligible_ranks"].iter().any(|unordered| at.ends_with(unordered)) {
                found.sort_by_key(|row| (row["id"].as_i64(), row["hunter_id"].as_i64(), row.as_str()));
            }
            let mut pairs = rows.iter().zip(found).enumerate();
            pairs.find_map(|(index, (row, found))| first_difference(row, found, &format!("{at}/{index}")))
        }
        (Value::Number(expected), Value::Number(actual)) if expected.as_f64() == actual.as_f64() => None,
        _ => (expected != actual).then(|| format!("{at} is {actual}, and the model says {expected}")),
    }
}
