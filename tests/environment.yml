# What drives Frazil from outside. `make test` installs it into build/test-env.
name: frazil-test
channels: [conda-forge]
dependencies:
  - python=3.13
  - pytest=9
  - pytest-xdist=3
  - fastavro=1
  - fish=4
  - postgresql
  - psycopg=3
  - pyarrow
  - pyiceberg=0.11.1
  - python-duckdb=1.5.1
  - pytz
  - seaweedfs=4.18
  - sqlalchemy=2
  - zsh=5
