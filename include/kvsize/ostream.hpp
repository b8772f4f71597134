// Opt-in: sizes and counts on a stream.
#pragma once

#include <ostream>

#include "kvsize/size_text.hpp"

namespace kvsize {
inline namespace v0_2 {

inline std::ostream& operator<<(std::ostream& out, const SizeText& text) { return out << text.c_str(); }
inline std::ostream& operator<<(std::ostream& out, Bytes size) { return out << SizeText(size); }
inline std::ostream& operator<<(std::ostream& out, Tokens tokens) { return out << value_of(tokens); }
inline std::ostream& operator<<(std::ostream& out, Sequences sequences) { return out << value_of(sequences); }
inline std::ostream& operator<<(std::ostream& out, const Error& error) { return out << error.message; }

}  // namespace v0_2
}  // namespace kvsize
