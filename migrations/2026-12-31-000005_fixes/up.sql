-- Whether other members see the piece, and so can ask for it in a trade.
ALTER TABLE gear ADD COLUMN shown boolean NOT NULL DEFAULT false;
