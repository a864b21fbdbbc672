//! The `category` column of `quests`.

use diesel::{QueryResult, pg::Pg, query_builder::AstPass};

use crate::{domain::quest::options::QuestOptions, store::db::statement::Param};

/// What taking a quest requires besides its rank. Recommendations read each category from its own index range.
#[derive(Debug, Clone, Copy)]
pub enum Category {
    Plain = 0,
    /// It repeats or has prerequisites, and has no seats.
    Conditional = 1,
    /// It has seats.
    Session = 2,
    /// Nobody takes it.
    Automatic = 3,
}

impl Category {
    pub fn of(options: &QuestOptions) -> Self {
        match (options.seats, options.is_conditional()) {
            _ if options.automatic => Self::Automatic,
            (Some(_), _) => Self::Session,
            (None, true) => Self::Conditional,
            (None, false) => Self::Plain,
        }
    }
}

/// Written into the SQL as a literal, because a cached plan cannot match a parameter to a partial index.
impl Param for Category {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql(&(*self as i64).to_string());
        Ok(())
    }
}
