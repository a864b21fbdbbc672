//! How many connections a server takes, and for what.

const MAX_SPARE: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct ConnectionBudget {
    /// For requests.
    pub requests: usize,
    /// For other guilds' requests, while one guild uses all of `requests`.
    pub spare: usize,
    /// Including those of the background jobs.
    pub total: usize,
}

impl ConnectionBudget {
    /// Leaves a fifth of the database's limit, and at least two connections, for a backup and for the operator.
    pub fn fit(wanted: usize, for_background: usize, limit: usize) -> Self {
        let allowed = limit.saturating_sub((limit / 5).max(2)).max(1);
        let usable = allowed - for_background.min(allowed / 4);
        let requests = wanted.min(usable - (usable / 3).min(MAX_SPARE));
        let spare = requests.min(MAX_SPARE).min(usable - requests);
        Self { requests, spare, total: allowed.min(requests + spare + for_background) }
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
            let ConnectionBudget { requests, spare, total } = ConnectionBudget::fit(wanted, 4, limit);
            assert_eq!((requests, spare, total), fitted, "{wanted} of {limit}");
        }
    }
}
