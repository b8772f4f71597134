kvsize_require(CLI11)
find_package(Threads REQUIRED)

add_executable(kvsize_calculator
  chart.cpp compare.cpp emit.cpp engine_syntax.cpp explain.cpp flags.cpp generic.cpp generic_verdict.cpp hardware.cpp
  list.cpp llama_cpp.cpp main.cpp report.cpp report_json.cpp report_text.cpp source.cpp text.cpp transformers.cpp
  values.cpp vllm.cpp)
target_link_libraries(kvsize_calculator PRIVATE kvsize::io CLI11::CLI11 Threads::Threads kvsize_warnings)
set_target_properties(kvsize_calculator PROPERTIES OUTPUT_NAME kvsize RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Loading libstdc++ would take longer than answering does, and would tie the program to this machine's version.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" KVSIZE_HAS_STATIC_RUNTIME)
  if(KVSIZE_HAS_STATIC_RUNTIME)
    target_link_options(kvsize_calculator PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
