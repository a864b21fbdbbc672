SELECT relname::text, array_agg(attname::text ORDER BY attnum),
    array_agg(format_type(atttypid, atttypmod) ORDER BY attnum)
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
JOIN pg_attribute ON attrelid = pg_class.oid
WHERE nspname = current_schema() AND relkind = 'r' AND relname <> '__diesel_schema_migrations'
    AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype = 'e')
GROUP BY relname ORDER BY relname
