-- A REVOKE for each grant on one of our objects to PUBLIC, or to a role that default privileges name.
WITH relations AS (
    SELECT oid FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relname = ANY (:names)
), objects AS (
    SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || oid::regclass AS object,
        relnamespace AS namespace, relowner AS owner, relacl AS grants
    FROM pg_class
    WHERE oid IN (TABLE relations) OR relkind = 'S' AND oid IN (
        SELECT objid FROM pg_depend
        WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjid IN (TABLE relations)
    )
    UNION ALL
    SELECT 'FUNCTION ' || oid::regprocedure, pronamespace, proowner, coalesce(proacl, acldefault('f', proowner))
    FROM pg_proc
    WHERE pronamespace = to_regnamespace(quote_ident(current_schema()))
        AND (proname = ANY (:names) OR proname ~ '^apply_[0-9a-f]{16}$')
)
SELECT DISTINCT format(
    'REVOKE ALL ON %s FROM %s CASCADE', object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
)
FROM objects, aclexplode(grants) granted
WHERE pg_has_role(owner, 'USAGE') AND grantee <> owner AND (grantee = 0 OR granted.grantee IN (
    SELECT by_default.grantee FROM pg_default_acl, aclexplode(defaclacl) by_default WHERE defaclnamespace IN (0, namespace)
))
