DROP TABLE event_horizons;
ALTER TABLE login_failures DROP client;
