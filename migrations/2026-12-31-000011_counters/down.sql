ALTER TABLE awards DROP streak;
DROP INDEX runs_of_hunter;
DROP TABLE tally_days, tallies, counters;
