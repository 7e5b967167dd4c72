BEGIN TRANSACTION;
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps,
    photo INTEGER NOT NULL REFERENCES photos,
    tag TEXT NOT NULL,
    has INTEGER NOT NULL
);
INSERT INTO "decisions" VALUES(1,1,1,'Animals|Dog',1);
INSERT INTO "decisions" VALUES(2,2,1,'Wrong',0);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    present INTEGER NOT NULL,
    files TEXT NOT NULL,
    metadata TEXT NOT NULL,
    readings TEXT NOT NULL,
    digest BLOB,
    damage TEXT
);
INSERT INTO "photos" VALUES(1,'a.jpg',1,'{".jpg":[6,1798918194609851129,1798918194609851129],".jpg.xmp":[1314,1798918194903345139,1798918194918130282]}','{"tags":["Animals|Dog","Old"],"machine_tags":["Beach"],"unreviewed":["Beach"]}','{".jpg":{},".jpg.xmp":{"tags":["Animals|Dog","Old"],"machine_tags":["Beach"],"unreviewed":["Beach"]}}',NULL,NULL);
INSERT INTO "photos" VALUES(2,'b.jpg',1,'{".jpg":[6,1798918194609920699,1798918194609920699],".jpg.xmp":[1011,1798918194903445738,1798918194918130282]}','{"machine_tags":["Beach"],"unreviewed":["Beach"]}','{".jpg":{},".jpg.xmp":{"machine_tags":["Beach"],"unreviewed":["Beach"]}}',NULL,NULL);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    write INTEGER NOT NULL REFERENCES writes,
    photo INTEGER NOT NULL REFERENCES photos,
    ending TEXT NOT NULL,
    before BLOB,
    after BLOB,
    difference BLOB,
    tags TEXT NOT NULL,
    path TEXT,
    draft TEXT,
    undoes INTEGER NOT NULL
);
INSERT INTO "revisions" VALUES(1,1,1,'.jpg.xmp',X'6B7C894208BBD0D8A9683703EB54A16F',X'A15E207551FBDA530F3411AC952E90A8',X'789C63604005624C109A07CA5784F28DA17C9BA29434AB9C4CBBF0A2FC3C3106ECC0461FA428C8C5CDCE46BFC2AA22B72037B524D10E005E3F0C4E','{"brought": ["Animals|Dog"], "removed": ["Wrong"]}',NULL,NULL,0);
INSERT INTO "revisions" VALUES(2,2,1,'.jpg.xmp',X'A15E207551FBDA530F3411AC952E90A8',X'C07E30BD7C2C276534B2C8E30FB76A58',X'789C63604005DA4CA87C2728FF3A9A3A636608FD104D5C8F05421B41F9620CD8818D7E514A9A55908B9B9D8D7E8555456E416E6A49A21D004A560A2C','{"brought": ["Beach"], "marked": ["Beach"]}',NULL,NULL,0);
INSERT INTO "revisions" VALUES(3,2,2,'.jpg.xmp',NULL,X'471672127D761B8E2E38E2A08BE29DB9',NULL,'{"brought": ["Beach"], "marked": ["Beach"]}',NULL,NULL,0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('application','"darktable"');
CREATE TABLE steps (id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL);
INSERT INTO "steps" VALUES(1,'2027-01-02T19:29:54+00:00');
INSERT INTO "steps" VALUES(2,'2027-01-02T19:29:54+00:00');
CREATE TABLE writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    finished INTEGER NOT NULL
);
INSERT INTO "writes" VALUES(1,'2027-01-02T19:29:54.775577+00:00',1);
INSERT INTO "writes" VALUES(2,'2027-01-02T19:29:54.878991+00:00',1);
CREATE TABLE written (
    photo INTEGER NOT NULL REFERENCES photos,
    ending TEXT NOT NULL,
    tags TEXT NOT NULL,
    brought TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (photo, ending)
) WITHOUT ROWID;
INSERT INTO "written" VALUES(1,'.jpg.xmp','["Animals|Dog", "Old", "Beach"]','["Animals|Dog", "Beach"]','written');
INSERT INTO "written" VALUES(2,'.jpg.xmp','["Beach"]','["Beach"]','written');
CREATE INDEX decisions_by_photo ON decisions (photo);
CREATE INDEX revisions_by_photo ON revisions (photo);
CREATE INDEX revisions_under_way ON revisions (draft) WHERE draft IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('steps',2);
INSERT INTO "sqlite_sequence" VALUES('writes',2);
COMMIT;
PRAGMA user_version = 2;
