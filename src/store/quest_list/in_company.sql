SELECT :quest_columns
FROM company_members member, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = member.quest_id OFFSET 0) quests
WHERE member.guild_id = :guild AND member.hunter_id = :hunter AND member.quest_id > :after AND member.quest_id < :before
