//! The managed PostgreSQL.
