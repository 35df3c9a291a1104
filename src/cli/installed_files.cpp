#include "cli/installed_files.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <system_error>

namespace frazil::cli {
namespace {

void default_to_first_readable(const char* variable, std::initializer_list<std::filesystem::path> paths) {
  for (const std::filesystem::path& path : paths) {
    if (::access(path.c_str(), R_OK) != 0) continue;
    ::setenv(variable, path.c_str(), /*replace=*/0);
    return;
  }
}

}  // namespace

void locate_installed_files() {
  std::error_code no_proc;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", no_proc);
  if (no_proc) return;
  const std::filesystem::path carried = program.parent_path().parent_path() / "lib/frazil";  // see cmake/package.cmake

  // The system's authorities come first: they are kept up to date, and hold those of the user's own organisation.
  default_to_first_readable("SSL_CERT_FILE",
                            {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem", carried / "ssl/cacert.pem"});
  default_to_first_readable("SASL_PATH", {carried / "lib/sasl2"});
  // This build of ncurses names the database's folders in a way of its own, so it cannot read the system's.
  default_to_first_readable("TERMINFO_DIRS", {carried / "share/terminfo"});
}

}  // namespace frazil::cli
