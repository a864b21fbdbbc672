-- The HTTPS certificate of a domain from one authority, and the state of its next order.
CREATE TABLE certificates (
    domain text NOT NULL,
    directory text NOT NULL,
    -- The ACME account, with its private key, as JSON.
    account text,
    -- Both in PEM.
    chain text,
    private_key text,
    challenge_token text,
    challenge_answer text,
    -- When to renew, or to try again. A server that begins an order moves it on, so that no other orders meanwhile.
    order_at timestamptz NOT NULL DEFAULT now(),
    -- Orders begun since the last success.
    attempts bigint NOT NULL DEFAULT 0,
    last_error text,
    PRIMARY KEY (domain, directory)
);

-- The links that found a server's first guild.
CREATE TABLE setup_codes (
    code_hash bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
