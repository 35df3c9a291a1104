# The compiler of the fuzzers and the sanitizers. `make` installs it into build/clang-env for the presets that need it.
name: frazil-clang
channels: [conda-forge]
dependencies:
  - clang=22.1.0
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0 # for llvm-symbolizer, which names the functions in a report
