UPDATE quests SET signed_up = signed_up + :change, version = version + 1 WHERE guild_id = :guild AND id = :quest
