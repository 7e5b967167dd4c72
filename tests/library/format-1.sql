BEGIN TRANSACTION;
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
INSERT INTO "photos" VALUES(1,'a.jpg',1,'{".jpg":[6,1799057132242023158,1799057132242023158],".jpg.xmp":[604,1799057132242260293,1799057132242260293],".xmp":[622,1799057133316971358,1799057133316971358]}','{"tags":["Later","S\u00e3o Paulo"]}','{".jpg":{},".jpg.xmp":{"tags":["S\u00e3o Paulo"]},".xmp":{"tags":["Hidden","Later"]}}',NULL,NULL);
INSERT INTO "photos" VALUES(2,'b.jpg',1,'{".jpg":[6,1799057132242086377,1799057132242086377]}','{}','{".jpg":{}}',NULL,NULL);
INSERT INTO "photos" VALUES(3,'c.jpg',0,'{".jpg":[6,1799057132242138014,1799057132242138014],".jpg.xmp":[598,1799057132242313943,1799057132242313943]}','{"tags":["Away"]}','{".jpg":{},".jpg.xmp":{"tags":["Away"]}}',NULL,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('quality','"fast"');
INSERT INTO "settings" VALUES('never','["Private"]');
INSERT INTO "settings" VALUES('extras','{"tags": ["Boat"], "learn_from": null, "column": "tags"}');
COMMIT;
PRAGMA user_version = 1;
