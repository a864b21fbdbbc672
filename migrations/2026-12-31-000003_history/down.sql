DROP FUNCTION current_epoch;
DROP TABLE epoch;
