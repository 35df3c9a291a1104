# Clang, for its sanitizers and libFuzzer, on the C and C++ libraries that GCC and the dependencies use.
set(gcc $ENV{FRAZIL_DEPS}/env/bin/g++)
set(CMAKE_CXX_COMPILER $ENV{FRAZIL_DEPS}/clang-env/bin/clang++)
set(CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN $ENV{FRAZIL_DEPS}/env)
execute_process(COMMAND ${gcc} -dumpmachine OUTPUT_VARIABLE CMAKE_CXX_COMPILER_TARGET OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${gcc} -print-sysroot OUTPUT_VARIABLE sysroot OUTPUT_STRIP_TRAILING_WHITESPACE)

# Warnings are GCC's job. Where unique_ptr's deleter is constexpr, clang instantiates it before one of DuckDB's types
# is complete.
set(CMAKE_CXX_FLAGS_INIT "--no-default-config --sysroot=${sysroot} -w -D_GLIBCXX23_CONSTEXPR=")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L$ENV{FRAZIL_DEPS}/env/lib -Wl,-rpath,$ENV{FRAZIL_DEPS}/env/lib")
