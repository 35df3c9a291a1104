# One library a folder. Each depends only on those above it.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
if(CMAKE_UNITY_BUILD)
  # GCC takes the sources of a unity build for headers, in which a member of a file-local type would be a fault.
  add_compile_options(-Wno-subobject-linkage)
endif()

# A release build compiles each folder as one unit, which parses the libraries' headers once and not for every file.
function(group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

# Optimising fully doubles the time that a unit takes to compile, and pays only in code that runs for every row. Code
# that runs for every file gets less, and code that runs once for a statement or a request gets least.
set(FOLDERS_PER_ROW base iceberg avro parquet schema decode files pgwire)
set(FOLDERS_PER_FILE table commit check)
function(optimize_by_folder target)
  foreach(source IN LISTS ARGN)
    get_property(group SOURCE ${source} PROPERTY UNITY_GROUP)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
    if(group IN_LIST FOLDERS_PER_FILE)
      set_property(SOURCE ${unit} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
    elseif(NOT group IN_LIST FOLDERS_PER_ROW)
      set_property(SOURCE ${unit} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
    endif()
  endforeach()
endfunction()

# Fuzzers steer by the branches taken in the folders that hold parsers. Those where they spend their time are optimised.
set(FOLDERS_FUZZED_MOST base iceberg avro schema decode syntax)
set(FOLDERS_FUZZED ${FOLDERS_FUZZED_MOST} registry kinesis engine copy variant sql auth pgwire)
function(instrument_for_fuzzers target)
  foreach(group IN LISTS FOLDERS_FUZZED)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
    set_property(SOURCE ${unit} APPEND PROPERTY COMPILE_OPTIONS ${FUZZED_OPTIONS})
    if(group IN_LIST FOLDERS_FUZZED_MOST)
      set_property(SOURCE ${unit} APPEND PROPERTY COMPILE_OPTIONS -O1)
    endif()
  endforeach()
endfunction()

function(frazil_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(frazil_${name} STATIC ${sources})
  group_by_folder(frazil_${name} ${sources})
  target_include_directories(frazil_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(frazil_${name} ${ARGN})
  # A precompiled header serves one level of optimisation, so all of the engine gets the full one.
  if(NOT name STREQUAL engine)
    optimize_by_folder(frazil_${name} ${sources})
  endif()
  if(FUZZED_OPTIONS)
    instrument_for_fuzzers(frazil_${name})
  endif()
  # File by file, parsing the standard library would be half of the work. The engine has a header of its own.
  if(NOT CMAKE_UNITY_BUILD AND NOT name STREQUAL engine)
    target_precompile_headers(frazil_${name} PRIVATE <algorithm> <chrono> <format> <functional> <map> <memory> <mutex>
                              <ranges> <thread> <unordered_map> <variant> <nlohmann/json.hpp>)
  endif()
endfunction()

frazil_layer(base PUBLIC Threads::Threads)

frazil_layer(iceberg PUBLIC frazil_base nlohmann_json::nlohmann_json PRIVATE roaring::roaring arrow ZLIB::ZLIB)

frazil_layer(storage PUBLIC frazil_base PRIVATE ${AWS_CORE_LIBRARY} PkgConfig::curl PkgConfig::crypto)

frazil_layer(catalog PUBLIC frazil_iceberg frazil_storage PRIVATE PkgConfig::sqlite PkgConfig::libpq)

frazil_layer(table PUBLIC frazil_catalog PRIVATE parquet PkgConfig::xxhash)

frazil_layer(stream PUBLIC frazil_table PRIVATE arrow re2::re2 simdjson::simdjson PkgConfig::crypto PkgConfig::rdkafka PkgConfig::xxhash)

frazil_layer(engine PUBLIC frazil_table PRIVATE duckdb arrow Iconv::Iconv re2::re2 simdjson::simdjson PkgConfig::crypto PkgConfig::icu)
target_precompile_headers(frazil_engine PRIVATE <engine/duck.h>)
# The one file that reaches into DuckDB's Parquet reader.
set_property(SOURCE engine/scan/variant_columns.cpp PROPERTY COMPILE_OPTIONS ${DUCKDB_PARQUET_INCLUDES})

frazil_layer(maintenance PUBLIC frazil_engine frazil_stream)

frazil_layer(sql PUBLIC frazil_maintenance)

frazil_layer(server PUBLIC frazil_sql PRIVATE PkgConfig::ssl PkgConfig::crypto PkgConfig::icu)
file(GLOB page CONFIGURE_DEPENDS server/console/page/*.*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
foreach(path IN LISTS page)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND page_files "PageFile{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
configure_file(server/console/page_files.h.in server/console/page_files.h @ONLY)
target_include_directories(frazil_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

frazil_layer(cli PUBLIC frazil_server PRIVATE CLI11::CLI11 PkgConfig::libedit)
foreach(example tour.sql clicks.sql clicks.schema.json clicks.ndjson)
  file(READ ${PROJECT_SOURCE_DIR}/examples/${example} ${example})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${example})
endforeach()
configure_file(cli/embedded.h.in cli/embedded.h @ONLY)
target_include_directories(frazil_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(frazil main.cpp)
target_link_libraries(frazil PRIVATE frazil_cli)
