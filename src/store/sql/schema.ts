import { DEFAULT_PROJECT_ID } from "../../core/model/memories/vocabulary";

/** Raise this with any change to the tables or to the fold. An older database is then rebuilt from the journals. */
export const SCHEMA_VERSION = 12;

export const SEAL_MARK = "holdfast-seal:";
export const SEAL_LENGTH = 64;

const OF_MEMORY = "memory_id TEXT NOT NULL REFERENCES memory_items (id) ON DELETE CASCADE";
const OF_PROJECT = "project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE";
const OF_FILE = "file_key INTEGER NOT NULL REFERENCES change_files (key) ON DELETE CASCADE";

/** The seal's table is created first, so that its mark comes before any memory text in the file. */
const SEAL = `
CREATE TABLE seal (value TEXT NOT NULL);
INSERT INTO seal VALUES ('${SEAL_MARK}${"0".repeat(SEAL_LENGTH)}');`;

/** What people may query with plain SQL. */
const MODEL = `
CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  description TEXT,
  created_at TEXT NOT NULL,
  overview TEXT,
  tech_stack_json TEXT NOT NULL DEFAULT '[]',
  status TEXT NOT NULL DEFAULT 'in_progress',
  private INTEGER NOT NULL DEFAULT 0
);
INSERT INTO projects (id, name, description, created_at) VALUES ('${DEFAULT_PROJECT_ID}', 'default', 'The whole workspace', '1970-01-01T00:00:00.000Z');

CREATE TABLE memory_items (
  id TEXT PRIMARY KEY,
  ${OF_PROJECT},
  type TEXT NOT NULL CHECK (type IN ('decision', 'constraint', 'gotcha', 'style_rule', 'learning')),
  content TEXT NOT NULL,
  confidence REAL NOT NULL DEFAULT 0.75 CHECK (confidence BETWEEN 0 AND 1),
  status TEXT NOT NULL DEFAULT 'candidate' CHECK (status IN ('candidate', 'active', 'stable', 'deprecated')),
  provenance_json TEXT NOT NULL DEFAULT '{}',
  anchors_json TEXT NOT NULL DEFAULT '[]',
  ttl_policy_json TEXT,
  content_hash TEXT NOT NULL UNIQUE,
  access_count INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  deprecated_at TEXT,
  title TEXT,
  priority TEXT NOT NULL DEFAULT 'normal' CHECK (priority IN ('normal', 'important', 'critical')),
  namespace TEXT NOT NULL DEFAULT 'rules',
  private INTEGER NOT NULL DEFAULT 0,
  last_verified TEXT,
  superseded_by TEXT,
  proposal_json TEXT,
  for_project TEXT,
  successor_record TEXT,
  -- The clock of the change that made it, and its place in that change.
  age_clock INTEGER NOT NULL DEFAULT 0,
  age_position INTEGER NOT NULL DEFAULT 0,
  age_key TEXT AS (printf('%s %015d %07d %s', created_at, age_clock, age_position, id)),
  lists_key INTEGER
);
CREATE INDEX memory_items_by_status ON memory_items (project_id, status);
CREATE INDEX memory_items_by_type ON memory_items (project_id, type);
CREATE INDEX memory_items_by_creation ON memory_items (created_at);
CREATE INDEX memory_items_by_namespace ON memory_items (namespace) WHERE namespace != 'rules';
CREATE INDEX memory_items_for_project ON memory_items (for_project) WHERE for_project IS NOT NULL;
CREATE INDEX memory_items_approved ON memory_items (type, status, proposal_json) WHERE proposal_json IS NULL;
CREATE INDEX memory_items_retired ON memory_items (id) WHERE status = 'deprecated';
CREATE INDEX memory_items_with_limit ON memory_items (ttl_policy_json) WHERE ttl_policy_json IS NOT NULL;
CREATE INDEX memory_items_private ON memory_items (created_at) WHERE private = 1;
CREATE INDEX memory_items_by_successor ON memory_items (successor_record) WHERE successor_record IS NOT NULL;

CREATE TABLE memory_anchors (
  ${OF_MEMORY},
  ordering INTEGER NOT NULL,
  kind TEXT NOT NULL,
  path TEXT NOT NULL,
  start_line INTEGER,
  end_line INTEGER,
  symbol TEXT,
  -- Null if folding its case changes nothing.
  other_case TEXT,
  folded_path TEXT AS (coalesce(other_case, path)),
  -- The first letter of the memory's type, or null if it is retired. It spares a module reading every row.
  current_type TEXT,
  PRIMARY KEY (memory_id, ordering)
) WITHOUT ROWID;
CREATE INDEX memory_anchors_by_path ON memory_anchors (folded_path, current_type);

CREATE TABLE memory_tags (
  ${OF_MEMORY},
  tag TEXT NOT NULL,
  ordering INTEGER NOT NULL,
  PRIMARY KEY (memory_id, tag)
) WITHOUT ROWID;
CREATE INDEX memory_tags_by_tag ON memory_tags (tag);

CREATE TABLE memory_guards (${OF_MEMORY}, kind TEXT NOT NULL, pattern TEXT);
CREATE INDEX memory_guards_by_memory ON memory_guards (memory_id);

CREATE TABLE memory_metadata (
  ${OF_MEMORY},
  key TEXT NOT NULL,
  type TEXT NOT NULL CHECK (type IN ('string', 'number', 'boolean')),
  value NOT NULL,
  value_json TEXT NOT NULL,
  PRIMARY KEY (memory_id, key)
) WITHOUT ROWID;
CREATE INDEX memory_metadata_by_value ON memory_metadata (key, value_json);

CREATE TABLE context_modules (
  id TEXT PRIMARY KEY,
  ${OF_PROJECT},
  name TEXT NOT NULL,
  description TEXT,
  selectors_json TEXT NOT NULL DEFAULT '{}',
  priority INTEGER NOT NULL DEFAULT 5,
  content_hash TEXT,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
CREATE INDEX context_modules_by_project ON context_modules (project_id);

CREATE TABLE module_memory_items (
  module_id TEXT NOT NULL REFERENCES context_modules (id) ON DELETE CASCADE,
  ${OF_MEMORY},
  ordering INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (module_id, memory_id)
);
CREATE INDEX module_memory_items_by_memory ON module_memory_items (memory_id);`;

const A_TASK = "TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE";

const WORK = `
CREATE TABLE milestones (
  id TEXT PRIMARY KEY,
  ${OF_PROJECT},
  name TEXT NOT NULL,
  description TEXT,
  requirements TEXT,
  target_date TEXT,
  status TEXT NOT NULL,
  private INTEGER NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  ${OF_PROJECT},
  milestone_id TEXT REFERENCES milestones (id) ON DELETE CASCADE,
  parent_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT,
  status TEXT NOT NULL,
  priority TEXT NOT NULL,
  workflow TEXT NOT NULL,
  stage TEXT NOT NULL,
  files_json TEXT NOT NULL,
  link TEXT,
  private INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
);
CREATE INDEX tasks_by_parent ON tasks (parent_id);

CREATE TABLE task_dependencies (task_id ${A_TASK}, depends_on_id ${A_TASK}, PRIMARY KEY (task_id, depends_on_id));
CREATE INDEX task_dependencies_by_other ON task_dependencies (depends_on_id);

CREATE TABLE task_activity (
  task_id ${A_TASK},
  ordering INTEGER NOT NULL,
  event TEXT NOT NULL,
  author TEXT NOT NULL,
  agent TEXT,
  created_at TEXT NOT NULL,
  text TEXT,
  stage TEXT,
  memory_id TEXT,
  draft INTEGER NOT NULL,
  PRIMARY KEY (task_id, ordering)
);`;

/** What lets the fold catch up without reading the journals again. */
const BOOKKEEPING = `
CREATE TABLE change_files (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  journal TEXT NOT NULL,
  name TEXT NOT NULL,
  stamp TEXT NOT NULL,
  -- Of its text, so that a file that git has only written again is not folded again.
  digest BLOB,
  operations INTEGER NOT NULL DEFAULT 0,
  clock INTEGER,
  header_json TEXT,
  waiting INTEGER NOT NULL DEFAULT 0,
  problem TEXT,
  message TEXT,
  UNIQUE (journal, name)
);
CREATE INDEX change_files_by_clock ON change_files (journal, clock);
CREATE INDEX change_files_in_trouble ON change_files (key) WHERE waiting OR problem IS NOT NULL;

-- How many forgotten memories had been noted in the personal folder when the database was built.
CREATE TABLE built_after (forgotten INTEGER NOT NULL);

-- As the folders were when the file was saved. The signature is null unless it vouches for the folder's files.
CREATE TABLE journal_folders (journal TEXT NOT NULL, folder TEXT NOT NULL, files INTEGER NOT NULL, signature TEXT);

-- A change's operations, as lines of JSON, compressed a few dozen at a time. Nothing searches them.
CREATE TABLE operation_blocks (${OF_FILE}, block INTEGER NOT NULL, lines BLOB NOT NULL, UNIQUE (file_key, block));

-- Where the operations on each id are.
CREATE TABLE operations (
  target_id TEXT NOT NULL,
  file_key INTEGER NOT NULL,
  position INTEGER NOT NULL,
  -- Null for the usual one.
  other_op TEXT,
  -- A new memory's text is stored once, in its row, and this is empty. It gets the text when that row goes.
  content TEXT,
  op TEXT AS (coalesce(other_op, 'memory.create')),
  PRIMARY KEY (target_id, file_key, position)
) WITHOUT ROWID;
CREATE TRIGGER keep_first_content BEFORE DELETE ON memory_items BEGIN
  UPDATE operations SET content = old.content WHERE target_id = old.id AND content = '';
END;
CREATE INDEX operations_that_update ON operations (target_id) WHERE op = 'memory.update';
CREATE INDEX operations_that_forget ON operations (target_id) WHERE op = 'memory.forget';
CREATE INDEX operations_that_delete_modules ON operations (target_id) WHERE op = 'module.delete';

CREATE TABLE change_needs (${OF_FILE}, id TEXT NOT NULL, PRIMARY KEY (file_key, id)) WITHOUT ROWID;
CREATE INDEX change_needs_by_id ON change_needs (id);

CREATE TABLE source_records (${OF_FILE}, json TEXT NOT NULL);
CREATE INDEX source_records_by_file ON source_records (file_key);
CREATE TABLE source_states (path TEXT PRIMARY KEY, key TEXT NOT NULL, json TEXT NOT NULL);

CREATE TABLE memory_records (
  id TEXT PRIMARY KEY,
  hash BLOB NOT NULL,
  content_hash TEXT AS (lower(hex(hash))),
  deleted INTEGER NOT NULL,
  contested INTEGER NOT NULL,
  source_path TEXT,
  source_tool TEXT,
  private INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX memory_records_by_source ON memory_records (source_path, source_tool, private) WHERE source_path IS NOT NULL;
CREATE INDEX memory_records_by_content ON memory_records (hash);
CREATE INDEX memory_records_deleted ON memory_records (id) WHERE deleted;
CREATE INDEX memory_records_contested ON memory_records (id) WHERE contested;

CREATE TABLE work_records (
  id TEXT PRIMARY KEY,
  deleted INTEGER NOT NULL,
  kind TEXT NOT NULL,
  parent TEXT,
  depends_on_json TEXT NOT NULL,
  json TEXT NOT NULL
);

CREATE TABLE proposals (
  id TEXT PRIMARY KEY,
  state TEXT NOT NULL,
  action TEXT NOT NULL,
  key TEXT NOT NULL,
  content_hash TEXT,
  age_key TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX proposals_by_state ON proposals (state);
CREATE INDEX proposals_by_key ON proposals (key);
CREATE INDEX proposals_by_content ON proposals (content_hash) WHERE content_hash IS NOT NULL;

CREATE TABLE supersessions (old_id TEXT NOT NULL, new_id TEXT NOT NULL, json TEXT NOT NULL, void INTEGER NOT NULL);
CREATE INDEX supersessions_by_old ON supersessions (old_id);
CREATE INDEX supersessions_by_new ON supersessions (new_id);

CREATE TABLE record_links (
  record_id TEXT NOT NULL REFERENCES memory_records (id) ON DELETE CASCADE,
  other_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  wordings TEXT NOT NULL
);
CREATE INDEX record_links_by_record ON record_links (record_id);
CREATE INDEX record_links_by_other ON record_links (other_id);

-- A document's number is its rowid in memory_items. A row that is written again gets a new number, and none is used
-- twice, so what is known of a number stays true.
CREATE TABLE search_counter (highest INTEGER NOT NULL);
INSERT INTO search_counter VALUES (0);
-- The facts of all documents as they were at the last save, which a start reads in one piece.
CREATE TABLE search_snapshot (facts BLOB NOT NULL);
-- The documents that have each term, in the form of search/document-list.ts.
CREATE TABLE search_postings (term TEXT PRIMARY KEY, documents BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE search_pending (document INTEGER PRIMARY KEY, terms TEXT NOT NULL);

-- A row's anchors with their snapshots, its tags, metadata and guards, ready to read. Rows that were written together
-- share equal ones. One that no row uses stays until the next rebuild.
CREATE TABLE memory_lists (key INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- The anchored files and folders of the documents up to the highest given, as of the last save.
CREATE TABLE anchored_places (highest INTEGER NOT NULL, json TEXT NOT NULL);

-- Pins whose module is absent or deleted wait here, outside module_memory_items.
CREATE TABLE memory_pins (
  ${OF_MEMORY},
  module_id TEXT NOT NULL,
  position REAL NOT NULL,
  PRIMARY KEY (memory_id, module_id)
) WITHOUT ROWID;
CREATE INDEX memory_pins_by_module ON memory_pins (module_id);`;

/** With the usual page size, a tenth of each page of memories would stay empty. */
export const SCHEMA = `PRAGMA page_size = 8192;${SEAL}${MODEL}${WORK}${BOOKKEEPING}\nPRAGMA user_version = ${SCHEMA_VERSION};`;
