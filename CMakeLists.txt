cmake_minimum_required(VERSION 3.21)

file(STRINGS include/kvsize/v0_2.hpp kvsize_version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" kvsize_version "${kvsize_version_line}")
project(kvsize VERSION ${kvsize_version} LANGUAGES CXX
        DESCRIPTION "The memory of a language model's cache, state and weights, to the byte")

option(KVSIZE_BUILD_CALCULATOR "Build the kvsize command" ${PROJECT_IS_TOP_LEVEL})
option(KVSIZE_BUILD_TESTS "Build the tests and the examples" OFF)
option(KVSIZE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(KVSIZE_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})

add_library(kvsize INTERFACE)
add_library(kvsize::kvsize ALIAS kvsize)
target_include_directories(kvsize INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(kvsize INTERFACE cxx_std_17)

# The project's own nlohmann/json if it has that target, or else the one on the include path.
add_library(kvsize_io INTERFACE)
add_library(kvsize::io ALIAS kvsize_io)
set_target_properties(kvsize_io PROPERTIES EXPORT_NAME io)
target_link_libraries(kvsize_io INTERFACE kvsize $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>>)

include(cmake/add_model.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(KVSIZE_BUILD_CALCULATOR OR KVSIZE_BUILD_TESTS OR KVSIZE_BUILD_BENCHMARKS)
  include(cmake/programs.cmake)
  add_subdirectory(tools/calculator)
endif()
if(KVSIZE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(KVSIZE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(KVSIZE_INSTALL)
  include(cmake/install.cmake)
else()
  # CMake exports a target only if all that it links is in some export set. Nothing is installed by this.
  install(TARGETS kvsize kvsize_io EXPORT kvsize_targets)
  install(EXPORT kvsize_targets NAMESPACE kvsize:: DESTINATION share/cmake/kvsize COMPONENT kvsize_unused EXCLUDE_FROM_ALL)
endif()
export(EXPORT kvsize_targets NAMESPACE kvsize:: FILE kvsize-targets.cmake)
