# The formatters and linters. `make lint` installs them into build/lint-env.
name: frazil-lint
channels: [conda-forge]
dependencies:
  - python=3.13
  - biome=2.4 # formats and lints the console's scripts and styles
  - clang=22.1.0 # for the built-in headers that clang-tidy needs
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - mypy
  - nodejs=22
  - ruff
  - typescript=5.9
