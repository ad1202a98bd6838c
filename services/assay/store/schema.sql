-- Format 1. Every BLOB is a serialized message of the package assay.v1.

-- One row.
CREATE TABLE run (
    -- JSON: what the latest command asked for.
    settings TEXT NOT NULL,
    -- Goes up each time a command reaches its end.
    round INTEGER NOT NULL
);
INSERT INTO run VALUES ('{}', 1);

CREATE TABLE tasks (
    task_id TEXT PRIMARY KEY,
    language TEXT NOT NULL,
    -- Of what can change a measurement, so not of the id.
    digest TEXT NOT NULL,
    -- The file and line that it came from.
    origin TEXT NOT NULL,
    project_digest TEXT NOT NULL,
    -- Task, without its files.
    task BLOB NOT NULL
);

-- Kept apart, since all the tasks of one repository have the same files.
CREATE TABLE projects (
    digest TEXT PRIMARY KEY,
    -- Task, with only its files.
    files BLOB NOT NULL
);

CREATE TABLE responses (
    position INTEGER PRIMARY KEY,
    task_id TEXT NOT NULL,
    model TEXT NOT NULL,
    run INTEGER,
    digest TEXT NOT NULL,
    -- NULL when there is no code to run.
    answer_digest TEXT,
    -- ResponseForm.
    form BLOB NOT NULL,
    response BLOB NOT NULL
);

-- The code extracted from the responses, once for each distinct pair of task and code.
CREATE TABLE answers (
    digest TEXT PRIMARY KEY,
    task_digest TEXT NOT NULL,
    code TEXT NOT NULL
);
CREATE INDEX answers_by_task ON answers (task_digest);

-- The analyzer that each language now has. Only what was found under its setup counts.
CREATE TABLE analyzers (
    language TEXT PRIMARY KEY,
    -- A digest of the tool versions, confinement, measures and limits.
    setup TEXT NOT NULL,
    -- DescribeResponse.
    description BLOB NOT NULL
);

CREATE TABLE preparations (
    task_digest TEXT NOT NULL,
    setup TEXT NOT NULL,
    -- The round that ran it; 0 if it came from the cache.
    round INTEGER NOT NULL,
    -- PrepareTaskResponse.
    preparation BLOB NOT NULL,
    PRIMARY KEY (task_digest, setup)
);

CREATE TABLE measurements (
    answer_digest TEXT NOT NULL,
    setup TEXT NOT NULL,
    -- As above, or -1 for a harness error, which is never reused.
    round INTEGER NOT NULL,
    -- Result, as the analyzer gave it: without the response's identity or points.
    result BLOB NOT NULL,
    PRIMARY KEY (answer_digest, setup)
);
