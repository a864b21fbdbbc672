//! How many connections a server takes, and for what.

const MOST_SPARE: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// For requests.
    pub width: usize,
    /// For other guilds' requests, while one has the whole width.
    pub spare: usize,
    /// With those of the chores.
    pub total: usize,
}

impl Budget {
    /// Leaves a fifth of the database's limit, and at least two connections, for a backup and for the operator.
    pub fn fit(wanted: usize, for_chores: usize, limit: usize) -> Self {
        let allowed = limit.saturating_sub((limit / 5).max(2)).max(1);
        let for_requests = allowed - for_chores.min(allowed / 4);
        let width = wanted.min(for_requests - (for_requests / 3).min(MOST_SPARE));
        let spare = width.min(MOST_SPARE).min(for_requests - width);
        Self { width, spare, total: allowed.min(width + spare + for_chores) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_fits_the_limit_with_room_to_spare() {
        for (wanted, limit, fitted) in [
            (16, 197, (16, 8, 28)),
            (2, 197, (2, 2, 8)),
            (150, 97, (66, 8, 78)),
            (16, 20, (8, 4, 16)),
            (16, 10, (4, 2, 8)),
            (16, 5, (2, 1, 3)),
            (16, 1, (1, 0, 1)),
        ] {
            let Budget { width, spare, total } = Budget::fit(wanted, 4, limit);
            assert_eq!((width, spare, total), fitted, "{wanted} of {limit}");
        }
    }
}
