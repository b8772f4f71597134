kvsize_require(benchmark)

add_executable(benchmarks queries.cpp readers.cpp)
target_link_libraries(benchmarks PRIVATE kvsize::io kvsize_warnings benchmark::benchmark_main)
target_include_directories(benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_package(llama CONFIG QUIET)
if(llama_FOUND)
  target_compile_definitions(benchmarks PRIVATE WITH_GGML)
  target_link_libraries(benchmarks PRIVATE llama)
endif()
