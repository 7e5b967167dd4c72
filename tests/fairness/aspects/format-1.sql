-- A study as format 1 stores it. The workers a to e are invented; a's key is key-a, and so on.
PRAGMA application_id = 1265910131;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    tags TEXT NOT NULL,
    wanted INTEGER NOT NULL, -- 0 for a spare photo, which serves as a honeypot or fills up a task
    honeypot TEXT
);
INSERT INTO "photos" VALUES(1,'p4','["dog 4", "dog 4s", "sea 4", "holidays"]',0,'[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]');
INSERT INTO "photos" VALUES(2,'p2','["dog 2", "dog 2s", "sea 2", "holidays"]',0,'[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]');
INSERT INTO "photos" VALUES(3,'p3','["dog 3", "dog 3s", "sea 3", "holidays"]',0,'[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]');
INSERT INTO "photos" VALUES(4,'p0','["dog 0", "dog 0s", "sea 0", "holidays"]',1,NULL);
INSERT INTO "photos" VALUES(5,'p1','["dog 1", "dog 1s", "sea 1", "holidays"]',1,NULL);
CREATE TABLE study (simulated INTEGER NOT NULL);
INSERT INTO "study" VALUES(0);
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    worker INTEGER NOT NULL REFERENCES workers,
    state TEXT NOT NULL, -- open, accepted, unchecked, expired, failed or discarded
    started REAL NOT NULL,
    ended REAL,
    code TEXT UNIQUE
);
INSERT INTO "tasks" VALUES('6W1nVedVpCgsC2wmXqPfvA',4,'failed',0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',1,'accepted',0.0,600.0,'SBTHHGPDDJ');
INSERT INTO "tasks" VALUES('mUxKjNW5K6ilCKTXTpPpQA',2,'accepted',600.0,1800.0,'X8S7ZBF675');
INSERT INTO "tasks" VALUES('PCaGezbJWlzUh81Hb-LtlA',3,'open',1800.0,NULL,NULL);
CREATE TABLE turns (
    task TEXT NOT NULL REFERENCES tasks,
    position INTEGER NOT NULL,
    worker INTEGER NOT NULL REFERENCES workers,
    photo INTEGER NOT NULL REFERENCES photos,
    tags TEXT NOT NULL, -- as shown
    honeypot TEXT,
    counts INTEGER NOT NULL, -- 1 while it holds one of the photo's three places
    done INTEGER NOT NULL DEFAULT 0,
    groups TEXT, -- null if skipped
    passed INTEGER, -- null unless it answers a honeypot
    PRIMARY KEY (task, position),
    UNIQUE (worker, photo)
);
INSERT INTO "turns" VALUES('6W1nVedVpCgsC2wmXqPfvA',1,4,3,'["holidays", "dog 3s", "sea 3", "dog 3"]','[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',0,1,'[["holidays", "dog 3s", "sea 3", "dog 3"]]',0);
INSERT INTO "turns" VALUES('6W1nVedVpCgsC2wmXqPfvA',2,4,4,'["dog 0s", "sea 0", "holidays", "dog 0"]',NULL,0,1,'[["dog 0s", "sea 0", "holidays", "dog 0"]]',NULL);
INSERT INTO "turns" VALUES('6W1nVedVpCgsC2wmXqPfvA',3,4,2,'["dog 2s", "dog 2", "holidays", "sea 2"]','[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',0,1,'[["dog 2s", "dog 2", "holidays", "sea 2"]]',0);
INSERT INTO "turns" VALUES('6W1nVedVpCgsC2wmXqPfvA',4,4,1,'["dog 4", "holidays", "dog 4s", "sea 4"]','[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',0,1,'[["dog 4", "holidays", "dog 4s", "sea 4"]]',0);
INSERT INTO "turns" VALUES('6W1nVedVpCgsC2wmXqPfvA',5,4,5,'["sea 1", "dog 1", "holidays", "dog 1s"]',NULL,0,1,'[["sea 1", "dog 1", "holidays", "dog 1s"]]',NULL);
INSERT INTO "turns" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',1,1,4,'["dog 0s", "dog 0", "sea 0", "holidays"]',NULL,1,1,'[["dog 0", "dog 0s"], ["holidays"], ["sea 0"]]',NULL);
INSERT INTO "turns" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',2,1,3,'["holidays", "sea 3", "dog 3s", "dog 3"]','[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',0,1,'[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',1);
INSERT INTO "turns" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',3,1,1,'["dog 4", "dog 4s", "holidays", "sea 4"]','[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',0,1,'[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',1);
INSERT INTO "turns" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',4,1,2,'["holidays", "dog 2s", "dog 2", "sea 2"]','[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',0,1,'[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',1);
INSERT INTO "turns" VALUES('ZwmKy5wKPgcDCQ4vjWmeug',5,1,5,'["holidays", "sea 1", "dog 1", "dog 1s"]',NULL,1,1,'[["dog 1", "dog 1s"], ["holidays"], ["sea 1"]]',NULL);
INSERT INTO "turns" VALUES('mUxKjNW5K6ilCKTXTpPpQA',1,2,5,'["sea 1", "dog 1", "dog 1s", "holidays"]',NULL,1,1,'[["dog 1", "dog 1s"], ["holidays"], ["sea 1"]]',NULL);
INSERT INTO "turns" VALUES('mUxKjNW5K6ilCKTXTpPpQA',2,2,2,'["dog 2s", "sea 2", "holidays", "dog 2"]','[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',0,1,'[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',1);
INSERT INTO "turns" VALUES('mUxKjNW5K6ilCKTXTpPpQA',3,2,3,'["sea 3", "dog 3s", "dog 3", "holidays"]','[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',0,1,'[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',1);
INSERT INTO "turns" VALUES('mUxKjNW5K6ilCKTXTpPpQA',4,2,4,'["dog 0s", "sea 0", "dog 0", "holidays"]',NULL,1,1,'[["dog 0s", "sea 0", "dog 0", "holidays"]]',NULL);
INSERT INTO "turns" VALUES('mUxKjNW5K6ilCKTXTpPpQA',5,2,1,'["dog 4s", "sea 4", "dog 4", "holidays"]','[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',0,1,'[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',1);
INSERT INTO "turns" VALUES('PCaGezbJWlzUh81Hb-LtlA',1,3,1,'["dog 4s", "holidays", "sea 4", "dog 4"]','[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',0,1,'[["dog 4", "dog 4s"], ["holidays"], ["sea 4"]]',1);
INSERT INTO "turns" VALUES('PCaGezbJWlzUh81Hb-LtlA',2,3,3,'["dog 3", "sea 3", "dog 3s", "holidays"]','[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',0,1,'[["dog 3", "dog 3s"], ["holidays"], ["sea 3"]]',1);
INSERT INTO "turns" VALUES('PCaGezbJWlzUh81Hb-LtlA',3,3,4,'["holidays", "dog 0s", "dog 0", "sea 0"]',NULL,1,0,NULL,NULL);
INSERT INTO "turns" VALUES('PCaGezbJWlzUh81Hb-LtlA',4,3,2,'["dog 2s", "sea 2", "holidays", "dog 2"]','[["dog 2", "dog 2s"], ["holidays"], ["sea 2"]]',0,0,NULL,NULL);
INSERT INTO "turns" VALUES('PCaGezbJWlzUh81Hb-LtlA',5,3,5,'["dog 1s", "sea 1", "holidays", "dog 1"]',NULL,1,0,NULL,NULL);
CREATE TABLE workers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    key_digest TEXT NOT NULL UNIQUE,
    questionnaire TEXT NOT NULL,
    blocked TEXT -- honeypot or english
);
INSERT INTO "workers" VALUES(1,'a','f10f781241e2246678b6b45c857069208152a53863e47fac33f607ab405006f4','{"english": "first language", "age": 30, "sex": "female", "occupation": "Archivist", "education": "college"}',NULL);
INSERT INTO "workers" VALUES(2,'b','a30534a53b23547377ddccbd1ac85a8a84c13db43493c16e55a6abc7b0eba634','{"english": "fluent", "age": 40, "sex": "male", "occupation": null, "education": "secondary school"}',NULL);
INSERT INTO "workers" VALUES(3,'c','49043acf9056472a214242c2d15f3087c2d024b0d39ee858c60712b2354f3926','{"english": "fluent", "age": null, "sex": null, "occupation": null, "education": null}',NULL);
INSERT INTO "workers" VALUES(4,'d','762e6ad0dcc69a239e15262882e6a8e08671002b9f355cba6da005e3a8f677ca','{"english": "fluent", "age": null, "sex": null, "occupation": null, "education": null}','honeypot');
INSERT INTO "workers" VALUES(5,'e','8e063b6da5d6b920624140ed6ef2ab79edea1d7e6eb8b790a10fbe8b79fd034c','{"english": "basic", "age": null, "sex": null, "occupation": null, "education": null}','english');
CREATE INDEX tasks_by_worker ON tasks (worker, state);
CREATE INDEX tasks_by_state ON tasks (state, started);
CREATE INDEX turns_by_photo ON turns (photo, counts);
CREATE VIEW valid AS
    SELECT photo, turns.worker, groups FROM turns JOIN tasks ON tasks.id = task
    WHERE counts AND state = 'accepted';
COMMIT;
