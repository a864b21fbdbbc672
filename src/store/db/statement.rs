//! Runs hand-written SQL. Unlike Diesel's `sql_query`, it is prepared only once for each connection.
//!
//! The SQL names its parameters, as `:guild`. One may also stand for the columns of a row type, so that those are
//! listed in one place.

use std::marker::PhantomData;

use diesel::{
    QueryResult, RunQueryDsl, Selectable,
    pg::Pg,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    query_dsl::methods::{ExecuteDsl, LoadQuery},
    result::Error::{NotFound, QueryBuilderError},
    serialize::ToSql,
    sql_types::HasSqlType,
};

use super::column::Typed;
use crate::store::{Db, Result};

pub trait Param {
    fn write<'b>(&'b self, out: AstPass<'_, 'b, Pg>) -> QueryResult<()>;
}

impl<T: Typed + ToSql<T::Sql, Pg>> Param for T
where
    Pg: HasSqlType<T::Sql>,
{
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_bind_param::<T::Sql, T>(self)
    }
}

pub struct Columns<Selection>(Selection);

/// The columns of a row type. The SQL must have a source that is named as their table.
pub fn columns<Row: Selectable<Pg>>() -> Columns<Row::SelectExpression> {
    Columns(Row::construct_selection())
}

impl<Selection: QueryFragment<Pg>> Param for Columns<Selection> {
    fn write<'b>(&'b self, out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        self.0.walk_ast(out)
    }
}

pub type Params<'a> = &'a [(&'a str, &'a dyn Param)];

pub struct Statement<'a, Row> {
    sql: &'a str,
    params: Params<'a>,
    row: PhantomData<Row>,
}

/// The text before the first parameter, its name, and the rest. A cast's `::` is none.
fn split_at_parameter(sql: &str) -> Option<(&str, &str, &str)> {
    let (before, after) = sql
        .match_indices(':')
        .filter_map(|(at, _)| Some((sql.get(..at)?, sql.get(at + 1..)?)))
        .find(|(before, after)| !before.ends_with(':') && after.starts_with(|c: char| c.is_ascii_lowercase()))?;
    let (name, rest) = after.split_at(after.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(after.len()));
    Some((before, name, rest))
}

impl<Row> QueryFragment<Pg> for Statement<'_, Row> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        let mut sql = self.sql;
        while let Some((before, name, rest)) = split_at_parameter(sql) {
            let given = self.params.iter().find(|(given, _)| *given == name);
            let (_, param) = given.ok_or_else(|| QueryBuilderError(format!("no value for :{name}").into()))?;
            out.push_sql(before);
            param.write(out.reborrow())?;
            sql = rest;
        }
        out.push_sql(sql);
        Ok(())
    }
}

impl<Row> QueryId for Statement<'_, Row> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Row: Typed> Query for Statement<'_, Row> {
    type SqlType = Row::Sql;
}

impl<Row> RunQueryDsl<Db> for Statement<'_, Row> {}

pub fn rows<'a, Row>(db: &mut Db, sql: &'a str, params: Params<'a>) -> Result<Vec<Row>>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(Statement { sql, params, row: PhantomData }.load(db)?)
}

pub fn optional<'a, Row>(db: &mut Db, sql: &'a str, params: Params<'a>) -> Result<Option<Row>>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(rows(db, sql, params)?.pop())
}

pub fn one<'a, Row>(db: &mut Db, sql: &'a str, params: Params<'a>) -> Result<Row>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(optional(db, sql, params)?.ok_or(NotFound)?)
}

pub fn execute(db: &mut Db, sql: &str, params: Params) -> Result<()> {
    ExecuteDsl::execute(Statement::<()> { sql, params, row: PhantomData }, db)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_a_colon_and_a_name() {
        assert_eq!(split_at_parameter("a::text = :some_name::int"), Some(("a::text = ", "some_name", "::int")));
        assert_eq!(split_at_parameter("-- Note: 1::int\nLIMIT :rows"), Some(("-- Note: 1::int\nLIMIT ", "rows", "")));
        assert_eq!(split_at_parameter("SELECT 1:"), None);
    }
}
