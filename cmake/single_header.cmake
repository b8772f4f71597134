# cmake -DOUTPUT=kvsize.hpp -P cmake/single_header.cmake
# Writes <kvsize/kvsize.hpp> and all that it includes as one file.
cmake_minimum_required(VERSION 3.21)
if(NOT OUTPUT)
  message(FATAL_ERROR "usage: cmake -DOUTPUT=FILE -P single_header.cmake")
endif()

set(own_include "#include \"(kvsize/[^\"]+)\"\n")

# Appends the header's includes, depth first, and then the header.
function(append_header name)
  get_property(seen GLOBAL PROPERTY "seen ${name}")
  if(seen)
    return()
  endif()
  set_property(GLOBAL PROPERTY "seen ${name}" ON)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/../include/${name}" text)
  string(REGEX MATCHALL "${own_include}" includes "${text}")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "${own_include}" "\\1" included "${line}")
    append_header(${included})
  endforeach()
  string(REGEX REPLACE "${own_include}|#pragma once\n" "" text "${text}")
  string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
  set_property(GLOBAL APPEND_STRING PROPERTY amalgam "\n// ---- ${name}\n${text}")
endfunction()

append_header(kvsize/kvsize.hpp)
get_property(amalgam GLOBAL PROPERTY amalgam)
file(READ "${CMAKE_CURRENT_LIST_DIR}/../include/kvsize/kvsize.hpp" entry)
string(REGEX REPLACE "^.*#pragma once\n" "" entry "${entry}")
string(REGEX MATCH "kvsize/v[0-9_]+\\.hpp" version_header "${amalgam}")
file(WRITE "${OUTPUT}" "// kvsize as one header. Written by cmake/single_header.cmake; do not edit.
#pragma once

// The opt-in headers include the core piece by piece. Where this release's pieces are on the include path, they are
// used here too, so that nothing is defined twice.
#if __has_include(<${version_header}>)
${entry}
#else
${amalgam}
#endif
")
