//! Value types that every feature uses.

pub mod calendar;
pub mod ids;
pub mod normalize;
pub mod reference;
pub mod text;
pub mod time_zone;
pub mod value;
pub mod window;
