CREATE FUNCTION pg_temp.text_of(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answer text;
BEGIN
    EXECUTE statement INTO answer;
    RETURN answer;
END $$;

-- A guild whose rows are much alike, which makes every filter look as if any index would do.
CREATE FUNCTION pg_temp.fill(guild bigint, hunters bigint, quests bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO guilds (id, slug, name) VALUES (guild, guild, 'Guild');
    INSERT INTO parties (guild_id, id, name, name_key, external_id)
    SELECT guild, guild * 100000 + n, n, n, n FROM generate_series(1, hunters / 4 + 1) n;
    INSERT INTO users (guild_id, id, role, power, rank, party_id, username, username_key, name, name_key, external_id)
    SELECT guild, guild * 100000 + n, 'hunter', 50, 'B', CASE WHEN n % 2 = 1 THEN guild * 100000 + n / 4 + 1 END, n, n, n, n, n
    FROM generate_series(1, hunters) n;
    INSERT INTO purses (guild_id, hunter_id) SELECT guild, id FROM users WHERE guild_id = guild;
    INSERT INTO heroes (guild_id, hunter_id, class, health, max_health, level, experience, small_potions, medium_potions,
        large_potions)
    SELECT guild, id, 'mage', 1, 1, 1, 0, 0, 0, 0 FROM users WHERE guild_id = guild;
    INSERT INTO quests (guild_id, id, reward, needs_review, rank, tier, quest_type, title, title_key, target_name, external_id,
        state, party_id, taker_kind, taker_id, completed_at)
    SELECT guild, guild * 100000 + n, 50, false, 'B', 1, 'escort', n, n, n, n,
        CASE n % 8 WHEN 0 THEN 'taken' WHEN 1 THEN 'completed' ELSE 'available' END,
        CASE n % 8 WHEN 0 THEN guild * 100000 + 1 END, CASE WHEN n % 8 < 2 THEN 'party' END,
        CASE WHEN n % 8 < 2 THEN guild * 100000 + 1 END, CASE n % 8 WHEN 1 THEN now() + n * interval '1 second' END
    FROM generate_series(1, quests) n;
    UPDATE quests SET options = '{}', run_of = guild * 100000 + 2 WHERE guild_id = guild AND id % 16 = 1;
    UPDATE quests SET options = '{}', category = 1, repeat = 'day' WHERE guild_id = guild AND id % 8 = 2;
    UPDATE quests SET options = '{}', category = 2, session_at = id WHERE guild_id = guild AND id % 8 = 3;
    INSERT INTO last_completions SELECT guild, id, guild * 100000 + 2, now() FROM users WHERE guild_id = guild;
    INSERT INTO counters (guild_id, slot, key) SELECT guild, n, n FROM generate_series(1, least(hunters, 200)) n;
    INSERT INTO tallies SELECT guild, id, 1, 2, 1, 1, current_date, n, '[]' FROM users, generate_series(1, 2) n WHERE guild_id = guild;
    INSERT INTO tally_days SELECT guild, hunter_id, 1, day - 1, key FROM tallies WHERE guild_id = guild;
    INSERT INTO company_members SELECT guild, id, guild * 100000 + 3 FROM users WHERE guild_id = guild;
    INSERT INTO sign_ups (guild_id, quest_id, hunter_id) SELECT guild, guild * 100000 + 3, id FROM users WHERE guild_id = guild;
    INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, completed_at)
    SELECT guild, guild * 100000 + 1, id, 50, now() FROM quests WHERE guild_id = guild AND state = 'completed';
    INSERT INTO ledger (guild_id, amount, hunter_id, kind, source, target)
    SELECT guild, 1, guild * 100000 + 1, 'adjustment', 'world', 'hunter' FROM generate_series(1, quests);
    INSERT INTO earned_awards (guild_id, hunter_id, coppers, renown, counted)
    SELECT guild, guild * 100000 + 1, 1, 0, 1 FROM generate_series(1, hunters);
    INSERT INTO summed_periods (guild_id, id, starts_at, ends_at, ordered_by) VALUES (guild, guild, now(), now(), 'earnings');
    INSERT INTO period_totals SELECT guild, guild, id, 1, 1, 1, 1 FROM users WHERE guild_id = guild;
    INSERT INTO awards (guild_id, created_at, as_of, hunter_id, quest_id, coppers, renown, earned, loot, reason)
    SELECT guild, now(), now(), guild * 100000 + 1, guild * 100000 + 1, 1, 0, true, '[]', '' FROM generate_series(1, hunters);
    INSERT INTO items (guild_id, id, tradable, name, name_key, search_key)
    SELECT guild, guild * 100000 + n, true, n, n, n FROM generate_series(1, hunters) n;
    INSERT INTO holdings (guild_id, hunter_id, item_id, quantity) SELECT guild, id, id, 1 FROM users WHERE guild_id = guild;
    INSERT INTO gear (guild_id, hunter_id, defense, slot, name) SELECT guild, id, 1, 'head', 'Cap' FROM users WHERE guild_id = guild;
    INSERT INTO events (guild_id, created_at, audience, name, data)
    SELECT guild, now(), 0, 'quest.created', '{}' FROM generate_series(1, quests);
    INSERT INTO event_readers SELECT guild, guild * 100000 + 1, position FROM events WHERE guild_id = guild;
    INSERT INTO notifications (guild_id, recipient, created_at, quest_id, lasts, event_type, parts)
    SELECT guild, guild * 100000 + 1, now(), id, CASE state WHEN 'taken' THEN 'while_taken' END, 'quest.taken', '[]'
    FROM quests WHERE guild_id = guild;
    INSERT INTO offers (guild_id, expires_at, from_id, to_id, kind)
    SELECT guild, now() + interval '7 days', id, id, 'trade' FROM users WHERE guild_id = guild;
    INSERT INTO proposals (guild_id, id, proposer_id, title) SELECT guild, id, id, id FROM users WHERE guild_id = guild;
    INSERT INTO interests (guild_id, proposal_id, hunter_id) SELECT guild, id, id FROM users WHERE guild_id = guild;
    INSERT INTO notification_cursors SELECT guild, id, id, 1 FROM users WHERE guild_id = guild;
$$
