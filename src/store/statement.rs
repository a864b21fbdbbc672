//! Fixed SQL that is prepared once per connection, which Diesel does not do for `sql_query`, updates or upserts.

use std::marker::PhantomData;

use diesel::{
    QueryResult, RunQueryDsl,
    pg::Pg,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    query_dsl::methods::{ExecuteDsl, LoadQuery},
    serialize::ToSql,
    sql_types::HasSqlType,
};

use super::{Db, Result, column::Typed};

pub trait Param {
    fn bind<'b>(&'b self, out: &mut AstPass<'_, 'b, Pg>) -> QueryResult<()>;
}

impl<T: Typed + ToSql<T::Sql, Pg>> Param for T
where
    Pg: HasSqlType<T::Sql>,
{
    fn bind<'b>(&'b self, out: &mut AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_bind_param::<T::Sql, T>(self)
    }
}

pub struct Statement<'a, Row> {
    sql: &'static str,
    params: &'a [&'a dyn Param],
    row: PhantomData<Row>,
}

impl<Row> QueryFragment<Pg> for Statement<'_, Row> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql(self.sql);
        // Diesel writes a placeholder for each value. The SQL has its own, so those go into a comment.
        out.push_sql(" -- ");
        self.params.iter().try_for_each(|param| param.bind(&mut out))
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

pub fn rows<'a, Row>(db: &mut Db, sql: &'static str, params: &'a [&'a dyn Param]) -> Result<Vec<Row>>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(Statement { sql, params, row: PhantomData }.load(db)?)
}

pub fn optional<'a, Row>(db: &mut Db, sql: &'static str, params: &'a [&'a dyn Param]) -> Result<Option<Row>>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(rows(db, sql, params)?.pop())
}

pub fn one<'a, Row>(db: &mut Db, sql: &'static str, params: &'a [&'a dyn Param]) -> Result<Row>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    Ok(optional(db, sql, params)?.ok_or(diesel::result::Error::NotFound)?)
}

/// Gives the number of rows affected.
pub fn execute(db: &mut Db, sql: &'static str, params: &[&dyn Param]) -> Result<usize> {
    Ok(ExecuteDsl::execute(Statement::<()> { sql, params, row: PhantomData }, db)?)
}
