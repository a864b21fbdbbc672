//! The external ids that one request names, in its path, query or body.
//!
//! Reading a request never waits for the database. An external id that has not been looked up fails the reading and is
//! noted. `api/http/references.rs` then looks up all that were noted, and reads again.

use std::collections::HashSet;

use actix_web::{HttpMessage, HttpRequest};

use crate::{domain::types::reference::Reference, service::reference::Found};

/// Room for the largest award: 500 hunters, each with an item of their own.
const MOST: usize = 1000;

/// They are kept in the request's extensions, so a request that has none pays nothing.
#[derive(Clone)]
pub struct References(HttpRequest);

#[derive(Default)]
struct Noted {
    wanted: HashSet<Reference>,
    found: Found,
}

impl References {
    pub fn of(request: &HttpRequest) -> Self {
        Self(request.clone())
    }

    /// `None` if it names nothing, or is not looked up yet.
    pub fn id_of(&self, reference: &Reference) -> Result<Option<i64>, String> {
        let mut extensions = self.0.extensions_mut();
        let Noted { wanted, found } = extensions.get_or_insert_with(Noted::default);
        if let Some(id) = found.get(reference) {
            return Ok(*id);
        }
        if wanted.len() + found.len() >= MOST {
            return Err(format!("is over the limit of {MOST} different external ids in one request"));
        }
        wanted.insert(reference.clone());
        Ok(None)
    }

    pub fn take_wanted(&self) -> HashSet<Reference> {
        self.0.extensions_mut().get_mut::<Noted>().map(|noted| std::mem::take(&mut noted.wanted)).unwrap_or_default()
    }

    pub fn learn(&self, found: Found) {
        self.0.extensions_mut().get_or_insert_with(Noted::default).found.extend(found);
    }
}
