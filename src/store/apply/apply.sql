-- Writes one outcome: all of it or, by raising an error, none. GH001 says that something which the decision read has
-- changed, GH002 that the request's Idempotency-Key already has an answer, and GH003 that the rulebook has changed.
--
-- A function, so that a step of a quest is one round trip and runs only the parts that it needs. The parts stand in
-- the order in which locks are taken. apply.rs makes the JSON, and installs this under a name that has its hash.
-- Gives the id of the last ledger entry.
CREATE FUNCTION apply(guild bigint, outcome jsonb, answer bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    receipt idempotency_records;
    step quests;
    hunter users;
    hero heroes;
    event event_outbox;
    moved record;
    held bigint;
    purse_changes jsonb := outcome -> 'purses';
    treasury_change bigint := outcome ->> 'treasury_change';
    balances jsonb;
    purses_changed bigint;
    treasury bigint;
    last_entry bigint;
BEGIN
    IF outcome ? 'receipt' THEN
        receipt := jsonb_populate_record(receipt, outcome -> 'receipt');
        PERFORM pg_advisory_xact_lock((outcome -> 'receipt' ->> 'lock')::bigint);
        INSERT INTO idempotency_records AS kept (guild_id, user_id, key, fingerprint, relied_on, status, location, body)
        VALUES (
            guild, receipt.user_id, receipt.key, receipt.fingerprint, receipt.relied_on, receipt.status,
            receipt.location, answer
        )
        ON CONFLICT (guild_id, user_id, key) DO UPDATE
        SET created_at = excluded.created_at, fingerprint = excluded.fingerprint, relied_on = excluded.relied_on,
            status = excluded.status, location = excluded.location, body = excluded.body
        WHERE kept.created_at <= statement_timestamp() - interval '24 hours';
        IF NOT FOUND THEN RAISE SQLSTATE 'GH002'; END IF;
    END IF;

    -- A change of rulebook takes this lock alone, so it comes wholly before this outcome or wholly after.
    IF outcome ? 'edition' THEN
        PERFORM pg_advisory_xact_lock_shared(-guild);
        PERFORM FROM guilds WHERE id = guild AND edition = (outcome -> 'edition')::bigint;
        IF NOT FOUND THEN RAISE SQLSTATE 'GH003'; END IF;
    END IF;

    -- A change of the party waits for this lock, or this waits for the change and finds the version gone.
    IF outcome ? 'party' THEN
        PERFORM FROM parties
        WHERE guild_id = guild AND id = (outcome -> 'party' ->> 'id')::bigint
            AND version = (outcome -> 'party' ->> 'version')::bigint
        FOR SHARE;
        IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    FOR place IN 0 .. coalesce(jsonb_array_length(outcome -> 'hunters'), 0) - 1 LOOP
        hunter := jsonb_populate_record(NULL::users, outcome -> 'hunters' -> place);
        UPDATE users
        SET version = version + 1, power = coalesce(hunter.power, power), rank = coalesce(hunter.rank, rank),
            renown = coalesce(hunter.renown, renown)
        WHERE guild_id = guild AND id = hunter.id AND version = hunter.version;
        IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
    END LOOP;

    FOR place IN 0 .. coalesce(jsonb_array_length(outcome -> 'heroes'), 0) - 1 LOOP
        hero := jsonb_populate_record(NULL::heroes, outcome -> 'heroes' -> place);
        IF hero.class IS NULL THEN
            DELETE FROM heroes WHERE guild_id = guild AND hunter_id = hero.hunter_id AND version = hero.version;
        ELSIF hero.version IS NULL THEN
            hero.guild_id := guild;
            hero.version := nextval('hero_versions');
            INSERT INTO heroes SELECT hero.* ON CONFLICT DO NOTHING;
        ELSE
            UPDATE heroes
            SET version = DEFAULT, class = hero.class, health = hero.health, max_health = hero.max_health,
                level = hero.level, experience = hero.experience, small_potions = hero.small_potions,
                medium_potions = hero.medium_potions, large_potions = hero.large_potions,
                bonus_exp_tenths = hero.bonus_exp_tenths, heal_rate = hero.heal_rate
            WHERE guild_id = guild AND hunter_id = hero.hunter_id AND version = hero.version;
        END IF;
        IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
    END LOOP;

    IF outcome ? 'quest' THEN
        step := jsonb_populate_record(step, outcome -> 'quest');
        UPDATE quests
        SET version = version + 1, state = step.state, taker_kind = step.taker_kind, taker_id = step.taker_id,
            taker_name = step.taker_name, hunter_id = step.hunter_id, party_id = step.party_id, result = step.result,
            note = step.note, taken_at = step.taken_at, due_at = step.due_at, completed_at = step.completed_at,
            tier = step.tier, rank = step.rank
        WHERE guild_id = guild AND id = step.id AND version = step.version;
        IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF outcome ? 'went' THEN
        INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, renown, completed_at)
        SELECT guild, went.hunter_id, step.id, went.share, went.renown, step.completed_at
        FROM jsonb_to_recordset(outcome -> 'went') AS went (hunter_id bigint, share bigint, renown bigint);
    END IF;

    IF purse_changes IS NOT NULL THEN
        WITH changed AS (
            UPDATE purses
            SET balance = balance + (purse_changes -> hunter_id::text -> 'balance')::bigint,
                earned = earned + (purse_changes -> hunter_id::text -> 'earned')::bigint,
                quests_completed = quests_completed + (purse_changes -> hunter_id::text -> 'quests_completed')::bigint
            WHERE guild_id = guild AND hunter_id = ANY ((outcome ->> 'purse_holders')::bigint[])
                AND balance + (purse_changes -> hunter_id::text -> 'balance')::bigint >= 0
            RETURNING hunter_id, balance
        )
        SELECT jsonb_object_agg(hunter_id, balance), count(*) INTO balances, purses_changed FROM changed;
        IF purses_changed < cardinality((outcome ->> 'purse_holders')::bigint[]) THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

        IF outcome ? 'earned' THEN
        INSERT INTO earned_awards (guild_id, hunter_id, coppers, renown, counted)
        SELECT guild, * FROM jsonb_to_recordset(outcome -> 'earned')
            AS award (hunter_id bigint, coppers bigint, renown bigint, counted bigint);
    END IF;

    -- The purses are locked by now, so nobody else changes what these hunters hold.
    IF outcome ? 'items' THEN
        FOR moved IN SELECT * FROM jsonb_populate_recordset(NULL::item_history, outcome -> 'items') LOOP
            PERFORM FROM items WHERE guild_id = guild AND id = moved.item_id FOR KEY SHARE;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
            DELETE FROM holdings WHERE guild_id = guild AND hunter_id = moved.hunter_id AND item_id = moved.item_id
            RETURNING quantity INTO held;
            held := coalesce(held, 0) + moved.quantity;
            IF held NOT BETWEEN 0 AND 1000000000 THEN RAISE SQLSTATE 'GH001'; END IF;
            INSERT INTO holdings (guild_id, hunter_id, item_id, quantity)
            SELECT guild, moved.hunter_id, moved.item_id, held WHERE held > 0;
            INSERT INTO item_history (guild_id, hunter_id, item_id, quantity, quantity_after, kind, item_name, memo)
            VALUES (guild, moved.hunter_id, moved.item_id, moved.quantity, held, moved.kind, moved.item_name, moved.memo);
        END LOOP;
    END IF;

    IF outcome ? 'gear' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(outcome -> 'gear') AS piece (id bigint, from_id bigint, to_id bigint) LOOP
            UPDATE gear SET hunter_id = moved.to_id, worn = false
            WHERE guild_id = guild AND hunter_id = moved.from_id AND id = moved.id;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
        END LOOP;
    END IF;

-- A credit goes to one of the treasury's 16 rows, so that payouts do not queue. A debit, or a credit for which
    -- that row has no room, locks them all and spreads the new balance evenly.
    IF treasury_change <> 0 THEN
        UPDATE treasury_stripes SET balance = balance + treasury_change
        WHERE guild_id = guild AND stripe = pg_backend_pid() % 16
            AND treasury_change > 0 AND balance + treasury_change <= 9007199254740991 / 16;
        IF NOT FOUND THEN
            SELECT sum(balance) + treasury_change INTO treasury
            FROM (SELECT balance FROM treasury_stripes WHERE guild_id = guild ORDER BY stripe FOR NO KEY UPDATE) stripes;
            IF treasury < 0 THEN RAISE SQLSTATE 'GH001'; END IF;
            UPDATE treasury_stripes SET balance = treasury / 16 + (stripe < treasury % 16)::int WHERE guild_id = guild;
        END IF;
    END IF;

    IF outcome ? 'entries' THEN
        WITH entered AS (
                        INSERT INTO ledger (
                guild_id, kind, source, target, amount, memo, quest_id, actor_name,
                hunter_id, hunter_name, hunter_balance, payee_id, payee_name, payee_balance
            )
            SELECT guild, kind, source, target, amount, memo, quest_id, outcome ->> 'actor_name',
                (entry.hunter -> 'id')::bigint, entry.hunter ->> 'name',
                (balances -> (entry.hunter ->> 'id'))::bigint - (entry.hunter -> 'still_to_come')::bigint,
                (payee -> 'id')::bigint, payee ->> 'name',
                (balances -> (payee ->> 'id'))::bigint - (payee -> 'still_to_come')::bigint
            FROM jsonb_to_recordset(outcome -> 'entries') AS entry (
                kind text, source text, target text, amount bigint, memo text, quest_id bigint, hunter jsonb, payee jsonb
            )
            RETURNING id
        )
        SELECT max(id) INTO last_entry FROM entered;
    END IF;

    FOR place IN 0 .. coalesce(jsonb_array_length(outcome -> 'events'), 0) - 1 LOOP
        event := jsonb_populate_record(NULL::event_outbox, outcome -> 'events' -> place);
        INSERT INTO event_outbox (guild_id, actor, name, audience, second_audience, data)
        VALUES (guild, outcome ->> 'actor', event.name, event.audience, event.second_audience, event.data);
    END LOOP;

    RETURN last_entry;
END $$
