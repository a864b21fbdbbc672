-- Writes some change sets, of any guilds: all of them or, by raising an error, none. It returns the id of the last ledger entry.
--   GH001: something that a decision read has changed.
--   GH002: an Idempotency-Key already has a response.
--   GH003: the rulebook has changed.
--   GH429: a quota is used up. The message is the quota, and the detail is the seconds until it resets.
--
-- It is a function so that it takes one round trip and runs only the parts that are needed, each once for all the change
-- sets. The parts stand in lock order. An UPDATE finds its rows by key and joins on their ctid, which leaves the planner
-- one join order. document.rs makes the JSON, and mod.rs installs this under a name that contains its hash.
CREATE FUNCTION apply(parts jsonb, answers bytea[], event_data text[]) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    written bigint;
    hero heroes;
    moved record;
    exceeded record;
    held bigint;
    purse_changes jsonb := parts -> 'purses';
    balances jsonb;
    treasury bigint;
    last_entry bigint;
    memo_ids bigint[];
BEGIN
    IF parts ? 'lock_timeout' THEN
        PERFORM set_config('lock_timeout', parts ->> 'lock_timeout', true);
    END IF;

    IF parts ? 'responses' THEN
        PERFORM pg_advisory_xact_lock(lock) FROM jsonb_to_recordset(parts -> 'responses') AS response (lock bigint);
        INSERT INTO idempotency_records AS kept (guild_id, user_id, key, fingerprint, relied_on, status, location, body)
        SELECT guild_id, user_id, key, fingerprint, relied_on, status, location, answers[ordinality]
        FROM jsonb_populate_recordset(NULL::idempotency_records, parts -> 'responses') WITH ORDINALITY
        ON CONFLICT (guild_id, user_id, key) DO UPDATE
        SET created_at = excluded.created_at, fingerprint = excluded.fingerprint, relied_on = excluded.relied_on,
            status = excluded.status, location = excluded.location, body = excluded.body
        WHERE kept.created_at <= statement_timestamp() - interval '24 hours';
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < cardinality(answers) THEN RAISE SQLSTATE 'GH002'; END IF;
    END IF;

    -- A change of rulebook takes this lock alone, so it comes wholly before these change sets or wholly after.
    IF parts ? 'editions' THEN
        PERFORM pg_advisory_xact_lock_shared(-guild_id) FROM jsonb_to_recordset(parts -> 'editions') AS used (guild_id bigint);
        PERFORM FROM jsonb_to_recordset(parts -> 'editions') AS used (guild_id bigint, edition bigint)
        WHERE edition IS DISTINCT FROM (SELECT edition FROM guilds WHERE id = used.guild_id);
        IF FOUND THEN RAISE SQLSTATE 'GH003'; END IF;
    END IF;

    -- Of two that choose the same free slot, one is retried. Slot 201 breaks the constraint counter_limit.
    IF parts ? 'new_counters' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(parts -> 'new_counters') AS counter (guild_id bigint, key text) LOOP
            CONTINUE WHEN EXISTS (SELECT FROM counters WHERE guild_id = moved.guild_id AND key = moved.key);
            INSERT INTO counters (guild_id, key, slot)
            SELECT moved.guild_id, moved.key, min(free) FROM generate_series(1, 201) free
            WHERE free NOT IN (SELECT slot FROM counters WHERE guild_id = moved.guild_id)
            ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
        END LOOP;
    END IF;

    -- A change of the party waits for this lock, or this waits for the change and finds the version gone.
    IF parts ? 'parties' THEN
        PERFORM FROM jsonb_to_recordset(parts -> 'parties') AS party (guild_id bigint, id bigint, version bigint), LATERAL (
            SELECT FROM parties WHERE guild_id = party.guild_id AND id = party.id AND version = party.version FOR SHARE
        ) stored;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'parties') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'hunters' THEN
        UPDATE users
        SET version = users.version + 1, power = coalesce(hunter.power, users.power),
            rank = coalesce(hunter.rank, users.rank), renown = coalesce(hunter.renown, users.renown)
        FROM jsonb_to_recordset(parts -> 'hunters')
                AS hunter (guild_id bigint, id bigint, version bigint, power bigint, rank text, renown bigint),
            LATERAL (SELECT ctid FROM users WHERE guild_id = hunter.guild_id AND id = hunter.id OFFSET 0) stored
        WHERE users.ctid = stored.ctid AND users.version = hunter.version;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'hunters') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'heroes_made_or_ended' THEN
        FOR hero IN SELECT * FROM jsonb_populate_recordset(NULL::heroes, parts -> 'heroes_made_or_ended') LOOP
            IF hero.class IS NULL THEN
                DELETE FROM heroes WHERE guild_id = hero.guild_id AND hunter_id = hero.hunter_id AND version = hero.version;
            ELSE
                hero.version := nextval('hero_versions');
                hero.set_at := statement_timestamp();
                INSERT INTO heroes SELECT hero.* ON CONFLICT DO NOTHING;
            END IF;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
        END LOOP;
    END IF;

    IF parts ? 'heroes' THEN
        UPDATE heroes
        SET version = DEFAULT, class = later.class, health = later.health, max_health = later.max_health, level = later.level,
            experience = later.experience, small_potions = later.small_potions, medium_potions = later.medium_potions,
            large_potions = later.large_potions, bonus_exp_tenths = later.bonus_exp_tenths, heal_rate = later.heal_rate
        FROM jsonb_populate_recordset(NULL::heroes, parts -> 'heroes') later,
            LATERAL (SELECT ctid FROM heroes WHERE guild_id = later.guild_id AND hunter_id = later.hunter_id OFFSET 0) stored
        WHERE heroes.ctid = stored.ctid AND heroes.version = later.version;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'heroes') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'quests' THEN
        UPDATE quests
        SET version = quests.version + 1, state = step.state, taker_kind = step.taker_kind, taker_id = step.taker_id,
            taker_name = step.taker_name, hunter_id = step.hunter_id, party_id = step.party_id, result = step.result,
            note = step.note, taken_at = step.taken_at, due_at = step.due_at, completed_at = step.completed_at,
            tier = step.tier, rank = step.rank, reward = step.reward, renown = step.renown, hunter_ids = step.hunter_ids,
            hunter_names = step.hunter_names, tasks_done = step.tasks_done, submitted_at = step.submitted_at
        FROM jsonb_to_recordset(parts -> 'quests') AS step (
                guild_id bigint, id bigint, version bigint, state text, taker_kind text, taker_id bigint, taker_name text,
                hunter_id bigint, party_id bigint, result text, note text, taken_at timestamptz, due_at timestamptz,
                completed_at timestamptz, tier bigint, rank text, reward bigint, renown bigint, hunter_ids bigint[],
                hunter_names text[], tasks_done bigint[], submitted_at timestamptz
            ),
            LATERAL (SELECT ctid FROM quests WHERE guild_id = step.guild_id AND id = step.id OFFSET 0) stored
        WHERE quests.ctid = stored.ctid AND quests.version = step.version;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'quests') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    -- A run is a copy of its repeatable quest's row. An edit of that quest waits for this lock, or this finds the version gone.
    IF parts ? 'new_runs' THEN
        INSERT INTO quests
        SELECT run.* FROM jsonb_array_elements(parts -> 'new_runs') differences, LATERAL (
            SELECT quests FROM quests
            WHERE guild_id = (differences -> 'guild_id')::bigint AND id = (differences -> 'run_of')::bigint
                AND version = (differences -> 'version')::bigint
            FOR SHARE
        ) repeatable_quest, jsonb_populate_record(repeatable_quest.quests, differences) run;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'new_runs') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'ended_runs' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(parts -> 'ended_runs') AS ended (guild_id bigint, id bigint, version bigint) LOOP
            DELETE FROM quests WHERE guild_id = moved.guild_id AND id = moved.id AND version = moved.version;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
        END LOOP;
    END IF;

    IF parts ? 'companies' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(parts -> 'companies') AS company (guild_id bigint, quest_id bigint, holders bigint[]) LOOP
            DELETE FROM company_members WHERE quest_id + 0 = moved.quest_id AND guild_id = moved.guild_id;
            INSERT INTO company_members (guild_id, quest_id, hunter_id) SELECT moved.guild_id, moved.quest_id, unnest(moved.holders);
        END LOOP;
    END IF;

    -- A run can outlive its repeatable quest, about which nothing asks any more.
    IF parts ? 'last_completions' THEN
        INSERT INTO last_completions (guild_id, hunter_id, quest_id, taken_at)
        SELECT completion.guild_id, completion.hunter_id, completion.quest_id, max(completion.taken_at)
        FROM jsonb_populate_recordset(NULL::last_completions, parts -> 'last_completions') completion,
            LATERAL (SELECT FROM quests WHERE guild_id = completion.guild_id AND id = completion.quest_id OFFSET 0) standing
        GROUP BY 1, 2, 3
        ON CONFLICT (hunter_id, guild_id, quest_id) DO UPDATE SET taken_at = greatest(last_completions.taken_at, excluded.taken_at);
    END IF;

    IF parts ? 'payouts' THEN
        INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, renown, experience, experience_kept, run_of, taken_at, submitted_at, completed_at)
        SELECT guild_id, hunter_id, quest_id, share, renown, experience, experience_kept, run_of, taken_at, submitted_at, completed_at
        FROM jsonb_populate_recordset(NULL::quest_hunters, parts -> 'payouts');
    END IF;

    IF purse_changes IS NOT NULL THEN
        WITH changed AS (
            UPDATE purses
            SET balance = balance + (purse_changes -> hunter_id::text -> 'balance')::bigint,
                earned = earned + (purse_changes -> hunter_id::text -> 'earned')::bigint,
                quests_completed = quests_completed + (purse_changes -> hunter_id::text -> 'quests_completed')::bigint
            WHERE hunter_id = ANY ((parts ->> 'purse_holders')::bigint[])
                AND guild_id = (purse_changes -> hunter_id::text -> 'guild_id')::bigint
                AND balance + (purse_changes -> hunter_id::text -> 'balance')::bigint >= 0
                AND balance = coalesce((purse_changes -> hunter_id::text -> 'was')::bigint, balance)
            RETURNING hunter_id, balance
        )
        SELECT jsonb_object_agg(hunter_id, balance), count(*) INTO balances, written FROM changed;
        IF written < cardinality((parts ->> 'purse_holders')::bigint[]) THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'awards' THEN
        INSERT INTO awards (guild_id, id, created_at, as_of, hunter_id, quest_id, coppers, renown, earned, loot, reason, streak)
        SELECT guild_id, id, created_at, as_of, hunter_id, quest_id, coppers, renown, earned, loot, reason, streak
        FROM jsonb_populate_recordset(NULL::awards, parts -> 'awards');
    END IF;

    IF parts ? 'earned' THEN
        INSERT INTO earned_awards (guild_id, hunter_id, coppers, renown, counted, as_of, ordered_at)
        SELECT guild_id, hunter_id, coppers, renown, counted, as_of, ordered_at
        FROM jsonb_populate_recordset(NULL::earned_awards, parts -> 'earned');
    END IF;

    IF parts ? 'memos' THEN
        WITH stored AS (
            INSERT INTO memos (guild_id, memo)
            SELECT guild_id, memo FROM jsonb_populate_recordset(NULL::memos, parts -> 'memos') RETURNING id
        )
        SELECT array_agg(id ORDER BY id) INTO memo_ids FROM stored;
    END IF;

    -- The purses are locked by now, so nobody else changes what these hunters hold.
    IF parts ? 'items' THEN
        FOR moved IN SELECT * FROM jsonb_populate_recordset(NULL::item_history, parts -> 'items') LOOP
            PERFORM FROM items WHERE guild_id = moved.guild_id AND id = moved.item_id FOR KEY SHARE;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
            DELETE FROM holdings WHERE guild_id = moved.guild_id AND hunter_id = moved.hunter_id AND item_id = moved.item_id
            RETURNING quantity INTO held;
            held := coalesce(held, 0) + moved.quantity;
            IF held < 0 THEN RAISE SQLSTATE 'GH001'; END IF;
            INSERT INTO holdings (guild_id, hunter_id, item_id, quantity)
            SELECT moved.guild_id, moved.hunter_id, moved.item_id, held WHERE held > 0;
            INSERT INTO item_history (guild_id, hunter_id, item_id, quantity, quantity_after, kind, item_name, memo_id, quest_id, other_id)
            VALUES (
                moved.guild_id, moved.hunter_id, moved.item_id, moved.quantity, held, moved.kind, moved.item_name,
                memo_ids[moved.memo_id], moved.quest_id, moved.other_id
            );
        END LOOP;
    END IF;

    IF parts ? 'gear' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(parts -> 'gear') AS piece (guild_id bigint, id bigint, from_id bigint, to_id bigint) LOOP
            UPDATE gear SET hunter_id = moved.to_id, worn = false, shown = false
            WHERE guild_id = moved.guild_id AND hunter_id = moved.from_id AND id = moved.id;
            IF NOT FOUND THEN RAISE SQLSTATE 'GH001'; END IF;
        END LOOP;
    END IF;

    -- A credit goes to one of the treasury's 16 rows, so that payouts do not queue. A debit, or a credit for which
    -- that row has no room, locks them all and spreads the new balance evenly.
    IF parts ? 'treasuries' THEN
        FOR moved IN SELECT * FROM jsonb_to_recordset(parts -> 'treasuries') AS wanted (guild_id bigint, change bigint) LOOP
            UPDATE treasury_stripes SET balance = balance + moved.change
            WHERE guild_id = moved.guild_id AND stripe = pg_backend_pid() % 16
                AND moved.change > 0 AND balance + moved.change <= 9007199254740991 / 16;
            CONTINUE WHEN FOUND;
            SELECT sum(balance) + moved.change INTO treasury
            FROM (SELECT balance FROM treasury_stripes WHERE guild_id = moved.guild_id ORDER BY stripe FOR NO KEY UPDATE) stripes;
            IF treasury < 0 THEN RAISE SQLSTATE 'GH001'; END IF;
            UPDATE treasury_stripes SET balance = treasury / 16 + (stripe < treasury % 16)::int WHERE guild_id = moved.guild_id;
        END LOOP;
    END IF;

    IF parts ? 'tallies' THEN
        UPDATE tallies
        SET version = tallies.version + 1, total = later.total, day = later.day, day_total = later.day_total,
            checked = later.checked, counts = later.counts
        FROM jsonb_populate_recordset(NULL::tallies, parts -> 'tallies') later, LATERAL (
            SELECT ctid FROM tallies WHERE guild_id = later.guild_id AND hunter_id = later.hunter_id AND key = later.key OFFSET 0
        ) stored
        WHERE tallies.ctid = stored.ctid AND tallies.version = later.version;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'tallies') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    -- The deletion of a hunter or a counter waits for these locks, or this finds the row gone.
    IF parts ? 'new_tallies' THEN
        INSERT INTO tallies (guild_id, hunter_id, key, version, total, day, day_total, checked, counts)
        SELECT tally.guild_id, tally.hunter_id, tally.key, 1, tally.total, tally.day, tally.day_total, tally.checked, tally.counts
        FROM jsonb_populate_recordset(NULL::tallies, parts -> 'new_tallies') tally,
            LATERAL (SELECT FROM users WHERE guild_id = tally.guild_id AND id = tally.hunter_id FOR KEY SHARE) hunter,
            LATERAL (SELECT FROM counters WHERE guild_id = tally.guild_id AND key = tally.key FOR KEY SHARE) counter
        ON CONFLICT DO NOTHING;
        GET DIAGNOSTICS written = ROW_COUNT;
        IF written < jsonb_array_length(parts -> 'new_tallies') THEN RAISE SQLSTATE 'GH001'; END IF;
    END IF;

    IF parts ? 'tally_days' THEN
        INSERT INTO tally_days AS kept (guild_id, hunter_id, key, day, total)
        SELECT guild_id, hunter_id, key, day, sum(total) FROM jsonb_populate_recordset(NULL::tally_days, parts -> 'tally_days')
        GROUP BY 1, 2, 3, 4
        ON CONFLICT (hunter_id, guild_id, key, day) DO UPDATE SET total = kept.total + excluded.total;
    END IF;

    IF parts ? 'quotas' THEN
        WITH wanted AS (
            SELECT * FROM jsonb_to_recordset(parts -> 'quotas')
                AS one (guild_id bigint, quota text, subject bigint, most bigint, seconds bigint, server_wide boolean)
        ), counted AS (
            INSERT INTO quota_usage AS kept (guild_id, subject, quota, used, resets_at)
            SELECT CASE WHEN server_wide THEN 0 ELSE guild_id END, subject, quota, 1, statement_timestamp() + seconds * interval '1 second'
            FROM wanted
            ON CONFLICT (subject, guild_id, quota) DO UPDATE
            SET used = CASE WHEN kept.resets_at > statement_timestamp() THEN kept.used + 1 ELSE 1 END,
                resets_at = CASE WHEN kept.resets_at > statement_timestamp() THEN kept.resets_at ELSE excluded.resets_at END
            RETURNING subject, quota, used, resets_at
        )
        SELECT quota, ceil(extract(epoch FROM resets_at - statement_timestamp()))::bigint AS seconds INTO exceeded
        FROM counted JOIN wanted USING (subject, quota) WHERE used > most;
        IF FOUND THEN RAISE SQLSTATE 'GH429' USING MESSAGE = exceeded.quota, DETAIL = exceeded.seconds; END IF;
    END IF;

    IF parts ? 'entries' THEN
        WITH entered AS (
            INSERT INTO ledger (
                guild_id, kind, source, target, amount, memo, quest_id, actor_name, via_name,
                hunter_id, hunter_name, hunter_balance, payee_id, payee_name, payee_balance
            )
            SELECT guild_id, kind, source, target, amount, memo, quest_id, actor_name, via_name,
                (entry.hunter -> 'id')::bigint, entry.hunter ->> 'name',
                (balances -> (entry.hunter ->> 'id'))::bigint - (entry.hunter -> 'still_to_come')::bigint,
                (payee -> 'id')::bigint, payee ->> 'name',
                (balances -> (payee ->> 'id'))::bigint - (payee -> 'still_to_come')::bigint
            FROM jsonb_to_recordset(parts -> 'entries') AS entry (
                guild_id bigint, kind text, source text, target text, amount bigint, memo text, quest_id bigint,
                actor_name text, via_name text, hunter jsonb, payee jsonb
            )
            RETURNING id
        )
        SELECT max(id) INTO last_entry FROM entered;
    END IF;

    IF parts ? 'events' THEN
        INSERT INTO event_outbox (guild_id, actor, name, audience, second_audience, readers, data, notices)
        SELECT guild_id, actor, name, audience, second_audience, readers, event_data[ordinality], notices
        FROM jsonb_populate_recordset(NULL::event_outbox, parts -> 'events') WITH ORDINALITY;
    END IF;

    RETURN last_entry;
END $$
