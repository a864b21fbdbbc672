//! A quest's objective, as it is sent and as it is shown.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    api::input::{Components, Input, Reader, SchemaRef, input, schema},
    domain::{
        economy::money::Amount,
        guild::rulebook::Rank,
        quest::objective::{
            Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Rarity, Target, check_type,
            rank_of_power, rank_of_price, type_named,
        },
        types::{text::Name, value::Word},
    },
};

input! {
    /// A herb to gather. Its rarity gives the rank.
    impl Herb as "NewGathering" {
        name: Name,
        rarity: Rarity,
        value: Option<Amount>,
    }
}

input! {
    /// Goods to escort. Their price gives the rank.
    impl Goods as "NewEscort" {
        name: Name,
        /// Too little to have a rank is refused; see GET /guild/rulebook.
        price_coppers: Amount,
        destination: Option<Name>,
    }
    check |reader| {
        reader.accept_rule(rank_of_price(price_coppers?, &reader.rules))?;
    }
}

input! {
    /// A monster to subdue. Its power gives the rank.
    impl Monster as "NewSubjugation" {
        name: Name,
        /// Too little to have a rank is refused; see GET /guild/rulebook.
        power: MonsterPower,
    }
    check |reader| {
        reader.accept_rule(rank_of_power(power?, &reader.rules))?;
    }
}

input! {
    /// Any other objective.
    struct NewCustom {
        name: Name,
        rank: Rank,
        /// A label, such as "Exploration".
        kind: Option<Name>,
    }
}

struct PostedType(QuestType);

impl Input for PostedType {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let rules = reader.rules.clone();
        reader.text(value, |text| type_named(text, &rules)).map(Self)
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <QuestType as Input>::schema(components)
    }
}

impl Input for Objective {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let mut object = reader.object(value)?;
        let PostedType(quest_type) = reader.field(&mut object, "type")?;
        reader.accept_rule(check_type(quest_type, &reader.rules))?;
        let target = match quest_type {
            QuestType::Custom => NewCustom::read(object.into(), reader)
                .map(|NewCustom { name, rank, kind }| Target::Custom(Custom { name, rank: rank.key.clone(), kind })),
            QuestType::Gathering => Herb::read(object.into(), reader).map(Target::Herb),
            QuestType::Escort => Goods::read(object.into(), reader).map(Target::Goods),
            QuestType::Subjugation => Monster::read(object.into(), reader).map(Target::Monster),
        }?;
        reader.accept_rule(Self::new(target, &reader.rules))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        let variants = vec![
            (QuestType::Gathering.as_str(), Herb::schema(components)),
            (QuestType::Escort.as_str(), Goods::schema(components)),
            (QuestType::Subjugation.as_str(), Monster::schema(components)),
            (QuestType::Custom.as_str(), NewCustom::schema(components)),
        ];
        let choice = schema::tagged("type", variants, components);
        schema::named("NewObjective", choice, components)
    }
}

/// What a quest is about. New types may appear.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = Objective)]
pub enum ObjectiveBody {
    #[schema(title = "Gathering")]
    Gathering { name: String, rarity: Rarity, value: Option<i64> },
    #[schema(title = "Escort")]
    Escort { name: String, price_coppers: i64, destination: Option<String> },
    #[schema(title = "Subjugation")]
    Subjugation { name: String, power: i64 },
    #[schema(title = "Custom")]
    Custom { name: String, rank: Rank, kind: Option<String> },
}

impl From<Objective> for ObjectiveBody {
    fn from(objective: Objective) -> Self {
        let rank = objective.rank().clone();
        match objective.into_target() {
            Target::Custom(Custom { name, kind, .. }) => {
                Self::Custom { name: name.into(), rank, kind: kind.map(Into::into) }
            }
            Target::Herb(Herb { name, rarity, value }) => {
                Self::Gathering { name: name.into(), rarity, value: value.map(Amount::get) }
            }
            Target::Goods(Goods { name, price_coppers, destination }) => Self::Escort {
                name: name.into(),
                price_coppers: price_coppers.get(),
                destination: destination.map(Into::into),
            },
            Target::Monster(Monster { name, power }) => Self::Subjugation { name: name.into(), power: power.get() },
        }
    }
}
