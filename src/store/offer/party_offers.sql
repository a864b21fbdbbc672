-- The party offers whose two hunters are in one party, with no name, and those that would form a party, with its name.
SELECT offers.id, CASE WHEN sender.party_id IS NULL THEN offers.party_name END
FROM offers,
LATERAL (SELECT party_id FROM users WHERE guild_id = :guild AND id = offers.from_id OFFSET 0) sender,
LATERAL (SELECT party_id FROM users WHERE guild_id = :guild AND id = offers.to_id OFFSET 0) receiver
WHERE offers.guild_id + 0 = :guild AND offers.kind = 'party' AND (sender.party_id IS NULL OR sender.party_id = receiver.party_id)
