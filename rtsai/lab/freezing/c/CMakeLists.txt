# The rtsai bridge as a C library. `rtsai freeze --c` wrote this folder; rtsai.h says how to call it.
cmake_minimum_required(VERSION 3.16)
project(rtsai_native C)

option(BUILD_SHARED_LIBS "Build a shared library, not a static one" ON)
set(RTSAI_OPTIMISATION 2 CACHE STRING "The level of optimisation, for GCC and Clang")

file(GLOB sources *.c)
add_library(rtsai_native ${sources})
set_target_properties(rtsai_native PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(rtsai_native PUBLIC include)

# It is optimised in every configuration. Its deepest calls would not fit its stack otherwise.
if(MSVC)
  string(REGEX REPLACE "/RTC1|/Od" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
  target_compile_options(rtsai_native PRIVATE /O2 /fp:precise /w)
else()
  target_compile_options(rtsai_native PRIVATE
    -O${RTSAI_OPTIMISATION} -g0 -ffp-contract=off -fno-math-errno -fno-optimize-sibling-calls -w)
  target_link_libraries(rtsai_native PRIVATE m)
endif()
