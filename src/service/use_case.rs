//! Use cases that can be batched: one load serves many requests, and each is then decided without the database.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
};

use super::{Db, Error, Result};
pub use crate::store::scope::Scope;

/// A value of the implementing type is one request, and is the key by which its data is loaded.
pub trait UseCase: Send + Sized + 'static {
    type Loaded;
    /// For a write, this is a `Decision`.
    type Output;

    /// Gives one entry for each request, in order. They may be of several guilds. It only reads, and takes no lock.
    ///
    /// An entry's error is that request's own, such as a refused caller. The outer error is a shared query's.
    fn load_many(db: &mut Db, requests: &[&Self]) -> Result<Vec<Result<Self::Loaded>>>;

    fn decide(&self, loaded: Self::Loaded) -> Result<Self::Output>;

    /// Adds what follows from a write's decision and needs further reads. Like `load_many`, it takes no lock.
    fn follow_up(&self, _: &mut Db, decided: Self::Output) -> Result<Self::Output> {
        Ok(decided)
    }
}

/// Loads and decides one request.
pub fn run_alone<U: UseCase>(db: &mut Db, request: &U) -> Result<U::Output> {
    let decided = request.decide(load_alone(db, request)?)?;
    request.follow_up(db, decided)
}

fn load_alone<U: UseCase>(db: &mut Db, request: &U) -> Result<U::Loaded> {
    U::load_many(db, &[request])?.pop().ok_or_else(missing_entry)?
}

/// Gives one entry for each request, in order.
pub(super) fn load_all<U: UseCase>(db: &mut Db, requests: &[&U]) -> Vec<Result<U::Loaded>> {
    let shared = if requests.len() > 1 { catch_panic(|| U::load_many(db, requests)).ok() } else { None };
    match shared.filter(|entries| entries.len() == requests.len()) {
        Some(entries) => entries,
        // Also after a shared query has failed, so that only the request that caused it fails.
        None => requests.iter().map(|request| catch_panic(|| load_alone(db, *request))).collect(),
    }
}

/// For a `load_many` whose queries are of one guild: calls `load` for each run of neighbours with the same scope.
pub(super) fn load_by_scope<U, T>(
    requests: &[&U],
    scope: fn(&U) -> Scope<'_>,
    mut load: impl FnMut(Scope, &[&U]) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut loaded = Vec::with_capacity(requests.len());
    for group in requests.chunk_by(|a, b| scope(a) == scope(b)) {
        if let Some(first) = group.first() {
            loaded.extend(load(scope(first), group)?);
        }
    }
    Ok(loaded)
}

/// Keeps one request's panic from failing the rest of its batch.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::internal("a use case panicked")))
}

/// For a second shared query in `load_many`: runs `load` for the keys that are `Ok`, and pairs each with its entry.
pub(super) fn load_unless_failed<Key, T>(
    keys: Vec<Result<Key>>,
    load: impl FnOnce(&[&Key]) -> Result<Vec<T>>,
) -> Result<Vec<Result<(Key, T)>>> {
    let mut entries = load(&Vec::from_iter(keys.iter().flatten()))?.into_iter();
    Ok(keys.into_iter().map(|key| Ok((key?, entries.next().ok_or_else(missing_entry)?))).collect())
}

fn missing_entry() -> Error {
    Error::internal("a load gave fewer entries than it had keys")
}

/// The results of one query by its arguments, for the length of one `load_many`. Every request of a batch arrived
/// before its first query, so no result is older than a request that uses it.
pub(super) struct Memo<Key, T>(Vec<(Key, Rc<T>)>);

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: PartialEq, T> Memo<Key, T> {
    pub fn get_or_load(&mut self, key: Key, load: impl FnOnce(&Key) -> Result<T>) -> Result<Rc<T>> {
        if let Some((_, value)) = self.0.iter().find(|(known, _)| *known == key) {
            return Ok(value.clone());
        }
        let value = Rc::new(load(&key)?);
        self.0.push((key, value.clone()));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_key_is_not_loaded_and_shifts_no_other_entry() {
        let keys = vec![Ok(1), Err(Error::Busy), Ok(3)];
        let loaded = load_unless_failed(keys, |keys| Ok(keys.iter().map(|key| **key * 10).collect())).unwrap();
        assert!(matches!(loaded[..], [Ok((1, 10)), Err(Error::Busy), Ok((3, 30))]));
    }

    #[test]
    fn a_memo_loads_each_key_once_and_keeps_no_error() {
        let mut memo = Memo::default();
        assert!(memo.get_or_load("a", |_| Err(Error::Busy)).is_err());
        assert_eq!(*memo.get_or_load("a", |_| Ok(1)).unwrap(), 1);
        assert_eq!(*memo.get_or_load("b", |_| Ok(2)).unwrap(), 2);
        assert_eq!(*memo.get_or_load("a", |_| Ok(3)).unwrap(), 1);
    }
}
