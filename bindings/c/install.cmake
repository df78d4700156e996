# Builds the libraries, and installs them with the header, a CMake package and a pkg-config file:
#
#   cmake -D PREFIX=/usr/local -P bindings/c/install.cmake
#
# It needs Rust, and honours CARGO_TARGET_DIR. The installed folder can be moved.
cmake_minimum_required(VERSION 3.19)

if(NOT PREFIX)
  message(FATAL_ERROR "Say where to install: cmake -D PREFIX=/usr/local -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
get_filename_component(PREFIX "${PREFIX}" ABSOLUTE)
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(manifest --locked --manifest-path "${here}/Cargo.toml")

execute_process(COMMAND cargo build --release ${manifest} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND cargo metadata --no-deps --format-version 1 ${manifest}
                OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(JSON built GET "${metadata}" target_directory)
string(JSON VERSION GET "${metadata}" packages 0 version)
set(built "${built}/release")

# The system's libraries are those that `--print native-static-libs` names.
if(CMAKE_HOST_WIN32)
  set(SHARED bin/surefoot_c.dll)
  set(STATIC lib/surefoot_c.lib)
  set(SYSTEM_LIBRARIES kernel32 ntdll userenv ws2_32 dbghelp)
  file(INSTALL "${built}/surefoot_c.dll" DESTINATION "${PREFIX}/bin")
  file(INSTALL "${built}/surefoot_c.dll.lib" "${built}/surefoot_c.lib" DESTINATION "${PREFIX}/lib")
else()
  set(SHARED lib/libsurefoot_c.so)
  if(CMAKE_HOST_APPLE)
    set(SHARED lib/libsurefoot_c.dylib)
  endif()
  set(STATIC lib/libsurefoot_c.a)
  set(SYSTEM_LIBRARIES pthread dl m)
  get_filename_component(shared_name "${SHARED}" NAME)
  file(INSTALL "${built}/${shared_name}" "${built}/libsurefoot_c.a" DESTINATION "${PREFIX}/lib")
endif()
list(JOIN SYSTEM_LIBRARIES " -l" SYSTEM_FLAGS)

file(INSTALL "${here}/include/surefoot.h" DESTINATION "${PREFIX}/include")
file(INSTALL "${here}/../../LICENSE-APACHE" "${here}/../../LICENSE-MIT" DESTINATION "${PREFIX}/share/doc/surefoot")
configure_file("${here}/cmake/surefoot.pc.in" "${PREFIX}/lib/pkgconfig/surefoot.pc" @ONLY)
foreach(name SurefootConfig.cmake SurefootConfigVersion.cmake)
  configure_file("${here}/cmake/${name}.in" "${PREFIX}/lib/cmake/Surefoot/${name}" @ONLY)
endforeach()
