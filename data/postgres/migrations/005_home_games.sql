-- Where a hand was played, and who showed their cards after it. data/rows.py explains the columns.

ALTER TABLE hands ADD table_id bigint NOT NULL DEFAULT 0;
ALTER TABLE hands ADD host_id bigint NOT NULL DEFAULT 0;
ALTER TABLE hands ADD private boolean NOT NULL DEFAULT false;
ALTER TABLE hands ADD shown boolean NOT NULL DEFAULT false;
