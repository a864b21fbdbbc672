//! The columns of `quests` beyond the 32 that Diesel's `table!` takes without slowing every build.

#![expect(non_camel_case_types, reason = "named as Diesel names columns")]

use diesel::{
    AppearsOnTable, Column, Expression, QueryResult, SelectableExpression,
    expression::{ValidGrouping, is_aggregate},
    pg::Pg,
    query_builder::{AstPass, QueryFragment, QueryId},
    query_source::{AppearsInFromClause, Once},
    sql_types::{Array, Bool, Int8, Nullable, Text, Timestamptz},
};

pub use super::quests::table;

macro_rules! columns {
    ($($name:ident -> $type:ty,)*) => {$(
        #[derive(Debug, Clone, Copy, Default, QueryId)]
        pub struct $name;

        impl Expression for $name {
            type SqlType = $type;
        }

        impl Column for $name {
            type Table = table;
            const NAME: &'static str = stringify!($name);
        }

        impl QueryFragment<Pg> for $name {
            fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
                out.push_sql(concat!("quests.", stringify!($name)));
                Ok(())
            }
        }

        impl<Source: AppearsInFromClause<table, Count = Once>> AppearsOnTable<Source> for $name {}

        impl SelectableExpression<table> for $name {}

        impl ValidGrouping<()> for $name {
            type IsAggregate = is_aggregate::No;
        }
    )*};
}

columns! {
    extras -> Nullable<Text>,
    gate -> Int8,
    repeat -> Nullable<Text>,
    requires -> Nullable<Array<Int8>>,
    session_at -> Nullable<Int8>,
    signed_up -> Int8,
    required -> Bool,
    run_of -> Nullable<Int8>,
    run_of_external_id -> Nullable<Text>,
    hunter_ids -> Nullable<Array<Int8>>,
    hunter_names -> Nullable<Array<Text>>,
    tasks_done -> Nullable<Array<Int8>>,
    submitted_at -> Nullable<Timestamptz>,
}
