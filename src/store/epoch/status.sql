SELECT current_epoch(), (SELECT has_synchronous_standby FROM epoch),
    current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') NOT IN ('off', 'local')
