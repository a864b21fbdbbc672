//! Runs requests that were waiting together. Those of one use case share its `load_many`, and writes share one commit.

/// Declares an enum with one variant for each use case, and converts a `$job` of any of them into it.
macro_rules! use_cases {
    ($(#[$doc:meta])* $name:ident of $job:ident { $($use_case:ident),+ }) => {
        $(#[$doc])*
        pub enum $name {
            $($use_case(Box<$job<$use_case>>)),+
        }

        $(impl From<$job<$use_case>> for $name {
            fn from(job: $job<$use_case>) -> Self {
                Self::$use_case(Box::new(job))
            }
        })+
    };
}

pub mod read;
pub mod write;
