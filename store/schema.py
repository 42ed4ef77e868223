"""The tables, as a list of migrations. A released entry is never edited: append a new one.

After any of them, the suspect marks and the wells' sums are worked out anew.
"""

MIGRATIONS = [
    """
    CREATE TABLE wells_format (version INTEGER NOT NULL);
    INSERT INTO wells_format VALUES (0);

    -- Everything after `cadence` sums up `production`, and is refreshed with it.
    CREATE TABLE wells (
        id INTEGER NOT NULL, name VARCHAR NOT NULL, cadence VARCHAR,
        first_date DATE, last_date DATE, periods INTEGER, gas_total DOUBLE, water_total DOUBLE,
        last_flow DATE, last_report DATE, provisional BOOLEAN, gauge VARCHAR
    );
    CREATE TABLE production (
        well_id INTEGER NOT NULL, date DATE NOT NULL,
        gas DOUBLE, water DOUBLE, oil DOUBLE, hours_on DOUBLE,
        tubing_pressure DOUBLE, casing_pressure DOUBLE, bottomhole_pressure DOUBLE,
        provisional BOOLEAN NOT NULL, import_id INTEGER NOT NULL
    );
    CREATE TABLE attributes (
        well_id INTEGER NOT NULL, name VARCHAR NOT NULL, position INTEGER NOT NULL,
        number DOUBLE, text VARCHAR, import_id INTEGER NOT NULL
    );
    CREATE TABLE units (field VARCHAR NOT NULL, unit VARCHAR NOT NULL);

    CREATE TABLE imports (
        id INTEGER NOT NULL, time TIMESTAMP NOT NULL, files VARCHAR NOT NULL,
        added BIGINT, restated BIGINT, unchanged BIGINT, set_aside BIGINT,
        changed VARCHAR[] NOT NULL, rests_on INTEGER[] NOT NULL, undone BOOLEAN NOT NULL
    );
    CREATE TABLE set_aside (
        import_id INTEGER NOT NULL, file VARCHAR, line BIGINT, reason VARCHAR, text VARCHAR
    );
    CREATE TABLE replaced_production AS SELECT *, 0 AS replaced_by FROM production;
    CREATE TABLE replaced_attributes AS SELECT *, 0 AS replaced_by FROM attributes;

    CREATE TABLE models (
        id INTEGER NOT NULL, kind VARCHAR NOT NULL, time TIMESTAMP NOT NULL, label VARCHAR NOT NULL,
        fingerprint VARCHAR NOT NULL, experiment BOOLEAN NOT NULL, pinned BOOLEAN NOT NULL,
        card VARCHAR NOT NULL
    );
    CREATE TABLE model_files (
        model_id INTEGER NOT NULL, name VARCHAR NOT NULL, content BLOB NOT NULL,
        checksum BIGINT NOT NULL
    );
    -- Small JSON values: results, saved ingest options, an engineer's own decline fits.
    CREATE TABLE documents (topic VARCHAR NOT NULL, key VARCHAR NOT NULL, body VARCHAR NOT NULL);
    """,
    """
    CREATE TABLE suspects (
        well_id INTEGER NOT NULL, date DATE NOT NULL, field VARCHAR NOT NULL, reason VARCHAR NOT NULL,
        value DOUBLE, confirmed BOOLEAN NOT NULL
    );
    ALTER TABLE wells ADD gas_suspect DOUBLE;
    ALTER TABLE wells ADD first_flow DATE;
    ALTER TABLE wells ADD first_gas DATE;
    ALTER TABLE wells ADD last_gas DATE;
    ALTER TABLE wells ADD last_idle DATE;
    ALTER TABLE wells ADD last_record DATE;

    -- Zeros that ran on past the day of their ingest, from wherever its real records stopped.
    CREATE TEMP TABLE filled_in AS
    WITH ingested AS (
        SELECT well_id, date, import_id, cadence, time::DATE AS day, coalesce(gas > 0, false) AS real
        FROM (FROM production UNION ALL SELECT * EXCLUDE replaced_by FROM replaced_production)
        JOIN imports ON imports.id = import_id JOIN wells ON wells.id = well_id
    )
    SELECT well_id, import_id, coalesce(last_real, day - 1) AS last_real
    FROM (SELECT DISTINCT well_id, import_id, cadence, day FROM ingested WHERE date > day AND NOT real)
    LEFT JOIN (
        SELECT import_id, cadence, max(date) AS last_real FROM ingested
        WHERE real AND date <= day GROUP BY ALL
    ) USING (import_id, cadence);
    UPDATE production old SET provisional = true FROM filled_in f
    WHERE (old.well_id, old.import_id) = (f.well_id, f.import_id)
        AND date > last_real AND NOT coalesce(gas > 0, false);
    UPDATE replaced_production old SET provisional = true FROM filled_in f
    WHERE (old.well_id, old.import_id) = (f.well_id, f.import_id)
        AND date > last_real AND NOT coalesce(gas > 0, false);
    DROP TABLE filled_in;
    """,
    """
    -- The log holds edits too, and `files` then says what was done.
    ALTER TABLE imports ADD kind VARCHAR DEFAULT 'ingest';

    -- What else is known of who a well is: its former ids, its lease, its API number and the like.
    CREATE TABLE labels (
        well_id INTEGER NOT NULL, kind VARCHAR NOT NULL, text VARCHAR NOT NULL, import_id INTEGER NOT NULL
    );
    -- The readings that a day was added up from. `averaged` lists the volumes that are rates.
    CREATE TABLE day_parts (
        well_id INTEGER NOT NULL, date DATE NOT NULL, second INTEGER NOT NULL,
        gas DOUBLE, water DOUBLE, oil DOUBLE, hours_on DOUBLE,
        tubing_pressure DOUBLE, casing_pressure DOUBLE, bottomhole_pressure DOUBLE,
        averaged VARCHAR NOT NULL, import_id INTEGER NOT NULL
    );
    -- Values that an edit replaced. An export that repeats one does not bring it back.
    CREATE TABLE overruled AS SELECT * EXCLUDE provisional FROM production LIMIT 0;
    CREATE TABLE overruled_attributes AS SELECT well_id, name, text, import_id FROM attributes LIMIT 0;
    -- `receipt` is JSON. A file without a digest is read again.
    CREATE TABLE files (import_id INTEGER NOT NULL, name VARCHAR NOT NULL, digest VARCHAR, receipt VARCHAR);
    INSERT INTO files
    SELECT id, regexp_replace(name, '( \\[.*\\])?( and [\\d,]+ more)?$', ''), NULL, NULL
    FROM (SELECT id, unnest(string_split(files, ', ')) AS name FROM imports WHERE NOT undone);

    CREATE TABLE replaced_wells AS SELECT id, name, cadence, 0 AS replaced_by FROM wells LIMIT 0;
    CREATE TABLE replaced_labels AS SELECT *, 0 AS replaced_by FROM labels;
    CREATE TABLE replaced_suspects AS SELECT *, 0 AS replaced_by FROM suspects LIMIT 0;
    DELETE FROM documents WHERE topic = 'unfinished sheets';
    """,
    """
    ALTER TABLE wells ADD oil_total DOUBLE;
    ALTER TABLE wells ADD last_oil DATE;
    ALTER TABLE wells ADD water_suspect DOUBLE;
    ALTER TABLE wells ADD oil_suspect DOUBLE;
    """,
    """
    -- Both know a well by its name, so they outlast an ingest that is undone and made again.
    CREATE TABLE events (
        well VARCHAR NOT NULL, kind VARCHAR NOT NULL, date DATE NOT NULL, until DATE, note VARCHAR NOT NULL,
        entered DATE
    );
    CREATE TABLE snapshots (
        number INTEGER NOT NULL, name VARCHAR NOT NULL, card VARCHAR NOT NULL, arrays BLOB NOT NULL
    );
    """,
]

# Day and month counters are placed here, before any real well, so they cannot pass for dates.
COUNTER_START = "1800-01-01"
FIRST_REAL_YEAR = 1859
MOST_YEARS_AHEAD = 30  # of today; a later date is taken for a mistake
