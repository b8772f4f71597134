// Files as the readers use them: listed once, and with the name of the file in every error.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/byte_source.hpp"
#include "kvsize/io/shards.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

using FileNames = std::set<std::string>;

class Listing {
public:
    static Loaded<Listing> of(Files& files) {
        Loaded<std::vector<Files::Entry>> entries = files.list();
        if (!entries) return in_file(files.locate(""), entries.error());
        Listing listing(files);
        for (Files::Entry& entry : *entries) listing.sizes_.emplace(std::move(entry.name), entry.size);
        return listing;
    }

    bool has(const std::string& name) const { return sizes_.count(name) != 0; }
    std::uint64_t size(const std::string& name) const { return has(name) ? sizes_.at(name) : 0; }

    FileNames with_extension(std::string_view extension) const {
        FileNames names;
        for (const auto& [name, size] : sizes_) {
            if (has_extension(name, extension)) names.insert(names.end(), name);
        }
        return names;
    }

    // Every shard of the series that `name` is in, whether or not it exists; or just `name`.
    FileNames series_of(const std::string& name) const {
        constexpr std::uint64_t most_shards = 99'999;
        const std::optional<ShardName> shard = parse_shard_name(name);
        if (!shard || shard->count == 0 || shard->count > most_shards || shard->number > shard->count) return {name};
        // Some series count from 0, and then end at either the count or one before it.
        const bool from_zero = has(shard->with_number(0));
        const std::uint64_t last =
            from_zero && !has(shard->with_number(shard->count)) ? shard->count - 1 : shard->count;
        FileNames names;
        for (std::uint64_t n = from_zero ? 0 : 1; n <= last; ++n) names.insert(shard->with_number(n));
        return names;
    }

    // The first name that is present of each series among `names`.
    static std::vector<std::string> series_leaders(const FileNames& names) {
        std::vector<std::string> leaders;
        FileNames seen;
        for (const std::string& name : names) {
            const std::optional<ShardName> shard = parse_shard_name(name);
            if (seen.insert(shard ? shard->before + shard->after : name).second) leaders.push_back(name);
        }
        return leaders;
    }

    LoadError error_in(const std::string& name, LoadError error) const {
        return in_file(files_->locate(name), std::move(error));
    }

    // What `parse(ByteSource&)` makes of a file, which is some Loaded<T>.
    template <class Parser>
    auto read(const std::string& name, Parser parse) const -> decltype(parse(std::declval<ByteSource&>())) {
        if (!has(name)) {
            return error_in(name, {parse_shard_name(name) ? "this shard is missing" : "this file is missing"});
        }
        ByteSource source(*files_, {name, size(name)});
        auto result = parse(source);
        if (source.failure()) return error_in(name, *source.failure());
        if (!result) return error_in(name, result.error());
        return result;
    }

private:
    explicit Listing(Files& files) : files_(&files) {}

    Files* files_;
    std::map<std::string, std::uint64_t> sizes_;
};

// "a/b/" of "a/b/c", and nothing of "c".
inline std::string folder_part(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
