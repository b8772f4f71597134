// Reads the header of one safetensors file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "kvsize/io/json.hpp"
#include "kvsize/io/safetensors/totals.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr std::uint64_t max_safetensors_header = 100'000'000;  // the format's own limit

inline bool looks_like_safetensors(std::string_view start) {
    return start.size() > 8 && start[8] == '{' && contains(start.substr(0, 8), {"\0", 1});
}

// A header is {"name": {"dtype": text, "shape": [n...], "data_offsets": [begin, end]}, ...}.
class SafetensorsHandler : public JsonHandler {
public:
    explicit SafetensorsHandler(CheckpointTotals& totals) : totals_(totals) {}

    bool key(std::string& text) {
        if (nesting_ == 1) {
            name_.swap(text);
            entry_ = {};
            in_metadata_ = name_ == "__metadata__";
        }
        if (nesting_ <= 2) {
            const std::string_view name = nesting_ == 2 && !in_metadata_ ? std::string_view(text) : "";
            field_ = name == "dtype"          ? Field::dtype
                     : name == "shape"        ? Field::shape
                     : name == "data_offsets" ? Field::offsets
                                              : Field::other;
        }
        return true;
    }

    bool string(std::string& text) {
        if (field_ != Field::dtype || nesting_ != 2) return other_value();
        dtype_.swap(text);
        entry_.has_dtype = true;
        return true;
    }

    bool number_unsigned(std::uint64_t n) {
        if (nesting_ == 3 && field_ == Field::shape) {
            entry_.elements = saturating_multiply(entry_.elements, n);
        } else if (nesting_ == 3 && field_ == Field::offsets && entry_.offset_count < 2) {
            entry_.offsets[entry_.offset_count++] = n;
        } else {
            return other_value();
        }
        return true;
    }

    bool null() { return other_value(); }
    bool boolean(bool /*value*/) { return other_value(); }
    bool number_integer(std::int64_t /*value*/) { return other_value(); }
    bool number_float(double /*value*/, const std::string& /*text*/) { return other_value(); }
    bool start_object(std::size_t /*size*/) {
        return ++nesting_ <= max_json_nesting || fail("is nested past the limit of 64 levels");
    }
    bool start_array(std::size_t size) {
        entry_.has_shape = entry_.has_shape || field_ == Field::shape;
        return (nesting_ != 1 || other_value()) && start_object(size);
    }
    bool end_array() { return --nesting_ != 0; }
    bool end_object() { return --nesting_ != 1 || in_metadata_ || finish_tensor(); }

    std::uint64_t data_end = 0;
    Bytes data_sum{};

private:
    enum class Field : std::uint8_t { other, dtype, shape, offsets };

    struct Entry {
        bool has_dtype = false;
        bool has_shape = false;
        std::uint64_t elements = 1;
        std::uint64_t offsets[2] = {};
        std::size_t offset_count = 0;
    };

    static std::uint64_t bits_of(std::string_view dtype) {
        // clang-format off
        static constexpr std::pair<std::string_view, std::uint64_t> widths[] = {
            {"BF16", 16}, {"F32", 32}, {"F8_E4M3", 8}, {"F16", 16}, {"U8", 8}, {"I32", 32}, {"U32", 32}, {"I8", 8},
            {"BOOL", 8}, {"I16", 16}, {"U16", 16}, {"I64", 64}, {"U64", 64}, {"F64", 64}, {"C64", 64}, {"F8_E5M2", 8},
            {"F8_E8M0", 8}, {"F8_E4M3FNUZ", 8}, {"F8_E5M2FNUZ", 8}, {"F6_E2M3", 6}, {"F6_E3M2", 6}, {"F4", 4}};
        // clang-format on
        for (const auto& [name, bits] : widths) {
            if (name == dtype) return bits;
        }
        return 0;
    }

    bool fail(const std::string& cause) {
        error = "tensor " + excerpt(name_) + " " + cause;
        return false;
    }

    bool other_value() { return in_metadata_ || (nesting_ > 1 && field_ == Field::other) || fail("is malformed"); }

    bool finish_tensor() {
        if (!entry_.has_dtype || !entry_.has_shape || entry_.offset_count != 2) {
            return fail("lacks dtype, shape or data_offsets");
        }
        const std::uint64_t bits = bits_of(dtype_);
        if (bits == 0) return fail("has the unknown tensor type " + excerpt(dtype_));
        const std::uint64_t size = entry_.offsets[1] - entry_.offsets[0];
        if (entry_.offsets[1] < entry_.offsets[0] || size > value_of(1024_TiB) ||
            saturating_multiply(entry_.elements, bits) != size * 8) {
            return fail("has data_offsets that do not match its shape and type");
        }
        if (contains(name_, ".lora_")) totals_.adapters += Bytes{size};
        data_end = greater(data_end, entry_.offsets[1]);
        data_sum += Bytes{size};
        totals_.add(identify_checkpoint_tensor(name_), TensorSum::of(dtype_, entry_.elements, Bytes{size}));
        return true;
    }

    CheckpointTotals& totals_;
    std::size_t nesting_ = 0;
    Field field_ = Field::other;
    bool in_metadata_ = false;
    std::string name_;
    std::string dtype_;
    Entry entry_;
};

inline Loaded<CheckpointTotals> read_safetensors(ByteSource& source) {
    if (const char* mistake = known_mistake(source)) return LoadError{mistake};
    if (!looks_like_safetensors(source.peek(9))) {
        return LoadError{"this is not a safetensors file, or it ends before its header"};
    }
    const auto length = little_endian<std::uint64_t>(source.peek(8).data());
    if (length > max_safetensors_header) {
        return LoadError{"the header's length (at byte 0) is past the limit of 100,000,000 bytes"};
    }
    source.skip(8);
    const auto count = static_cast<std::size_t>(length);
    if (source.size().value_or(unlimited) < 8 + length || source.peek(count).size() < count) {
        return LoadError{"the header is truncated: the file ends before byte " + std::to_string(8 + length)};
    }
    CheckpointTotals totals;
    SafetensorsHandler handler(totals);
    if (!stream_json(source.peek(count).substr(0, count), handler)) return LoadError{handler.error};
    if (handler.data_sum != Bytes{handler.data_end}) {
        return LoadError{"the tensors' data_offsets overlap or leave gaps"};
    }
    if (source.size().value_or(0) > saturating_add(8 + length, handler.data_end)) {
        return LoadError{"the file holds more data than its header describes"};
    }
    totals.lacks_data = source.size() && *source.size() - 8 - length < handler.data_end;
    return totals;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
