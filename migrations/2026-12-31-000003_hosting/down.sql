DROP TABLE certificates, setup_codes;
