# Settings for kvsize's own programs. None of this reaches a project that only uses the headers.
option(KVSIZE_WERROR "Treat warnings as errors" OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()

add_library(kvsize_warnings INTERFACE)
if(NOT MSVC)
  target_compile_options(kvsize_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow $<$<BOOL:${KVSIZE_WERROR}>:-Werror>)
endif()

# Adds sources to a target as one translation unit. Most of the time to compile a file goes on the headers that it
# shares with its neighbours. The names that the files of a group keep to themselves must differ.
function(kvsize_compile_together target group)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

kvsize_require(nlohmann_json)
