#include <unistd.h>

#include <clocale>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/runner.h"
#include "cli/shell.h"

namespace frazil::cli {
namespace {

// The file is opened before anything runs, so that a wrong path changes nothing.
std::vector<Script> scripts_of(const SqlOptions& options) {
  std::vector<Script> scripts;
  scripts.reserve(options.commands.size() + 1);
  for (const std::string& command : options.commands) scripts.emplace_back(command);
  if (options.file && *options.file != "-") {
    scripts.push_back(Script::of_file(*options.file));
  } else if (options.file || (scripts.empty() && ::isatty(STDIN_FILENO) != 1)) {
    scripts.emplace_back([](Awaiting) { return read_standard_input(); });
  }
  return scripts;
}

}  // namespace

int run_sql(const CommonOptions& common, const SqlOptions& options, Console& console) {
  // Text is UTF-8 whatever the locale, and in another the line editor would drop what is not ASCII.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  std::vector<Script> scripts = scripts_of(options);
  catch_interrupts();
  table::Warehouse warehouse = open_warehouse(common, console);
  engine::Engine engine(warehouse.lake(), common.engine);
  Runner runner({engine, common.connections}, options.format, console);

  if (scripts.empty()) run_shell(runner, console);
  bool succeeded = true;
  for (Script& script : scripts) succeeded = succeeded && runner.run(script);
  if (runner.status() == sql::TransactionStatus::Idle) return succeeded ? kSuccess : kFailure;
  if (succeeded && !scripts.empty()) {
    throw Error(ErrorKind::ActiveTransaction, "the script ended inside a transaction, which was rolled back",
                "End the transaction with COMMIT.");
  }
  console.say("NOTICE:  the open transaction was rolled back\n");
  return succeeded ? kSuccess : kFailure;
}

}  // namespace frazil::cli
