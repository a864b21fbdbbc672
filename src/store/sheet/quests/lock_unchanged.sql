SELECT count(*) = cardinality(:ids)
FROM (SELECT * FROM unnest(:ids, :versions) AS read (id, version) ORDER BY id) was,
    LATERAL (SELECT version FROM quests WHERE guild_id = :guild AND id = was.id FOR NO KEY UPDATE) quest
WHERE quest.version = was.version
