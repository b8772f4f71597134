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

kvsize_require(nlohmann_json)
