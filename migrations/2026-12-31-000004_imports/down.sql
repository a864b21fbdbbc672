DROP TABLE deleted_usernames;
