// Sizes as text, without a heap.
#pragma once

#include <cstdint>

#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class Units : std::uint8_t { binary, decimal };

// "2.00 GiB" or "2.15 GB", rounded to the nearest hundredth; "512 B" below the first unit.
class SizeText {
public:
    constexpr explicit SizeText(Bytes size, Units units = Units::binary) {
        if (size == too_large) {
            append("too large");
            return;
        }
        const std::uint64_t step = units == Units::binary ? 1024 : 1000;
        if (value_of(size) < step) {
            append_number(value_of(size));
            append(" B");
            return;
        }
        const char* prefix = units == Units::binary ? "KMGTP" : "kMGTP";
        std::uint64_t unit = step;
        for (; prefix[1] != '\0' && hundredths(size, unit) >= 100 * step; ++prefix) unit *= step;
        const std::uint64_t shown = hundredths(size, unit);
        append_number(shown / 100);
        append(shown % 100 < 10 ? ".0" : ".");
        append_number(shown % 100);
        append(" ");
        put(*prefix);
        append(units == Units::binary ? "iB" : "B");
    }

    constexpr const char* c_str() const { return text_; }

private:
    static constexpr std::uint64_t hundredths(Bytes size, std::uint64_t unit) {
        return value_of(size) / unit * 100 + (value_of(size) % unit * 100 + unit / 2) / unit;
    }
    constexpr void put(char c) {
        if (length_ < sizeof text_ - 1) text_[length_++] = c;
    }
    constexpr void append(const char* text) {
        for (; *text != '\0'; ++text) put(*text);
    }
    constexpr void append_number(std::uint64_t n) {
        std::uint64_t place = 1;
        while (n / place >= 10) place *= 10;
        for (; place != 0; place /= 10) put(static_cast<char>('0' + n / place % 10));
    }

    char text_[16] = {};
    unsigned length_ = 0;
};

}  // namespace v0_2
}  // namespace kvsize
