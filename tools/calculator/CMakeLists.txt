kvsize_require(CLI11)
kvsize_require(fmt)
find_package(Threads REQUIRED)

add_library(kvsize_calculator_library STATIC)
kvsize_compile_together(kvsize_calculator_library base
  calculator.cpp machine.cpp output_file.cpp source.cpp text.cpp this_machine.cpp
  hub/address.cpp hub/find.cpp hub/local_stores.cpp hub/ollama.cpp hub/quantizations.cpp)
kvsize_compile_together(kvsize_calculator_library commands
  commands/compare.cpp commands/compare_engines.cpp commands/emit.cpp commands/list.cpp commands/shortlist.cpp)
kvsize_compile_together(kvsize_calculator_library engines engines/command.cpp engines/generic.cpp engines/transformers.cpp)
kvsize_compile_together(kvsize_calculator_library llama_cpp engines/llama_cpp.cpp engines/llama_cpp_line.cpp)
kvsize_compile_together(kvsize_calculator_library sglang engines/sglang.cpp engines/sglang_table.cpp)
kvsize_compile_together(kvsize_calculator_library vllm engines/vllm.cpp engines/vllm_cache_flags.cpp
                        engines/vllm_json.cpp engines/vllm_table.cpp)
kvsize_compile_together(kvsize_calculator_library flags_and_report
  flags/advice.cpp flags/config_file.cpp flags/parse.cpp flags/values.cpp
  report/chart.cpp report/explain.cpp report/headline.cpp report/json.cpp report/page.cpp report/report.cpp)
target_include_directories(kvsize_calculator_library PUBLIC .)
target_link_libraries(kvsize_calculator_library PUBLIC kvsize::io PRIVATE CLI11::CLI11 fmt::fmt-header-only kvsize_warnings)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # A group is so large that g++ would stop inlining before it came to the readers' comparisons of short strings.
  target_compile_options(kvsize_calculator_library PRIVATE --param=inline-unit-growth=100)
endif()

# The hub's client. A program that links it supplies the transport of hub/http.hpp.
add_library(kvsize_hub OBJECT)
kvsize_compile_together(kvsize_hub hub hub/file_start.cpp hub/network.cpp hub/repository.cpp hub/saved.cpp hub/session.cpp)
target_link_libraries(kvsize_hub PRIVATE kvsize_calculator_library fmt::fmt-header-only kvsize_warnings)

if(EMSCRIPTEN)
  return()  # the web page needs only the libraries
endif()

kvsize_require_libyaml()
add_executable(kvsize_calculator)
kvsize_compile_together(kvsize_calculator main main.cpp hub/curl.cpp yaml.cpp)
target_link_libraries(kvsize_calculator PRIVATE
  kvsize_hub kvsize_calculator_library yaml fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS} kvsize_warnings)
set_target_properties(kvsize_calculator PROPERTIES OUTPUT_NAME kvsize RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The tables of families and models are full of pointers. Relocating them at each start would take a quarter of an
# answer's time, so the program has a fixed address unless CMAKE_POSITION_INDEPENDENT_CODE asks otherwise.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_POSITION_INDEPENDENT_CODE)
  target_link_options(kvsize_calculator PRIVATE -no-pie)
endif()

# Loading libstdc++ would take longer than answering does, and would tie the program to this machine's version.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" KVSIZE_HAS_STATIC_RUNTIME)
  if(KVSIZE_HAS_STATIC_RUNTIME)
    target_link_options(kvsize_calculator PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
