// The only file that includes CLI11, which is slow to compile.

#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/config_file.h"
#include "cli/embedded.h"
#include "cli/error_report.h"
#include "cli/help_examples.h"
#include "cli/installed_files.h"
#include "cli/spark/spark_command.h"
#include "cli/user_command.h"
#include "sql/run/setting_rules.h"

namespace frazil::cli {
namespace {

constexpr int kMaxThreads = 4096;
constexpr std::int64_t kMinMemory = std::int64_t{1} << 20;

// CLI11's own reader is lax, and repeats a line that it cannot place, which may hold a secret.
class ConfigFormat final : public CLI::ConfigBase {
 public:
  explicit ConfigFormat(CommonOptions& common) : common_(common) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& text) const override {
    ConfigFile file = read_config_file(text);
    common_.connections = std::move(file.connections);
    common_.catalogs = std::move(file.catalogs);
    common_.security = std::move(file.security);
    std::vector<CLI::ConfigItem> items;
    items.reserve(file.options.size());
    for (const ConfigEntry& entry : file.options) items.push_back({entry.sections, entry.key, entry.values});
    return items;
  }

 private:
  CommonOptions& common_;
};

// CLI11 calls an unknown key a failure to parse INI.
Error in_own_words(const CLI::ConfigError& error) {
  const std::string message = error.what();
  const std::string lead = CLI::ConfigError::Extras("").what();
  if (!message.starts_with(lead)) return {ErrorKind::InvalidArgument, message};
  return {ErrorKind::InvalidArgument, "unknown key \"" + message.substr(lead.size()) + '"',
          "A key is an option's long name. A command's own options go in its section, such as [serve]."};
}

const char* not_empty(const std::string& value) { return value.empty() ? "it cannot be empty" : ""; }

// CLI11 would read 1,5GB as 15GB, and 010GB as octal.
const char* plain_size(const std::string& value) {
  const std::string_view unit =
      std::string_view(value).substr(std::min(value.find_first_not_of("0123456789"), value.size()));
  const bool is_plain =
      !value.starts_with('0') && std::ranges::all_of(unit, [](char c) { return c == ' ' || is_ascii_letter(c); });
  return is_plain ? "" : "give a whole number and a unit, such as 4GB or 1536MB";
}

// They belong to the program, not to a verb, so that they are the top-level keys of the config file.
void add_common_options(CLI::App& app, CommonOptions& common) {
  const auto enough_memory = [](const std::string& bytes) {
    std::int64_t size = 0;
    return CLI::detail::lexical_cast(bytes, size) && size >= kMinMemory ? ""
                                                                        : "give a size of 1MB or more, such as 4GB";
  };
  app.add_option("--warehouse", common.warehouse, "The folder of the tables, local or s3://… (default: ./warehouse)")
      ->type_name("DIR")
      ->envname("FRAZIL_WAREHOUSE")
      ->check(not_empty);
  app.add_option("--catalog", common.catalog,
                 "postgresql://…, a REST URL, glue, or a name from --config (default: one in the warehouse)")
      ->type_name("URI")
      ->envname("FRAZIL_CATALOG")
      ->check(not_empty);
  app.set_config("--config", "",
                 "A TOML file of these options, and of catalogs, users, TLS, access, Kafka, a registry and AWS")
      ->type_name("FILE");
  app.config_formatter(std::make_shared<ConfigFormat>(common));
  app.allow_config_extras(CLI::config_extras_mode::error);
  app.add_option("--threads", common.engine.threads, "Threads that run queries (default: one a core)")
      ->type_name("N")
      ->check(CLI::Range(1, kMaxThreads).description(""));
  app.add_option("--memory-limit", common.engine.memory_limit, "Memory for queries (default: 80% of the machine's)")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->transform(CLI::Validator(plain_size, ""))  // the last transform runs first
      ->check(enough_memory);
}

CLI::App& add_verb(CLI::App& app, const char* name, const char* description, const char* examples) {
  return *app.add_subcommand(name, description)->fallthrough()->footer(examples);
}

CLI::App& add_sql(CLI::App& app, SqlOptions& options) {
  static const std::map<std::string, OutputFormat> kFormats{
      {"table", OutputFormat::Table}, {"csv", OutputFormat::Csv}, {"json", OutputFormat::Json}};
  CLI::App& sql = add_verb(app, "sql", "Run SQL from the options, from standard input, or in a shell", kSqlExamples);
  sql.add_option("-c,--command", options.commands, "Statements to run; may be repeated")
      ->type_name("SQL")
      ->allow_extra_args(false);
  sql.add_option("-f,--file", options.file, "A script to run, after any -c")->type_name("FILE");
  sql.add_option_function<std::string>(
         "--format", [&options](const std::string& name) { options.format = kFormats.at(name); },
         "How rows are printed (default: table)")
      ->type_name("FORMAT")
      ->check(CLI::IsMember(kFormats));
  return sql;
}

// It is typed as the setting is.
void add_timeout(CLI::App& serve, const char* name, int& timeout_ms, const char* description) {
  const auto in_milliseconds = [](const std::string& text) {
    try {
      return sql::setting_rule("statement_timeout").check(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(error.message());
    }
  };
  serve.add_option(name, timeout_ms, description)->type_name("TIME")->default_str("")->transform(in_milliseconds);
}

CLI::App& add_serve(CLI::App& app, ServeOptions& options) {
  CLI::App& serve =
      add_verb(app, "serve", "Serve the warehouse to PostgreSQL clients, and deliver its streams", kServeExamples);
  serve.option_defaults()->always_capture_default();
  serve.add_option("--host", options.host, "The address to listen on; any but loopback needs users and TLS")
      ->type_name("ADDRESS");
  serve.add_option("--port", options.port, "The PostgreSQL port; 0 picks a free one")->type_name("N");
  serve.add_option("--http-port", options.http_port, "The HTTP port; 0 picks a free one")->type_name("N");
  serve.add_option("--max-connections", options.max_connections, "How many clients may be connected at once")
      ->type_name("N")
      ->check(CLI::Range(1, kMaxThreads).description(""));
  add_timeout(serve, "--statement-timeout", options.statement_timeout_ms,
              "The longest a statement may run, such as 30min (default: no limit)");
  add_timeout(serve, "--idle-transaction-timeout", options.idle_transaction_timeout_ms,
              "The longest a transaction may wait for its client (default: 6h)");
  return serve;
}

// Its --config is its own, since the file need not exist yet.
CLI::App& add_user(CLI::App& app, UserOptions& options) {
  CLI::App& user = *app.add_subcommand("user", "Write a user's entry of the config file, asking for the password");
  user.footer(kUserExamples);
  user.add_option("name", options.name, "The user's name")->type_name("NAME")->required();
  user.add_option("--role", options.role, "What the user may do (default: as before, or reader)")
      ->type_name("ROLE")
      ->check(CLI::IsMember(std::vector<std::string>(sql::kRoleNames.begin(), sql::kRoleNames.end())));
  user.add_option("--config", options.config, "The file to write it to (default: print it)")->type_name("FILE");
  user.add_flag("--token", options.token, "Make a lasting bearer token, and leave the password as it is");
  user.add_flag("--no-md5", options.no_md5, "Leave out the weak hash that Redshift's drivers need");
  return user;
}

CLI::App& add_ingest(CLI::App& app, IngestOptions& options) {
  CLI::App& ingest = add_verb(app, "ingest", "Deliver JSON records to a streaming table, which is created if need be",
                              kIngestExamples);
  ingest.add_option("table", options.table, "The streaming table")->type_name("TABLE")->required();
  ingest.add_option("files", options.files, "Files of records, maybe .gz or .zst (default: standard input)")
      ->type_name("FILE");
  ingest.add_option("--schema", options.schema, "The JSON Schema: a file, its text, or a registry's ARN or URL")
      ->type_name("SCHEMA")
      ->check(not_empty);
  ingest.add_option("--partition-by", options.partition_column, "The date-time field to partition by, of several")
      ->type_name("COLUMN")
      ->check(not_empty);
  return ingest;
}

CLI::App& add_spark(CLI::App& app, SparkOptions& options) {
  const auto has_key = [](const std::string& setting) {
    return setting.starts_with("spark.") && setting.contains('=') ? "" : "write it as spark.KEY=VALUE";
  };
  CLI::App& spark = add_verb(app, "spark", "Run Spark SQL, or a compaction, on a Spark cluster", kSparkExamples);
  spark.add_option("--master", options.master, "The cluster, such as spark://host:7077 (default: Spark's own setting)")
      ->type_name("URL");
  CLI::Option* commands = spark.add_option("-c,--command", options.commands, "Statements to run; may be repeated");
  commands->type_name("SQL")->allow_extra_args(false);
  CLI::Option* file = spark.add_option("-f,--file", options.file, "A script to run (default: standard input)");
  file->type_name("FILE")->excludes(commands);
  spark.add_option("--optimize", options.optimize, "A table to compact")->type_name("TABLE")->excludes(commands, file);
  spark.add_option("--jars", options.jars, "Iceberg's jars, with commas between (default: Spark fetches them)")
      ->type_name("JARS")
      ->allow_extra_args(false);
  spark.add_option("--conf", options.settings, "A setting of Spark's; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->check(has_key);
  return spark;
}

CLI::App& add_completion(CLI::App& app, std::string& shell) {
  CLI::App& completion = *app.add_subcommand("completion", "Print the script that completes commands in a shell");
  completion.footer(kCompletionExamples);
  completion.add_option("shell", shell, "The shell")
      ->type_name("SHELL")
      ->required()
      ->check(CLI::IsMember(std::vector<std::string>{"bash", "zsh", "fish"}));
  return completion;
}

std::vector<Completable> completables_of(const CLI::App& command) {
  std::vector<Completable> arguments;
  // Those of a verb include the program's, if it takes them.
  for (const CLI::Option* option : command.get_options()) {
    Completable& argument = arguments.emplace_back();
    for (const std::string& name : option->get_snames()) argument.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) argument.names.push_back("--" + name);
    argument.description = option->get_description();
    if (option->get_expected_max() == 0) continue;
    // It reads NAME, or NAME:{one,another}.
    const std::string type = option->get_type_name();
    argument.value = type.substr(0, type.find(':'));
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
      argument.choices = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
    }
  }
  return arguments;
}

int run_completion(const CLI::App& app, const std::string& shell, Console& console) {
  std::vector<CompletableVerb> verbs;
  for (const CLI::App* verb : app.get_subcommands({})) {
    verbs.push_back({verb->get_name(), verb->get_description(), completables_of(*verb)});
  }
  console.print(completion_script(shell, completables_of(app), verbs));
  return kSuccess;
}

int parse_and_run(int argc, const char* const* argv, Console& console) {
  CLI::App app("Frazil: SQL and transactions on Apache Iceberg tables", "frazil");
  app.set_version_flag("--version", std::string("frazil ") + kVersion);
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(kProgramExamples);
  CommonOptions common;
  add_common_options(app, common);

  SqlOptions sql_options;
  const CLI::App& sql = add_sql(app, sql_options);
  ServeOptions serve_options;
  const CLI::App& serve = add_serve(app, serve_options);
  IngestOptions ingest_options;
  const CLI::App& ingest = add_ingest(app, ingest_options);
  std::vector<std::string> tables;
  CLI::App& check = add_verb(app, "check", "Verify tables against the Iceberg spec", kCheckExamples);
  check.add_option("tables", tables, "The tables to check (default: all)")->type_name("TABLE");
  SparkOptions spark_options;
  const CLI::App& spark = add_spark(app, spark_options);
  UserOptions user_options;
  const CLI::App& user = add_user(app, user_options);
  const CLI::App& demo = add_verb(app, "demo", "Take a narrated tour in a scratch warehouse", kDemoExamples);
  std::string shell;
  const CLI::App& completion = add_completion(app, shell);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ConfigError& error) {
    console.say(report(in_own_words(error).in("the config file")));
    return kBadUsage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kBadUsage;
  } catch (const Error& error) {
    console.say(report(error.in("the config file")));
    return kBadUsage;
  }
  if (const CLI::Option& config = *app.get_config_ptr(); config.count() > 0 && !config.as<std::string>().empty()) {
    common.security.access.secret_files.push_back(config.as<std::string>());
    if (user_options.config.empty()) user_options.config = config.as<std::string>();
  }
  if (sql.parsed()) return run_sql(common, sql_options, console);
  if (serve.parsed()) return run_serve(common, serve_options, console);
  if (ingest.parsed()) return run_ingest(common, ingest_options, console);
  if (check.parsed()) return run_check(common, tables, console);
  if (spark.parsed()) return run_spark(common, spark_options, console);
  if (user.parsed()) return run_user(user_options, console);
  if (demo.parsed()) return run_demo(common, console);
  if (completion.parsed()) return run_completion(app, shell, console);
  console.say(app.help());
  return kBadUsage;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  Console console;
  try {
    locate_installed_files();
    return parse_and_run(argc, argv, console);
  } catch (const Error& error) {
    console.say(report(error));
  } catch (const std::exception& exception) {
    console.say(report(Error(ErrorKind::Internal, exception.what())));
  }
  return kFailure;
}

}  // namespace frazil::cli
