#include "cli/user_command.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/config_file.h"
#include "cli/interrupt.h"
#include "server/auth/crypto.h"

namespace frazil::cli {
namespace {

constexpr std::size_t kTokenSize = 32;

std::string read_input_line() {
  std::string line;
  std::getline(std::cin, line);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::string read_unseen(std::string_view prompt, Console& console) {
  termios before{};
  ::tcgetattr(STDIN_FILENO, &before);
  termios quiet = before;
  quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
  console.say(prompt);
  std::string line = wait_for_standard_input() ? read_input_line() : "";
  ::tcsetattr(STDIN_FILENO, TCSANOW, &before);
  console.say("\n");
  throw_if_interrupted();
  return line;
}

// Never from an option, since other users can read a command line.
std::string read_password(Console& console) {
  const bool is_terminal = ::isatty(STDIN_FILENO) == 1;
  if (is_terminal) catch_interrupts();
  std::string password = is_terminal ? read_unseen("Password: ", console) : read_input_line();
  if (password.empty() || password.size() > server::kMaxPasswordSize || password.contains('\0')) {
    throw Error(ErrorKind::InvalidArgument,
                std::format("a password is 1 to {} bytes of text", server::kMaxPasswordSize),
                "Type it at the prompt, or give it as a line on standard input.");
  }
  if (is_terminal && read_unseen("Again: ", console) != password) {
    throw Error(ErrorKind::InvalidArgument, "the two passwords differ");
  }
  return password;
}

std::string heading_of(const std::string& name) {
  return name.find_first_of(".@") == std::string::npos ? "[users." + name + "]" : "[users.\"" + name + "\"]";
}

std::string entry_text(const std::string& name, const server::User& user) {
  std::string text =
      std::format("{}\nrole = \"{}\"\n", heading_of(name), sql::kRoleNames.at(std::to_underlying(user.role)));
  if (user.scram) text += std::format("scram = \"{}\"\n", user.scram->to_string());
  if (!user.md5.empty()) text += std::format("md5 = \"{}\"\n", user.md5);
  if (!user.token_sha256.empty()) text += std::format("token-sha256 = \"{}\"\n", user.token_sha256);
  return text;
}

// The entry takes the place of the user's heading and keys. Every other line stays, comments too.
std::string with_entry(const std::string& config, const std::string& name, const std::string& entry) {
  std::string text;
  bool is_inside = false;
  bool is_placed = false;
  std::istringstream lines(config);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view content =
        std::string_view(line).substr(std::min(line.find_first_not_of(" \t\r"), line.size()));
    if (content.starts_with('[')) is_inside = content.starts_with(heading_of(name));
    if (is_inside && !std::exchange(is_placed, true)) text += entry;
    if (!is_inside || content.empty() || content.starts_with('#')) text += line + '\n';
  }
  return is_placed ? text : text + (text.empty() ? "" : "\n") + entry;
}

server::Users users_in(const std::string& config, const std::string& path) {
  try {
    std::istringstream text(config);
    return read_config_file(text).security.users;
  } catch (const Error& error) {
    throw error.in(path);
  }
}

Error config_failure(std::string_view action, const std::string& path) {
  return {ErrorKind::Io, std::format("cannot {} {}: {}", action, path, std::generic_category().message(errno))};
}

std::string read_config_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file && errno == ENOENT) return "";
  std::string text;
  try {
    text = config_text(file);
  } catch (const Error& error) {
    throw error.in(path);
  }
  if (!file.eof()) throw config_failure("read", path);
  return text;
}

// Whole or not at all, with the old file's owner and mode. A new one is for its owner alone.
void replace_config(const std::string& path, const std::string& text) {
  const std::string target = std::filesystem::weakly_canonical(path);
  std::string draft = target + ".XXXXXX";
  const int file = ::mkstemp(draft.data());
  if (file < 0) throw config_failure("write", path);
  struct stat old{};
  const bool is_like_old = ::stat(target.c_str(), &old) != 0 ||
                           (::fchown(file, old.st_uid, old.st_gid) == 0 && ::fchmod(file, old.st_mode) == 0);
  const bool is_done = is_like_old && ::write(file, text.data(), text.size()) == std::ssize(text) &&
                       ::fsync(file) == 0 && ::rename(draft.c_str(), target.c_str()) == 0;
  const Error failure = config_failure("write", path);
  ::close(file);
  if (is_done) return;
  ::unlink(draft.c_str());
  throw Error(failure);
}

void save_entry(const UserOptions& options, const std::string& config, const std::string& entry) {
  const std::string changed = with_entry(config, options.name, entry);
  try {
    users_in(changed, options.config);
  } catch (const Error&) {
    throw Error(ErrorKind::InvalidArgument,
                std::format("cannot place {} in {}", heading_of(options.name), options.config),
                "The file spells its users another way. Leave out --config, and paste the entry in.");
  }
  replace_config(options.config, changed);
}

}  // namespace

int run_user(const UserOptions& options, Console& console) {
  server::check_user_name(options.name);
  const std::string config = options.config.empty() ? "" : read_config_text(options.config);
  server::User user = users_in(config, options.config)[options.name];
  if (!options.role.empty()) {
    user.role = static_cast<sql::Role>(std::ranges::find(sql::kRoleNames, options.role) - sql::kRoleNames.begin());
  }
  const std::string token = options.token ? to_hex(server::secure_random(kTokenSize)) : "";
  if (options.token) {
    user.token_sha256 = server::token_secret(token);
  } else {
    const std::string password = read_password(console);
    user.scram = server::ScramSecret::of(password, server::secure_random(server::ScramSecret::kSaltSize));
    user.md5 = options.no_md5 ? "" : server::md5_secret(options.name, password);
  }

  const std::string entry = entry_text(options.name, user);
  if (options.config.empty()) {
    console.print(entry);
    if (options.token) console.say("The token, which is not shown again: " + token + "\n");
    return kSuccess;
  }
  save_entry(options, config, entry);
  console.say(std::format("Wrote the {} {} to {}. A server reads it when it starts.\n",
                          sql::kRoleNames.at(std::to_underlying(user.role)), quote_name(options.name), options.config));
  if (options.token) console.print(token + "\n");
  return kSuccess;
}

}  // namespace frazil::cli
