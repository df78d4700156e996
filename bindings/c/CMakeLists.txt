# The examples and the tests, built against an installed Surefoot as a game would be. To install it, see install.cmake.
cmake_minimum_required(VERSION 3.19)
project(SurefootExamples C CXX)
find_package(Surefoot 0.1 REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings in the header count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -ffp-contract=off)

add_executable(play examples/play.cpp)
target_link_libraries(play Surefoot::Shared)

# A test that calls every function with nothing but zeros. Only a list of no characters is no error.
file(STRINGS released.txt calls REGEX "^sf_status sf_")
list(FILTER calls EXCLUDE REGEX "sf_character_get_states")
list(TRANSFORM calls REPLACE ", " "){0}, (")
list(TRANSFORM calls REPLACE "^sf_status ([a-z_0-9]+)\\((.*)\\)$" "CHECK(is_refusal(\\1((\\2){0})))")
file(CONFIGURE OUTPUT nulls.c CONTENT "#include \"check.h\"\nvoid test_nulls(void) { @calls@; }\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS released.txt)

file(GLOB tests CONFIGURE_DEPENDS tests/*.c)
add_executable(tests ${tests} examples/slide.c "${CMAKE_CURRENT_BINARY_DIR}/nulls.c")
target_include_directories(tests PRIVATE tests)
target_link_libraries(tests Surefoot::Static Threads::Threads)

# Only compiled, to keep it in order. bench/run links and runs it.
add_library(calls OBJECT bench/calls.c)
target_link_libraries(calls Surefoot::Shared)
