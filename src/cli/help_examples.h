#pragma once

// What each command's --help ends with.
namespace frazil::cli {

inline constexpr const char* kProgramExamples = R"help(Examples:
  frazil demo                      # a tour, which leaves nothing behind
  frazil sql                       # a SQL shell on ./warehouse
  frazil serve --warehouse lake    # a server for psql, Spark and streams
  frazil ingest --help             # a command's own options and examples)help";

inline constexpr const char* kSqlExamples = R"help(Examples:
  frazil sql                       # a shell
  frazil sql -c "CREATE TABLE t AS SELECT 1 AS id" -c "SELECT * FROM t"
  frazil sql -f report.sql --format csv > report.csv
  zcat orders.csv.gz | frazil sql -c "COPY orders FROM STDIN CSV")help";

inline constexpr const char* kServeExamples = R"help(Examples:
  frazil serve                     # then: psql -h 127.0.0.1 -p 5439 -U admin dev
  frazil serve --warehouse lake --port 0 --http-port 0
  frazil serve --host 0.0.0.0 --config frazil.toml    # which has users and TLS)help";

inline constexpr const char* kIngestExamples = R"help(Examples:
  frazil ingest clicks --schema clicks.schema.json clicks.ndjson
  frazil ingest clicks logs/*.json.gz    # adds only what it has not delivered
  tail -f app.log | frazil ingest clicks)help";

inline constexpr const char* kCheckExamples = R"help(Examples:
  frazil check                     # every table
  frazil check orders sales.returns)help";

inline constexpr const char* kSparkExamples = R"help(Examples:
  frazil spark --master spark://head:7077 -f backfill.sql
  frazil spark --master spark://head:7077 --optimize orders
  frazil spark --conf spark.executor.memory=8g -c "SELECT count(*) FROM orders")help";

inline constexpr const char* kUserExamples = R"help(Examples:
  frazil user ann --role admin --config frazil.toml
  frazil user producer --role writer --token --config frazil.toml)help";

inline constexpr const char* kDemoExamples = R"help(Examples:
  frazil demo | less)help";

inline constexpr const char* kCompletionExamples = R"help(Examples:
  source <(frazil completion bash)    # in ~/.bashrc
  source <(frazil completion zsh)     # in ~/.zshrc, after compinit
  frazil completion fish | source     # in ~/.config/fish/config.fish)help";

}  // namespace frazil::cli
