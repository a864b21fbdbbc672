SELECT greatest((SELECT max(position) FROM events), (SELECT max(position) FROM event_horizons), 0)
