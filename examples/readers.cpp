// kvsize's readers, compiled once for the whole program.
#include <kvsize/io/compiled_definitions.hpp>
