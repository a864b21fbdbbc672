DROP FUNCTION delete_notifications CASCADE;
DROP TABLE notification_cursors, notifications;
ALTER TABLE event_outbox DROP notices;
