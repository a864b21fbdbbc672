// The tables as Diesel sees them, in the form of `diesel print-schema`.

diesel::table! {
    api_keys (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        created_at -> Timestamptz,
        name -> Text,
        key_hash -> Bytea,
        permissions -> Int8,
    }
}

diesel::table! {
    discord_bots (guild_id) {
        guild_id -> Int8,
        application_id -> Int8,
        account_id -> Int8,
        name -> Text,
        public_key -> Text,
        token -> Nullable<Text>,
        server_id -> Nullable<Int8>,
        channel_id -> Nullable<Int8>,
        open_to_join -> Bool,
        rank_roles -> Text,
        read_through -> Int8,
        has_work -> Bool,
        commands_stale -> Bool,
        commands_hash -> Nullable<Text>,
        roles_stale -> Bool,
        leased_until -> Nullable<Timestamptz>,
        retry_at -> Nullable<Timestamptz>,
        failures -> Int8,
        problem -> Nullable<Text>,
        commands_problem -> Nullable<Text>,
        channel_problem -> Nullable<Text>,
        roles_problem -> Nullable<Text>,
    }
}

diesel::table! {
    certificates (domain, directory) {
        domain -> Text,
        directory -> Text,
        account -> Nullable<Text>,
        chain -> Nullable<Text>,
        private_key -> Nullable<Text>,
        challenge_token -> Nullable<Text>,
        challenge_answer -> Nullable<Text>,
        order_at -> Timestamptz,
        attempts -> Int8,
        last_error -> Nullable<Text>,
    }
}

diesel::table! {
    calendar_links (user_id, guild_id) {
        guild_id -> Int8,
        user_id -> Int8,
        code_hash -> Bytea,
    }
}

diesel::table! {
    awards (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        created_at -> Timestamptz,
        as_of -> Timestamptz,
        undone_at -> Nullable<Timestamptz>,
        hunter_id -> Int8,
        quest_id -> Nullable<Int8>,
        coppers -> Int8,
        renown -> Int8,
        earned -> Bool,
        loot -> Text,
        reason -> Text,
        streak -> Nullable<Int8>,
    }
}

diesel::table! {
    company_members (hunter_id, guild_id, quest_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        quest_id -> Int8,
    }
}

diesel::table! {
    event_outbox (id, guild_id) {
        id -> Int8,
        guild_id -> Int8,
        created_at -> Timestamptz,
        audience -> Int8,
        name -> Text,
        actor -> Nullable<Text>,
        data -> Text,
        second_audience -> Nullable<Int8>,
        readers -> Nullable<Array<Int8>>,
        notices -> Nullable<Jsonb>,
    }
}

diesel::table! {
    event_readers (hunter_id, guild_id, position) {
        guild_id -> Int8,
        hunter_id -> Int8,
        position -> Int8,
    }
}

diesel::table! {
    events (position, guild_id) {
        position -> Int8,
        guild_id -> Int8,
        created_at -> Timestamptz,
        audience -> Int8,
        name -> Text,
        actor -> Nullable<Text>,
        data -> Text,
        second_audience -> Nullable<Int8>,
        readers -> Nullable<Array<Int8>>,
    }
}

diesel::table! {
    gear (guild_id, hunter_id, id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        id -> Int8,
        defense -> Int8,
        stamina_decrease -> Nullable<Int8>,
        worn -> Bool,
        slot -> Text,
        name -> Text,
        shown -> Bool,
    }
}

diesel::table! {
    guilds (id) {
        id -> Int8,
        slug -> Text,
        name -> Text,
        edition -> Int8,
        edition_transaction -> Nullable<Int8>,
        rank_keys -> Array<Text>,
        public_board -> Bool,
    }
}

diesel::table! {
    heroes (hunter_id, guild_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        version -> Int8,
        health -> Int8,
        max_health -> Int8,
        level -> Int8,
        experience -> Int8,
        small_potions -> Int8,
        medium_potions -> Int8,
        large_potions -> Int8,
        bonus_exp_tenths -> Nullable<Int8>,
        heal_rate -> Nullable<Int8>,
        class -> Text,
    }
}

diesel::table! {
    idempotency_records (guild_id, user_id, key) {
        guild_id -> Int8,
        user_id -> Int8,
        created_at -> Timestamptz,
        status -> Int4,
        key -> Text,
        fingerprint -> Bytea,
        location -> Nullable<Text>,
        body -> Bytea,
        relied_on -> Int8,
    }
}

diesel::table! {
    invitations (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        expires_at -> Timestamptz,
        hunter_id -> Nullable<Int8>,
        power -> Nullable<Int8>,
        uses_left -> Nullable<Int8>,
        api_key_id -> Nullable<Int8>,
        issuer_ids -> Array<Int8>,
        code_hash -> Bytea,
    }
}

diesel::table! {
    item_history (hunter_id, guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        created_at -> Timestamptz,
        hunter_id -> Int8,
        item_id -> Int8,
        quantity -> Int8,
        quantity_after -> Int8,
        quest_id -> Nullable<Int8>,
        kind -> Text,
        item_name -> Text,
        memo -> Nullable<Text>,
        memo_id -> Nullable<Int8>,
        other_id -> Nullable<Int8>,
    }
}

diesel::table! {
    items (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        tradable -> Bool,
        name -> Text,
        name_key -> Text,
        search_key -> Text,
        description -> Nullable<Text>,
        external_id -> Nullable<Text>,
        metadata -> Nullable<Text>,
        currency -> Bool,
    }
}

diesel::table! {
    last_completions (hunter_id, guild_id, quest_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        quest_id -> Int8,
        taken_at -> Timestamptz,
    }
}

diesel::table! {
    ledger (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        created_at -> Timestamptz,
        amount -> Int8,
        quest_id -> Nullable<Int8>,
        hunter_id -> Nullable<Int8>,
        hunter_balance -> Nullable<Int8>,
        kind -> Text,
        source -> Text,
        target -> Text,
        hunter_name -> Nullable<Text>,
        memo -> Nullable<Text>,
        actor_name -> Nullable<Text>,
        payee_id -> Nullable<Int8>,
        payee_name -> Nullable<Text>,
        payee_balance -> Nullable<Int8>,
        via_name -> Nullable<Text>,
    }
}

diesel::table! {
    login_failures (id) {
        id -> Int8,
        pair -> Bytea,
        client -> Nullable<Bytea>,
        failed_at -> Timestamptz,
    }
}

diesel::table! {
    memos (id, guild_id) {
        guild_id -> Int8,
        id -> Int8,
        memo -> Text,
    }
}

diesel::table! {
    notification_cursors (reader, guild_id, recipient) {
        guild_id -> Int8,
        reader -> Int8,
        recipient -> Int8,
        read_through -> Int8,
    }
}

diesel::table! {
    notifications (recipient, guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        recipient -> Int8,
        created_at -> Timestamptz,
        quest_id -> Nullable<Int8>,
        doer_id -> Nullable<Int8>,
        author_id -> Nullable<Int8>,
        subject -> Nullable<Int8>,
        lasts -> Nullable<Text>,
        event_type -> Text,
        parts -> Text,
        memo -> Nullable<Text>,
        excluded -> Nullable<Array<Int8>>,
    }
}

diesel::table! {
    offers (id, guild_id) {
        guild_id -> Int8,
        id -> Int8,
        created_at -> Timestamptz,
        expires_at -> Timestamptz,
        from_id -> Int8,
        to_id -> Int8,
        kind -> Text,
        party_name -> Nullable<Text>,
        memo -> Nullable<Text>,
        terms -> Nullable<Text>,
    }
}

diesel::table! {
    parties (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        version -> Int8,
        name -> Text,
        name_key -> Text,
        external_id -> Nullable<Text>,
        metadata -> Nullable<Text>,
    }
}

diesel::table! {
    pruned_events (guild_id) {
        guild_id -> Int8,
        position -> Int8,
    }
}

diesel::table! {
    purses (hunter_id, guild_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        balance -> Int8,
        earned -> Int8,
        quests_completed -> Int8,
    }
}

diesel::table! {
    quest_hunters (hunter_id, guild_id, quest_id) {
        guild_id -> Int8,
        hunter_id -> Int8,
        quest_id -> Int8,
        share -> Int8,
        completed_at -> Timestamptz,
    }
}

diesel::table! {
    quests (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        version -> Int8,
        created_at -> Timestamptz,
        reward -> Int8,
        target_number -> Nullable<Int8>,
        time_limit_seconds -> Nullable<Int8>,
        hunter_id -> Nullable<Int8>,
        party_id -> Nullable<Int8>,
        taker_id -> Nullable<Int8>,
        taken_at -> Nullable<Timestamptz>,
        due_at -> Nullable<Timestamptz>,
        completed_at -> Nullable<Timestamptz>,
        needs_review -> Bool,
        state -> Text,
        rank -> Text,
        quest_type -> Text,
        title -> Text,
        title_key -> Text,
        target_name -> Text,
        rarity -> Nullable<Text>,
        target_detail -> Nullable<Text>,
        external_id -> Text,
        taker_kind -> Nullable<Text>,
        taker_name -> Nullable<Text>,
        description -> Nullable<Text>,
        metadata -> Nullable<Text>,
        result -> Nullable<Text>,
        note -> Nullable<Text>,
        search_key -> Text,
        tier -> Int8,
        renown -> Nullable<Int8>,
        options -> Nullable<Text>,
        category -> Int8,
        repeat -> Nullable<Text>,
        requires -> Nullable<Array<Int8>>,
        session_at -> Nullable<Int8>,
        signed_up -> Int8,
        required -> Bool,
        run_of -> Nullable<Int8>,
        run_of_external_id -> Nullable<Text>,
        hunter_ids -> Nullable<Array<Int8>>,
        hunter_names -> Nullable<Array<Text>>,
        tasks_done -> Nullable<Array<Int8>>,
        submitted_at -> Nullable<Timestamptz>,
        seats_given -> Nullable<Int8>,
        seating_at -> Nullable<Timestamptz>,
        opens_at -> Nullable<Timestamptz>,
        closes_at -> Nullable<Timestamptz>,
        announce_at -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    refresh_tokens (token_hash) {
        token_hash -> Bytea,
        guild_id -> Int8,
        sign_in_id -> Int8,
        expires_at -> Timestamptz,
        used_at -> Nullable<Timestamptz>,
        idempotency_key_hash -> Nullable<Bytea>,
    }
}

diesel::table! {
    revocations (credential_id) {
        credential_id -> Int8,
        revoked_at -> Timestamptz,
        transaction_id -> Int8,
    }
}

diesel::table! {
    rulebooks (guild_id, edition) {
        guild_id -> Int8,
        edition -> Int8,
        created_at -> Timestamptz,
        document -> Text,
    }
}

diesel::table! {
    settings (only_row) {
        only_row -> Bool,
        signing_key -> Bytea,
        uses_demo_password -> Bool,
    }
}

diesel::table! {
    setup_codes (code_hash) {
        code_hash -> Bytea,
        expires_at -> Timestamptz,
    }
}

diesel::table! {
    shop_items (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        price -> Int8,
        stock -> Nullable<Int8>,
        potion_size -> Nullable<Text>,
        slot -> Nullable<Text>,
        name -> Nullable<Text>,
        defense -> Nullable<Int8>,
        item_id -> Nullable<Int8>,
        amount -> Nullable<Int8>,
        loot -> Nullable<Text>,
        rolls -> Nullable<Text>,
        price_items -> Nullable<Text>,
        item_ids -> Array<Int8>,
        limit_count -> Nullable<Int8>,
        limit_per -> Nullable<Text>,
        external_id -> Nullable<Text>,
        opens_at -> Nullable<Timestamptz>,
        closes_at -> Nullable<Timestamptz>,
        announce_at -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    sign_ins (id, guild_id) {
        guild_id -> Int8,
        id -> Int8,
        user_id -> Int8,
        api_key_id -> Nullable<Int8>,
        expires_at -> Timestamptz,
        minted -> Bool,
        issuer_ids -> Array<Int8>,
    }
}

diesel::table! {
    sign_ups (quest_id, guild_id, id) {
        guild_id -> Int8,
        quest_id -> Int8,
        id -> Int8,
        hunter_id -> Int8,
    }
}

diesel::table! {
    treasury_stripes (guild_id, stripe) {
        guild_id -> Int8,
        stripe -> Int8,
        balance -> Int8,
    }
}

diesel::table! {
    users (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        version -> Int8,
        party_id -> Nullable<Int8>,
        power -> Nullable<Int8>,
        age -> Nullable<Int8>,
        role -> Text,
        rank -> Nullable<Text>,
        username -> Text,
        username_key -> Text,
        name -> Text,
        name_key -> Text,
        gender -> Nullable<Text>,
        external_id -> Nullable<Text>,
        metadata -> Nullable<Text>,
        password_hash -> Nullable<Text>,
        search_key -> Text,
        renown -> Int8,
        permissions -> Int8,
        player_id -> Nullable<Int8>,
        retired -> Bool,
        suspended -> Bool,
        password_from_officer -> Bool,
        profile -> Nullable<Text>,
        pending -> Bool,
        note -> Nullable<Text>,
        discord_from_officer -> Bool,
        other_external_ids -> Array<Text>,
    }
}

diesel::table! {
    webhooks (guild_id, id) {
        guild_id -> Int8,
        id -> Int8,
        sent_through -> Int8,
        leased_until -> Nullable<Timestamptz>,
        failures -> Int8,
        failing_since -> Nullable<Timestamptz>,
        next_attempt_at -> Nullable<Timestamptz>,
        last_success_at -> Nullable<Timestamptz>,
        api_key_id -> Nullable<Int8>,
        issuer_ids -> Array<Int8>,
        owner_revoked -> Bool,
        paused -> Bool,
        format -> Text,
        types -> Array<Text>,
        url -> Text,
        secret -> Text,
        last_error -> Nullable<Text>,
    }
}

diesel::allow_tables_to_appear_in_same_query!(items, shop_items);
diesel::allow_tables_to_appear_in_same_query!(item_history, memos);
diesel::allow_tables_to_appear_in_same_query!(item_history, users);
diesel::allow_tables_to_appear_in_same_query!(
    api_keys,
    guilds,
    invitations,
    parties,
    purses,
    refresh_tokens,
    sign_ins,
    treasury_stripes,
    users
);
diesel::allow_tables_to_appear_in_same_query!(event_readers, events);
