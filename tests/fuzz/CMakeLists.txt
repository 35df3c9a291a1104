# One program a fuzzer. Only the preset `asan` can link them: in the others they are there for the linter.
set(fuzzers avro puffin metadata json_schema records sql wire copy variant)
set(layers iceberg iceberg iceberg stream stream sql server engine engine)
set(with_json avro puffin metadata json_schema records)

set(CMAKE_UNITY_BUILD OFF)
include_directories(${PROJECT_SOURCE_DIR}/src ../unit)
add_compile_options(${FUZZED_OPTIONS})
add_library(fuzzer OBJECT EXCLUDE_FROM_ALL fuzzer.cpp)
add_library(json_mutator OBJECT EXCLUDE_FROM_ALL json_mutator.cpp)

foreach(name layer IN ZIP_LISTS fuzzers layers)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE fuzzer frazil_${layer} $<$<IN_LIST:${name},${with_json}>:json_mutator>)
endforeach()
target_link_libraries(variant_fuzzer PRIVATE duckdb)
