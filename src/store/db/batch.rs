//! Lets the requests of a batch share their queries, though each is written as if it were alone.
//!
//! A job that comes to `rows_for` notes its values and, before it goes on, starts the next job. The last one thus finds
//! everybody's values, and runs the query once for all. Every request of a batch arrived before its first query, so no
//! answer is older than its request.

use std::{
    any::Any,
    cell::RefCell,
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
};

use diesel::{QueryResult, pg::Pg, query_builder::AstPass, query_dsl::methods::LoadQuery};

use super::{
    statement::{self, Param, Params, Statement},
    transaction,
};
use crate::store::{Db, Result};

/// It only reads, and takes no lock.
pub type Job = Box<dyn FnOnce(&mut Db)>;

#[derive(Default)]
struct Batch {
    unstarted: VecDeque<Job>,
    gatherings: Vec<Gathering>,
    /// The rows of each query that `same_rows` has run.
    read: Vec<(Query, Box<dyn Any>)>,
}

/// The jobs that wait for one query.
struct Gathering {
    query: Query,
    members: usize,
    columns: Vec<Box<dyn Column>>,
    /// A list for each member, once the query has run.
    rows: Option<Box<dyn Any>>,
}

/// The SQL, and the values that are the same for all.
type Query = (&'static str, String);

fn query(sql: &'static str, common: Params) -> Query {
    let mut values = String::new();
    common.iter().for_each(|(_, value)| value.distinguish(&mut values));
    (sql, values)
}

thread_local! {
    /// Here and not in an argument, since all that lies between a job and its query hands on a bare connection.
    static BATCH: RefCell<Option<Batch>> = const { RefCell::new(None) };
}

fn with_batch<T>(look: impl FnOnce(&mut Batch) -> Option<T>) -> Option<T> {
    BATCH.with_borrow_mut(|batch| look(batch.as_mut()?))
}

pub fn run(db: &mut Db, jobs: impl IntoIterator<Item = Job>) {
    BATCH.set(Some(Batch { unstarted: jobs.into_iter().collect(), ..Batch::default() }));
    start_the_rest(db);
    BATCH.set(None);
}

fn start_the_rest(db: &mut Db) {
    while let Some(job) = with_batch(|batch| batch.unstarted.pop_front()) {
        // A panic fails its own request, whose answer is dropped.
        let _panicked = catch_unwind(AssertUnwindSafe(|| job(db)));
    }
}

/// For a query that many send with the very same values. A batch runs it once.
pub(in crate::store) fn same_rows<Row: Clone + 'static>(
    db: &mut Db,
    sql: &'static str,
    params: Params,
) -> Result<Vec<Row>>
where
    for<'a> Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    let query = query(sql, params);
    let known = with_batch(|batch| batch.read.iter().find(|(read, _)| *read == query)?.1.downcast_ref().cloned());
    if let Some(rows) = known {
        return Ok(rows);
    }
    let rows = statement::rows(db, sql, params)?;
    BATCH.with_borrow_mut(|batch| {
        if let Some(batch) = batch {
            batch.read.push((query, Box::new(rows.clone())));
        }
    });
    Ok(rows)
}

/// For a query in which each has some values of their `own`. A batch runs it once, as a join with all of theirs.
pub(in crate::store) fn rows_for<Row: 'static>(
    db: &mut Db,
    sql: &'static str,
    common: Params,
    own: &[(&str, &dyn Own)],
) -> Result<Vec<Row>>
where
    for<'a> Statement<'a, (i64, Row)>: LoadQuery<'a, Db, (i64, Row)>,
{
    let columns = || Vec::from_iter(own.iter().map(|(_, value)| value.column()));
    let names = Vec::from_iter(own.iter().map(|(name, _)| *name));
    let joined = with_batch(|batch| (!transaction::is_open(db)).then(|| batch.join(query(sql, common), own, columns)));
    let Some((gathering, place)) = joined else {
        return Ok(for_each(db, sql, common, Asked { names, columns: &columns() }, 1)?.pop().unwrap_or_default());
    };
    start_the_rest(db);

    let unasked = |it: &mut Gathering| it.rows.is_none().then(|| (std::mem::take(&mut it.columns), it.members));
    if let Some((columns, members)) = with_batch(|batch| unasked(batch.gatherings.get_mut(gathering)?)) {
        let found = for_each::<Row>(db, sql, common, Asked { names, columns: &columns }, members);
        // After a failure the next member asks again, since an error cannot be shared.
        with_batch(|batch| batch.gatherings.get_mut(gathering).map(|it| it.columns = columns));
        let rows: Box<dyn Any> = Box::new(found?);
        with_batch(|batch| batch.gatherings.get_mut(gathering).map(|it| it.rows = Some(rows)));
    }
    let mine = with_batch(|batch| {
        let rows: &mut Vec<Vec<Row>> = batch.gatherings.get_mut(gathering)?.rows.as_mut()?.downcast_mut()?;
        rows.get_mut(place).map(std::mem::take)
    });
    Ok(mine.ok_or(diesel::result::Error::NotFound)?)
}

impl Batch {
    /// Gives the gathering, and the place in it.
    fn join(
        &mut self,
        query: Query,
        own: &[(&str, &dyn Own)],
        columns: impl Fn() -> Vec<Box<dyn Column>>,
    ) -> (usize, usize) {
        let mut open = self.gatherings.iter_mut().enumerate().filter(|(_, it)| it.rows.is_none());
        let Some((index, gathering)) = open.find(|(_, it)| it.query == query) else {
            self.gatherings.push(Gathering { query, members: 1, columns: columns(), rows: None });
            return (self.gatherings.len() - 1, 0);
        };
        own.iter().zip(&mut gathering.columns).for_each(|((_, value), column)| value.add_to(column.as_mut()));
        gathering.members += 1;
        (index, gathering.members - 1)
    }
}

fn for_each<Row>(db: &mut Db, sql: &str, common: Params, asked: Asked, members: usize) -> Result<Vec<Vec<Row>>>
where
    for<'a> Statement<'a, (i64, Row)>: LoadQuery<'a, Db, (i64, Row)>,
{
    let sql = format!("SELECT asked.place, found.* FROM :asked, LATERAL (\n{sql} OFFSET 0) found");
    let fields = Vec::from_iter(asked.names.iter().map(|name| Field(name)));
    let mut params = Vec::from_iter(fields.iter().map(|field| (field.0, field as &dyn Param)));
    params.push(("asked", &asked));
    params.extend(common.iter().copied());
    let mut lists = Vec::from_iter((0..members).map(|_| Vec::new()));
    for (place, row) in statement::rows::<(i64, Row)>(db, &sql, &params)? {
        if let Some(list) = usize::try_from(place - 1).ok().and_then(|place| lists.get_mut(place)) {
            list.push(row);
        }
    }
    Ok(lists)
}

/// A value that becomes one row of a column.
pub(in crate::store) trait Own {
    fn column(&self) -> Box<dyn Column>;
    fn add_to(&self, column: &mut dyn Column);
}

pub(in crate::store) trait Column: Param + Any {}

impl<T: 'static> Column for Vec<T> where Self: Param {}

impl<T: Clone + 'static> Own for T
where
    Vec<T>: Param,
{
    fn column(&self) -> Box<dyn Column> {
        Box::new(vec![self.clone()])
    }

    fn add_to(&self, column: &mut dyn Column) {
        if let Some(values) = (column as &mut dyn Any).downcast_mut::<Vec<T>>() {
            values.push(self.clone());
        }
    }
}

/// The table of everybody's own values.
struct Asked<'a> {
    names: Vec<&'a str>,
    columns: &'a [Box<dyn Column>],
}

impl Param for Asked<'_> {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        for (index, column) in self.columns.iter().enumerate() {
            out.push_sql(if index == 0 { "unnest(" } else { ", " });
            column.write(out.reborrow())?;
        }
        out.push_sql(") WITH ORDINALITY AS asked (");
        for name in &self.names {
            out.push_sql(name);
            out.push_sql(", ");
        }
        out.push_sql("place)");
        Ok(())
    }
}

/// A column of that table.
struct Field<'a>(&'a str);

impl Param for Field<'_> {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql("asked.");
        out.push_sql(self.0);
        Ok(())
    }
}
