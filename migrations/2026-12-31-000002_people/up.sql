-- Other roles could read the signing key under a host's default grants. `migrate` generates a new one in the same
-- transaction. Refresh tokens do not depend on it.
UPDATE settings SET signing_key = '';
