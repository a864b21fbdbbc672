WITH ended AS (
    DELETE FROM sign_ins WHERE id = ANY (:ids)
), deleted AS (
    DELETE FROM api_keys WHERE id = ANY (:ids) RETURNING id
)
UPDATE webhooks SET paused = true, forsaken = true, last_error = :reason WHERE api_key_id IN (TABLE deleted)
