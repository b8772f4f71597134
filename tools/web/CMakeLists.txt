# The calculator as WebAssembly. `./build.sh web` configures this with emcmake.
cmake_minimum_required(VERSION 3.21)
project(kvsize_web LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
# At -Oz Emscripten forbids all inlining, which makes C++ half as large again.
set(CMAKE_CXX_FLAGS_MINSIZEREL "-Oz -finline-functions -DNDEBUG")
add_compile_options(-fwasm-exceptions)
# The module has one thread, never exits, and is the whole program. Saying so makes it smaller.
add_compile_options(-flto -fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination
  -fmerge-all-constants -fno-c++-static-destructors -fno-threadsafe-statics)

# The libraries are headers alone, so the host's copies serve. Its C library's, which lie beside them, must stay unseen.
function(kvsize_borrow target header)
  find_path(${header}_folder ${header} PATHS /usr/include /usr/local/include /opt/homebrew/include NO_CMAKE_FIND_ROOT_PATH)
  if(${header}_folder)
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/borrowed)
    file(CREATE_LINK ${${header}_folder}/${folder} ${PROJECT_BINARY_DIR}/borrowed/${folder} SYMBOLIC)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${PROJECT_BINARY_DIR}/borrowed)
    target_compile_definitions(${target} INTERFACE ${ARGN})
  endif()
endfunction()
kvsize_borrow(nlohmann_json::nlohmann_json nlohmann/json.hpp)
kvsize_borrow(CLI11::CLI11 CLI/CLI.hpp)
kvsize_borrow(fmt::fmt-header-only fmt/format.h FMT_HEADER_ONLY=1)

set(KVSIZE_BUILD_CALCULATOR ON CACHE BOOL "")
add_subdirectory(../.. kvsize EXCLUDE_FROM_ALL)

# wasm/terminal_commands.cpp stands in for these.
get_target_property(calculator_sources kvsize_calculator_library SOURCES)
list(FILTER calculator_sources EXCLUDE REGEX "(^|/)commands/[^/]+$")
set_target_properties(kvsize_calculator_library PROPERTIES SOURCES "${calculator_sources}")

add_executable(kvsize_web
  wasm/copies.cpp wasm/exports.cpp wasm/form.cpp wasm/lists.cpp wasm/plot.cpp wasm/shell.cpp wasm/view.cpp
  wasm/terminal_commands.cpp wasm/transport.cpp)
target_link_libraries(kvsize_web PRIVATE kvsize_hub kvsize_calculator_library fmt::fmt-header-only kvsize_warnings)
target_link_options(kvsize_web PRIVATE
  -fwasm-exceptions --no-entry -lworkerfs.js -sENVIRONMENT=worker -sMODULARIZE=1 -sEXPORT_ES6=1 -sUSE_ES6_IMPORT_META=0
  -sMALLOC=emmalloc -sALLOW_MEMORY_GROWTH=1 -sDYNAMIC_EXECUTION=0
  -sEXPORTED_FUNCTIONS=_kvsize_request,_kvsize_respond -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString)
set_target_properties(kvsize_web PROPERTIES OUTPUT_NAME kvsize UNITY_BUILD ON)
