# kvsize_add_model(TARGET NAME MyModel CONFIG path/to/config.json [AS family])
#
# Lets TARGET include <MyModel.hpp>, which is written again whenever the model's file changes. The header comes from
# a small program that is built on first use. When cross-compiling, set KVSIZE_PROGRAM to a `kvsize` for the host.
include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")

function(kvsize_add_model target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;CONFIG;AS" "")
  if(NOT arg_NAME OR NOT arg_CONFIG OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: kvsize_add_model(TARGET NAME MyModel CONFIG config.json [AS family])")
  endif()
  get_filename_component(config "${arg_CONFIG}" ABSOLUTE)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/kvsize_models/${target}")
  set(header "${directory}/${arg_NAME}.hpp")
  file(MAKE_DIRECTORY "${directory}")

  if(KVSIZE_PROGRAM)
    set(program "${KVSIZE_PROGRAM}")
    set(arguments emit "${config}" --name ${arg_NAME} --output "${header}")
    if(arg_AS)
      list(APPEND arguments --as ${arg_AS})
    endif()
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "kvsize_add_model: when cross-compiling, set KVSIZE_PROGRAM to a kvsize built for this machine")
  else()
    if(NOT TARGET kvsize_emit)
      kvsize_require(nlohmann_json)
      add_executable(kvsize_emit EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/emit_model.cpp")
      target_link_libraries(kvsize_emit PRIVATE kvsize::kvsize nlohmann_json::nlohmann_json)
    endif()
    set(program kvsize_emit)
    set(arguments "${config}" ${arg_NAME} "${header}" ${arg_AS})
  endif()

  # A file that is swapped in can be older than the header, so compare on every build; an unchanged header is kept.
  string(REPLACE "${header}" "${header}.new" arguments "${arguments}")
  add_custom_target(kvsize_model_${target}_${arg_NAME}
    COMMAND ${program} ${arguments}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different "${header}.new" "${header}"
    BYPRODUCTS "${header}"
    COMMENT "Checking ${arg_NAME}.hpp against ${arg_CONFIG}"
    VERBATIM)
  add_dependencies(${target} kvsize_model_${target}_${arg_NAME})
  target_include_directories(${target} PRIVATE "${directory}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES kvsize::kvsize)
endfunction()
