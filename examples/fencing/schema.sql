-- The highest token that each election's leaders have written with.
CREATE TABLE fence (election text PRIMARY KEY, token bigint NOT NULL);

CREATE TABLE reports (id bigserial PRIMARY KEY, author text NOT NULL, token bigint NOT NULL);
