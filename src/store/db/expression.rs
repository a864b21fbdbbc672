//! What Diesel's builder lacks. Unlike its `sql()`, none of these keeps a query from being prepared once.

use diesel::{
    AppearsOnTable, Expression, QueryResult,
    dsl::IntervalDsl,
    expression::ValidGrouping,
    pg::Pg,
    query_builder::{AstPass, QueryFragment, QueryId},
    sql_types::{BigInt, Interval, Text, Timestamptz},
};

use crate::domain::types::value::Word;

diesel::define_sql_function! {
    /// The database's clock, which all servers share.
    #[sql_name = "statement_timestamp"]
    fn clock() -> Timestamptz;
}

diesel::define_sql_function!(fn timestamptz_pl_interval(time: Timestamptz, span: Interval) -> Timestamptz);

/// By the database's clock; negative for the past.
pub fn from_now(seconds: i64) -> timestamptz_pl_interval<clock, diesel::data_types::PgInterval> {
    timestamptz_pl_interval(clock(), seconds.seconds())
}

diesel::define_sql_function!(fn strpos(text: Text, part: Text) -> Integer);
diesel::postfix_operator!(PlusZero, " + 0", BigInt, backend: Pg);
diesel::prefix_operator!(Negated, "-", BigInt, backend: Pg);

/// A planner hint: only an index on `(column + 0)` serves this, so the primary key is no rival.
pub fn plus_zero<Column>(column: Column) -> PlusZero<Column> {
    PlusZero::new(column)
}

/// For an index on `(-column)`.
pub fn negated<Column>(column: Column) -> Negated<Column> {
    Negated::new(column)
}

#[derive(Debug, Clone, Copy, ValidGrouping)]
pub struct Literal(&'static str);

/// A word in the SQL itself. As a parameter it could not select a partial index, since plans are kept.
pub fn literal(word: impl Word) -> Literal {
    Literal(word.as_str())
}

impl Expression for Literal {
    type SqlType = Text;
}

impl<Source> AppearsOnTable<Source> for Literal {}

impl QueryFragment<Pg> for Literal {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        ["'", self.0, "'"].into_iter().for_each(|sql| out.push_sql(sql));
        Ok(())
    }
}

impl QueryId for Literal {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}
