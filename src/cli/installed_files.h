#pragma once

namespace frazil::cli {

// Tells the libraries, through their own environment variables, where their data lies on this machine: the paths that
// they were built with do not survive installation. A variable that is set already stays as it is.
// Call it before any thread starts.
void locate_installed_files();

}  // namespace frazil::cli
