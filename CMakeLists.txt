cmake_minimum_required(VERSION 3.29)
project(frazil VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
add_subdirectory(src)
include(cmake/package.cmake)

add_executable(maintenance_bench EXCLUDE_FROM_ALL bench/maintenance.cpp)
target_link_libraries(maintenance_bench PRIVATE frazil_maintenance)
add_executable(libraries_only EXCLUDE_FROM_ALL bench/libraries_only.cpp)
target_link_libraries(libraries_only PRIVATE frazil_cli)
target_link_options(libraries_only PRIVATE LINKER:--no-as-needed)

enable_testing()
add_subdirectory(tests/unit)
add_subdirectory(tests/fuzz)
