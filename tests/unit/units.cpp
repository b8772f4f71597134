// The arithmetic of sizes and counts.
#include <atomic>
#include <kvsize/ostream.hpp>
#include <limits>
#include <sstream>

#include "support/checks.hpp"

using namespace support;

// A fraction scales, and rounds up.
static_assert(1_GiB * 1.25 == 1280_MiB && 1.25F * 1_GiB == 1280_MiB);
static_assert(24_GiB * 0.9 == Bytes{23'192'823'399});  // 23,192,823,398.4
static_assert(Bytes{100} * 1.1 == Bytes{110} && Bytes{1} * 0.001 == Bytes{1} && 1_GiB * 0.0 == Bytes{0});
static_assert(1.5_GiB == 1536_MiB && 1.1_GB == 1100_MB && 0.07_TB == 70_GB);

// `/` rounds down, and divide_up up.
static_assert(Bytes{10} / 3 == Bytes{3} && divide_up(Bytes{10}, 3) == Bytes{4});
static_assert(Bytes{11} / 2.5 == Bytes{4} && divide_up(Bytes{11}, 2.5) == Bytes{5});
static_assert(Bytes{110} / 1.1 == Bytes{100});
static_assert(5_GiB / 2_GiB == 2 && Tokens{100} / Tokens{16} == 6);

static_assert(Tokens{1000} + Tokens{24} == Tokens{1024} && Tokens{5} - Tokens{6} == Tokens{0});
static_assert(Tokens{100} * 3 == Tokens{300} && Tokens{101} / 2 == Tokens{50});
static_assert(round_up(Tokens{1000}, Tokens{256}) == Tokens{1024});
static_assert(round_down(Tokens{1000}, Tokens{256}) == Tokens{768});
static_assert(Sequences{2} + Sequences{3} == Sequences{5});

TEST_CASE("a factor or divisor that makes no sense gives a size that never fits") {
    const double not_a_number = std::numeric_limits<double>::quiet_NaN();
    CHECK(1_GiB * -0.5 == too_large);
    CHECK(Bytes{1} * -2 == too_large);
    CHECK(1_GiB * not_a_number == too_large);
    CHECK(1_GiB * std::numeric_limits<double>::infinity() == too_large);
    CHECK(1_GiB * 1e30 == too_large);
    CHECK(too_large * 0.5 == too_large);
    CHECK(too_large / 2 == too_large);
    CHECK(too_large / 1_GiB == 0);
    CHECK(1_GiB / 0 == too_large);
    CHECK(1_GiB / not_a_number == too_large);
    CHECK(round_up(1_GiB, Bytes{0}) == too_large);
}

TEST_CASE("a length with no limit keeps none") {
    const Tokens unlimited{value_of(too_large)};
    CHECK(unlimited + Tokens{1} == unlimited);
    CHECK(round_down(unlimited, Tokens{1024}) == unlimited);
}

TEST_CASE("sizes change in place") {
    const std::atomic<int> ranks{4};
    Bytes size = 10_GiB;
    CHECK((size -= 2_GiB) == 8_GiB);
    CHECK((size *= 0.5) == 4_GiB);
    CHECK((size /= ranks) == 1_GiB);
    CHECK((size -= 2_GiB) == Bytes{0});
}

TEST_CASE("sizes and counts print to a stream") {
    std::ostringstream out;
    out << 1.5_GiB << ", " << SizeText(1.5_GB, Units::decimal) << ", " << Tokens{8192} << ", " << Sequences{4};
    CHECK(out.str() == "1.50 GiB, 1.50 GB, 8192, 4");
}
