-- The new signing key stays.
SELECT;
