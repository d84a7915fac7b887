-- Where a hand was played, and who showed their cards after it. data/rows.py explains the columns.

ALTER TABLE hands ADD table_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hands ADD host_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hands ADD private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hands ADD shown INTEGER NOT NULL DEFAULT 0;
