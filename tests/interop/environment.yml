# The other engines and servers that Frazil is tested against. `make test-interop` installs them into build/interop-env.
name: frazil-interop
channels: [conda-forge]
dependencies:
  - python=3.13
  - pytest=9
  - boto3=1
  - fastavro=1
  - maven=3
  - moto=5
  - nodejs=22
  - openjdk=21
  - pandas=2
  - postgresql
  - psycopg=3
  - pyarrow
  - pyiceberg=0.11.1
  - pyspark=4.1
  - python-confluent-kafka=2
  - python-duckdb=1.5.1
  - pytz
  - seaweedfs=4.18
  - sqlalchemy=2
  - pip
  - pip: [playwright==1.65.2, redshift-connector==2.2.0, tpchgen-cli==2.0.2]
