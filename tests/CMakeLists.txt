kvsize_require(doctest)
option(KVSIZE_FUZZ "Build the libFuzzer targets (clang)" OFF)

add_library(kvsize_test_support INTERFACE)
target_include_directories(kvsize_test_support INTERFACE .)
target_compile_definitions(kvsize_test_support INTERFACE TESTS_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(kvsize_test_support INTERFACE kvsize::io kvsize_warnings)

add_library(doctest_main OBJECT unit/main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest kvsize_test_support)

# The tests that need only kvsize.hpp, which the single header must pass too.
function(add_core_tests target)
  target_sources(${target} PRIVATE static/guest.cpp static/stored.cpp)
  kvsize_compile_together(${target} static
    static/answers.cpp static/catalog.cpp static/encoders.cpp static/layouts.cpp static/published.cpp)
  kvsize_compile_together(${target} core unit/core.cpp unit/planning.cpp unit/serving_engines.cpp unit/vllm.cpp)
endfunction()

add_executable(unit_tests unit/llama_cpp.cpp)
add_core_tests(unit_tests)
kvsize_compile_together(unit_tests library
  unit/allocation.cpp unit/answers.cpp unit/hardware.cpp unit/mistakes.cpp unit/sglang.cpp unit/storage.cpp unit/units.cpp)
kvsize_compile_together(unit_tests readers
  unit/config.cpp unit/families.cpp unit/folders.cpp unit/gguf.cpp unit/module_patterns.cpp
  unit/quantization.cpp unit/regex.cpp unit/safetensors.cpp)
target_link_libraries(unit_tests PRIVATE doctest_main kvsize_calculator_library)
add_test(NAME unit COMMAND unit_tests)

add_executable(recorded_tests)
kvsize_compile_together(recorded_tests recorded
  unit/llama_lines.cpp unit/llama_recorded.cpp unit/sglang_recorded.cpp unit/vllm_recorded.cpp)
target_link_libraries(recorded_tests PRIVATE doctest_main kvsize_calculator_library)
foreach(engine llama sglang vllm)
  add_test(NAME ${engine}_recorded COMMAND recorded_tests --source-file=*/unit/${engine}_*)
endforeach()

add_executable(config_probe EXCLUDE_FROM_ALL differential/config_probe.cpp)
target_link_libraries(config_probe PRIVATE kvsize_test_support)

if(KVSIZE_FUZZ)
  add_subdirectory(fuzz)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
function(add_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "KVSIZE=$<TARGET_FILE:kvsize_calculator>;KVSIZE_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
  if(nlohmann_json_SOURCE_DIR)  # it was fetched, and the compilers that the test runs must find it too
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT CPLUS_INCLUDE_PATH=${nlohmann_json_SOURCE_DIR}/include)
  endif()
endfunction()
foreach(name advice calculator engine_commands hub local_stores machines mishaps)
  add_python_test(${name})
endforeach()

# The rest try the compiler and CMake, which sanitizers have nothing to say about.
if(CMAKE_CXX_FLAGS MATCHES "sanitize")
  return()
endif()
add_executable(small_stack support/small_stack.cpp)
target_link_libraries(small_stack PRIVATE compiled_readers kvsize_test_support)

foreach(name compilers docs emit limits vendoring)
  add_python_test(${name})
endforeach()

set_tests_properties(compilers vendoring PROPERTIES COST 100)  # the longest start first

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
set(single_header ${CMAKE_CURRENT_BINARY_DIR}/single/kvsize/kvsize.hpp)
add_custom_command(OUTPUT ${single_header} DEPENDS ${headers}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${single_header} -P ${PROJECT_SOURCE_DIR}/cmake/single_header.cmake)
add_executable(single_header_tests ${single_header} $<TARGET_OBJECTS:doctest_main>)
add_core_tests(single_header_tests)
target_include_directories(single_header_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/single .)
target_link_libraries(single_header_tests PRIVATE doctest::doctest kvsize_warnings)
add_test(NAME single_header COMMAND single_header_tests)
