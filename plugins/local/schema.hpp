#pragma once

#include <array>

namespace bottega::local {

/// Each takes the database from one `user_version` to the next. Add to them; never change one.
constexpr std::array kMigrations{
    R"(
  CREATE TABLE pulls (
    number INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    head TEXT NOT NULL,
    base TEXT NOT NULL,
    draft INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    head_url TEXT NOT NULL,
    head_commit TEXT NOT NULL,
    searched_to TEXT NOT NULL DEFAULT '',
    merge_commit TEXT NOT NULL DEFAULT '',
    mergeability TEXT NOT NULL DEFAULT 'unknown',
    labels TEXT NOT NULL DEFAULT '[]',
    landing TEXT NOT NULL DEFAULT '',
    landing_head TEXT NOT NULL DEFAULT ''
  );
  CREATE INDEX pulls_by_head ON pulls (head);

  -- Lists and fields are JSON, so that one query reads whole issues.
  CREATE TABLE issues (
    number INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    closed INTEGER NOT NULL,
    author TEXT NOT NULL,
    labels TEXT NOT NULL,
    milestone TEXT NOT NULL,
    parent TEXT NOT NULL,
    blocked_by TEXT NOT NULL,
    fields TEXT NOT NULL,
    key TEXT UNIQUE
  );
  CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,  -- Of an issue or a pull request.
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    key TEXT NOT NULL,
    UNIQUE (number, key)
  );
  CREATE TABLE documents (
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (number, name)
  );
)"};

}  // namespace bottega::local
