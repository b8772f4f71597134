// Usage: emit_model MODEL NAME OUTPUT [FAMILY]
// `kvsize emit` without the rest of the calculator, for kvsize_add_model.
#include <fstream>
#include <iostream>
#include <kvsize/io.hpp>
#include <kvsize/io/emit.hpp>

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    const auto file = kvsize::load_model(argv[1], {argc > 4 ? argv[4] : ""});
    const auto header = file ? kvsize::emit_header(*file, argv[2]) : file.error();
    if (header && std::ofstream(argv[3], std::ios::binary) << *header << std::flush) return 0;
    std::cerr << "kvsize: " << kvsize::printable(header ? "cannot write the header" : header.error().message) << '\n';
    return 2;
}
