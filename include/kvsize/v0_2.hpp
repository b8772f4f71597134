// The version. The file is named as the inline namespace is, so that the single header can find its own release.
#pragma once

namespace kvsize {
inline namespace v0_2 {
inline constexpr const char* version = "0.2.0";
}  // namespace v0_2
}  // namespace kvsize
