# The rules of `make install` and `make package`.
#
# All that the program takes from the build environment goes under lib/frazil, where no other program looks, and in that
# environment's own layout: its libraries find each other, and libstdc++ its time zones, by relative paths.
set(carried lib/frazil)
set(documents share/doc/frazil)
set(environment ${CMAKE_PREFIX_PATH})
set(CMAKE_INSTALL_MESSAGE NEVER)

# To make room for a later change, CMake would give the built program an empty entry, which means the working directory.
set(relative_rpath "$ORIGIN/../${carried}/lib")
set_target_properties(frazil PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${environment}/lib;${relative_rpath}")
install(TARGETS frazil RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
install(CODE "if(POLICY CMP0207)\n cmake_policy(SET CMP0207 NEW)\n endif()") # or it warns of each lib/./name
# The C library is the system's.
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${carried}/lib
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt|util)\\.so")

# librdkafka has SASL's other mechanisms built in, and loads this one for Kerberos.
file(GLOB kerberos_plugin ${environment}/lib/sasl2/libgssapiv2.so*)
install(FILES ${kerberos_plugin} DESTINATION ${carried}/lib/sasl2)
install(FILES ${environment}/ssl/cacert.pem DESTINATION ${carried}/ssl)
install(FILES ${environment}/share/zoneinfo/tzdata.zi ${environment}/share/zoneinfo/leapseconds
        DESTINATION ${carried}/share/zoneinfo)
install(DIRECTORY ${environment}/share/terminfo DESTINATION ${carried}/share)

install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${documents})
install(DIRECTORY docs examples DESTINATION ${documents})

file(CONFIGURE OUTPUT finish_install.cmake @ONLY CONTENT [[
set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(RPATH_SET FILE "${root}/bin/frazil" NEW_RPATH "@relative_rpath@")
execute_process(COMMAND "@environment@/bin/python" -B "@PROJECT_SOURCE_DIR@/tools/bundle.py" "@environment@"
                        "@DUCKDB_INCLUDE_DIR@/.." "${root}/@carried@" "${root}/@documents@/licenses"
                COMMAND_ERROR_IS_FATAL ANY)

# The installed program writes these, which also shows that it starts.
function(install_completion shell folder name)
  file(MAKE_DIRECTORY "${root}/share/${folder}")
  execute_process(COMMAND "${root}/bin/frazil" completion ${shell} OUTPUT_FILE "${root}/share/${folder}/${name}"
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()
install_completion(bash bash-completion/completions frazil)
install_completion(zsh zsh/site-functions _frazil)
install_completion(fish fish/vendor_completions.d frazil.fish)
message(STATUS "Installed ${root}/bin/frazil")
]])
install(SCRIPT ${PROJECT_BINARY_DIR}/finish_install.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME frazil-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_OUTPUT_FILE_PREFIX ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
include(CPack)
