#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/pgwire/drivers.h"
#include "server/pgwire/requests.h"
#include "sql/session.h"

namespace frazil::server::pgwire {

struct Signature {
  std::vector<Oid> parameters;
  std::vector<engine::Column> columns;
};

// What Parse makes. It is only parsed: names are looked up each time that it is described or run.
struct Prepared {
  std::string text;
  std::shared_ptr<const sql::Statement> statement;  // null for an empty query
  std::vector<Oid> declared_types;
  std::size_t parameter_count = 0;
  Driver driver = Driver::Postgres;
  // What the client was last told, and so will encode and decode by.
  std::optional<std::vector<Oid>> told_parameters;
  std::optional<std::vector<Oid>> told_columns;
  std::optional<Signature> awaited;  // worked out by Parse, for the Describe that follows it
};

// A connection's prepared statements by name. The unnamed one has the empty name.
using PreparedStatements = std::map<std::string, std::shared_ptr<Prepared>>;

// Throws UndefinedStatement.
PreparedStatements::iterator find_statement(PreparedStatements& statements, const std::string& name);

// Null for an empty query. Throws Syntax for more than one statement.
std::shared_ptr<const sql::Statement> parse_one(std::string_view text, sql::Backslash backslash);

// How many values a Bind must bring.
std::size_t count_parameters(const ParseRequest& request, sql::Backslash backslash);

Signature describe(const Prepared& prepared, sql::Session& session);

// The values of a Bind, in text form.
std::vector<engine::Parameter> decode_parameters(const BindRequest& request, const Prepared& prepared,
                                                 sql::Session& session);

std::vector<Oid> types_of(std::span<const engine::Column> columns);

}  // namespace frazil::server::pgwire
