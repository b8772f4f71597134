// The header of a GGUF file, versions 2 and 3.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kvsize/io/byte_source.hpp"
#include "kvsize/io/gguf/metadata.hpp"
#include "kvsize/io/gguf/tensor_types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr std::uint64_t max_gguf_header = std::uint64_t{256} << 20U;
inline constexpr std::uint64_t max_gguf_keys = 16'384;
inline constexpr std::uint64_t max_gguf_tensors = 2'000'000;
inline constexpr std::size_t max_gguf_named_tensors = 65'536;  // far above any model; names would triple the memory
inline constexpr std::uint64_t max_gguf_name = 1024;
inline constexpr int max_gguf_nesting = 8;

class GgufHeader : public GgufMetadata {
public:
    // Long strings and long arrays, such as the vocabulary, are passed over.
    struct Value {
        std::optional<std::string> text;
        std::optional<std::uint64_t> length;
        std::vector<std::int64_t> integers;
    };

    bool contains(const std::string& key) const override { return values.count(key) != 0; }
    std::optional<std::string> text(const std::string& key) const override { return find(key).text; }
    std::optional<std::uint64_t> array_length(const std::string& key) const override { return find(key).length; }
    std::optional<std::int64_t> integer(const std::string& key, std::uint32_t index) const override {
        const Value& value = find(key);
        if (!value.length) index = 0;
        return index < value.integers.size() ? std::optional(value.integers[index]) : std::nullopt;
    }

    std::map<std::string, Value> values;
    std::vector<Tensor> tensors;
    std::vector<std::string> names;  // of the tensors, unless there are too many to keep
    std::map<std::uint32_t, Bytes> bytes_by_type;
    bool lacks_data = false;  // the file is shorter than its tensor table says

private:
    const Value& find(const std::string& key) const {
        static const Value absent;
        const auto found = values.find(key);
        return found != values.end() ? found->second : absent;
    }
};

class GgufParser {
public:
    explicit GgufParser(ByteSource& source)
        : source_(source), limit_(lesser(source.size().value_or(max_gguf_header), max_gguf_header)) {}

    Loaded<GgufHeader> parse() {
        if (take(4) != "GGUF") return LoadError{"this is not a GGUF file"};
        const auto version = read<std::uint32_t>();
        if (ok() && version != 0 && (version & 0xFFFFU) == 0) {
            return LoadError{"the byte order is big-endian; only little-endian GGUF is read"};
        }
        if (ok() && version != 2 && version != 3) {
            return LoadError{"GGUF version " + std::to_string(version) + " is not supported (2 and 3 are)"};
        }
        const std::uint64_t tensor_count = read_count("tensors", 24, max_gguf_tensors);
        const std::uint64_t key_count = read_count("keys", 13, max_gguf_keys);
        for (std::uint64_t i = 0; i < key_count && ok(); ++i) read_pair();

        place_ = "general.alignment";
        const std::int64_t alignment = header_.integer(place_, 0).value_or(32);
        alignment_ = static_cast<std::uint64_t>(alignment);
        if (alignment <= 0 || (alignment_ & (alignment_ - 1)) != 0) fail("the alignment is not a power of two");
        if (source_.size() && ok()) header_.tensors.reserve(static_cast<std::size_t>(tensor_count));
        for (std::uint64_t i = 0; i < tensor_count && ok(); ++i) read_tensor();
        if (!ok()) return LoadError{error_};

        const std::uint64_t end = saturating_add(round_up(source_.offset(), alignment_), data_end_);
        const auto sample =
            lesser<std::uint64_t>(end - source_.offset(), 1U << 16U);  // a stream is not read to its end
        header_.lacks_data = data_end_ != 0 && (source_.size() ? *source_.size() < end : !source_.skip(sample));
        return std::move(header_);
    }

private:
    enum Type : std::uint32_t { u8, i8, u16, i16, u32, i32, float32, boolean, string, array, u64, i64, float64 };
    // For a string or an array, the least that it can take.
    static constexpr std::uint64_t widths[] = {1, 1, 2, 2, 4, 4, 4, 1, 8, 12, 8, 8, 8};

    bool ok() const { return error_.empty(); }

    void fail(const std::string& cause) {
        if (!ok()) return;
        error_ = cause + " (at byte " + std::to_string(source_.offset()) +
                 (place_.empty() ? "" : ", in " + excerpt(place_)) + ")";
    }

    void fail_short() { fail("the header is truncated: the file ends early"); }

    // Whether `count` items of `width` bytes can follow.
    bool has_room(std::uint64_t count, std::uint64_t width) {
        if (source_.offset() <= limit_ && count <= (limit_ - source_.offset()) / width) return ok();
        if (limit_ == max_gguf_header) fail("the header is past the limit of 256 MiB");
        fail_short();
        return false;
    }

    std::string_view take(std::size_t count) {
        const std::string_view bytes = has_room(count, 1) ? source_.peek(count).substr(0, count) : std::string_view{};
        if (bytes.size() < count) fail_short();
        source_.skip(bytes.size());
        return bytes;
    }

    void skip(std::uint64_t count, std::uint64_t width) {
        if (has_room(count, width) && !source_.skip(count * width)) fail_short();
    }

    template <class Integer>
    Integer read() {
        const std::string_view bytes = take(sizeof(Integer));
        return ok() ? little_endian<Integer>(bytes.data()) : 0;
    }

    std::uint64_t read_count(const std::string& what, std::uint64_t width, std::uint64_t most) {
        const auto count = read<std::uint64_t>();
        if (count > most) fail(std::to_string(count) + " " + what + " are past the limit of " + std::to_string(most));
        return has_room(count, width) ? count : 0;
    }

    void read_name() { place_ = take(static_cast<std::size_t>(read_count("bytes in a name", 1, max_gguf_name))); }

    Type read_type() {
        const auto type = read<std::uint32_t>();
        if (type > float64) fail("unknown value type " + std::to_string(type));
        return ok() ? static_cast<Type>(type) : u8;
    }

    // The vocabulary is most of a header, so its strings are walked in place, a buffer at a time.
    void skip_strings(std::uint64_t count) {
        while (count != 0 && ok()) {
            const std::string_view bytes = source_.peek(8);
            std::size_t at = 0;
            for (; count != 0 && bytes.size() - at >= 8; --count) {
                const auto length = little_endian<std::uint64_t>(bytes.data() + at);
                if (length > bytes.size() - at - 8) break;
                at += 8 + static_cast<std::size_t>(length);
            }
            skip(at, 1);
            if (count == 0) break;
            skip(read<std::uint64_t>(), 1);
            --count;
        }
    }

    std::int64_t read_integer(Type type) {
        switch (type) {
            case i8: return static_cast<std::int8_t>(read<std::uint8_t>());
            case u16: return read<std::uint16_t>();
            case i16: return static_cast<std::int16_t>(read<std::uint16_t>());
            case u32: return read<std::uint32_t>();
            case i32: return static_cast<std::int32_t>(read<std::uint32_t>());
            case u64:
            case i64: return static_cast<std::int64_t>(read<std::uint64_t>());
            default: return read<std::uint8_t>();
        }
    }

    // llama.cpp loads files that hold a count as a float, where it does not read that key.
    void read_whole_float(GgufHeader::Value& value) {
        const auto bits = read<std::uint32_t>();
        float number = 0;
        std::memcpy(&number, &bits, sizeof number);
        if (number >= 0 && number < 1e7F && !(std::floor(number) < number)) {
            value.integers.push_back(static_cast<std::int64_t>(number));
        }
    }

    void read_items(Type type, std::uint64_t count, GgufHeader::Value& value, int nesting) {
        if (!has_room(count, widths[type])) return;
        if (type == array) {
            if (nesting == max_gguf_nesting) fail("arrays are nested past the limit of 8");
            for (std::uint64_t i = 0; i < count && ok(); ++i) {
                const Type item = read_type();
                const auto length = read<std::uint64_t>();
                if (nesting == 0) value.length = length;
                read_items(item, length, value, nesting + 1);
            }
        } else if (type == string && nesting == 0) {
            const auto length = read<std::uint64_t>();
            if (length <= max_gguf_name) value.text = take(static_cast<std::size_t>(length));
            if (length > max_gguf_name) skip(length, 1);
        } else if (type == string) {
            skip_strings(count);
        } else if (type == float32 && nesting == 0) {
            read_whole_float(value);
        } else if (type == float32 || type == float64 || count > max_layers || nesting > 1) {
            skip(count, widths[type]);
        } else {
            for (std::uint64_t i = 0; i < count; ++i) value.integers.push_back(read_integer(type));
        }
    }

    void read_pair() {
        read_name();
        const auto [entry, fresh] = header_.values.try_emplace(place_);
        if (!fresh) fail("the key is given twice");
        read_items(read_type(), 1, entry->second, 0);
    }

    void read_tensor() {
        read_name();
        const auto rank = read<std::uint32_t>();
        if (rank > 4) fail("a tensor has more than 4 dimensions");
        std::uint64_t extents[4] = {1, 1, 1, 1};
        for (std::uint32_t i = 0; i < rank && ok(); ++i) extents[i] = read<std::uint64_t>();
        const auto type = read<std::uint32_t>();
        const auto offset = read<std::uint64_t>();
        const TensorType layout = tensor_type(type);
        if (layout.blocks.empty()) fail("unknown tensor type " + std::to_string(type));
        if (!ok()) return;

        Tensor tensor{Role::vector, Section::text, no_layer,
                      extents[1],   extents[0],    saturating_multiply(extents[2], extents[3])};
        tensor.stored = layout.bytes(tensor.columns) * tensor.rows * tensor.count;
        if (!layout.blocks.divides(tensor.columns)) {
            fail("the block size of a tensor's type does not divide its rows");
        }
        if (tensor.stored > 1024_TiB || offset > value_of(1024_TiB)) fail("a tensor is too large");
        // ggml insists on this too. It also catches a shape or type that is not that of the data.
        if (offset != round_up(data_end_, alignment_)) fail("a tensor does not begin where the one before it ends");
        identify_gguf_tensor(place_, tensor);
        header_.tensors.push_back(tensor);
        if (header_.names.size() < max_gguf_named_tensors) header_.names.push_back(place_);
        header_.bytes_by_type[type] += tensor.stored;
        data_end_ = offset + value_of(tensor.stored);
    }

    ByteSource& source_;
    std::uint64_t limit_;
    GgufHeader header_;
    std::string place_;  // the key or tensor being read
    std::string error_;
    std::uint64_t alignment_ = 0;
    std::uint64_t data_end_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
