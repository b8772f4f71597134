// Which safetensors files make up a model, and what they hold together.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kvsize/io/listing.hpp"
#include "kvsize/io/load_options.hpp"
#include "kvsize/io/safetensors/header.hpp"
#include "kvsize/io/safetensors/shortfall.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr const char* safetensors_index = "model.safetensors.index.json";
inline constexpr std::size_t max_index_bytes = std::size_t{128} << 20U;
inline constexpr std::size_t max_bytes_of_shard_names = std::size_t{4} << 20U;

// An index is megabytes of tensor names, of which only the files matter. Its total_size cannot be trusted.
inline Loaded<FileNames> read_index(ByteSource& source) {
    struct Handler : JsonHandler {
        FileNames names;
        std::size_t name_bytes = 0;
        bool string(std::string& text) {
            if (!ends_with(text, ".safetensors")) return true;
            const auto [name, is_new] = names.insert(starts_with(text, "./") ? text.substr(2) : text);
            if (is_new) name_bytes += name->size();
            if (name_bytes > max_bytes_of_shard_names) error = "the index is past the limit of 4 MiB of files' names";
            return error.empty();
        }
    } handler;
    if (const char* mistake = known_mistake(source)) return LoadError{mistake};
    if (source.size().value_or(0) > max_index_bytes) return LoadError{"the index is past the limit of 128 MiB"};
    const std::string_view text = source.peek(max_index_bytes);
    if (!stream_json(text, handler)) return LoadError{handler.error};
    for (const std::string& name : handler.names) {
        if (path_of(name).has_root_path() || contains(name, "../") || contains(name, "..\\")) {
            return LoadError{"the shard " + excerpt(name) + " is outside the folder"};
        }
    }
    return std::move(handler.names);
}

// The safetensors directly in `folder`, which is empty or ends with a slash.
inline FileNames safetensors_in(const Listing& files, const std::string& folder) {
    FileNames names;
    for (const std::string& name : files.with_extension(".safetensors")) {
        if (folder_part(name) == folder && name != folder + "adapter_model.safetensors") names.insert(name);
    }
    return names;
}

// Such shards are read one at a time, so that memory does not grow with the number of threads.
inline bool has_large_header(ByteSource& source) {
    const std::string_view start = source.peek(9);
    return looks_like_safetensors(start) && little_endian<std::uint64_t>(start.data()) > value_of(2_MiB);
}

class CheckpointReader {
public:
    // `described` is what the folder's config.json says; it has no layers if there is none, or its family is unknown.
    CheckpointReader(const Listing& files, std::string folder, const ModelFile& described, const LoadOptions& options)
        : files_(files),
          folder_(std::move(folder)),
          described_(described),
          options_(options),
          present_(safetensors_in(files, folder_)) {}

    // `named` is the file that was asked for, or empty for the folder's model.
    Loaded<CheckpointTotals> read(const std::string& named) {
        if (!named.empty()) present_.insert(named);
        const std::string first = named.empty() ? likeliest() : named;
        const FileNames series = files_.series_of(first);
        if (series != present_) {
            const Loaded<FileNames> listed = indexed(named);
            if (!listed) return listed.error();
            if (!listed->empty()) return sum(*listed);
        }
        Loaded<CheckpointTotals> totals = sum(series);
        if (!totals) return totals;
        if (series != present_) return with_other_files(*std::move(totals), first, !named.empty());
        // An index can take as long to read as the headers, and has nothing to add to a model that is seen to be whole.
        if (is_whole(*totals)) return totals;
        const Loaded<FileNames> listed = indexed(named);
        if (!listed) return listed.error();
        return listed->empty() || *listed == series ? std::move(totals) : sum(*listed);
    }

private:
    bool is_standard(const std::string& name) const {
        const std::optional<ShardName> shard = parse_shard_name(name);
        return name == folder_ + "model.safetensors" || (shard && starts_with(shard->before, folder_ + "model"));
    }

    std::string likeliest() const {
        if (present_.count(folder_ + "model.safetensors") != 0) return folder_ + "model.safetensors";
        const auto standard =
            std::find_if(present_.begin(), present_.end(), [this](auto& name) { return is_standard(name); });
        return standard != present_.end() ? *standard : *present_.begin();
    }

    bool is_whole(const CheckpointTotals& totals) const {
        const Model& model = described_.model;
        const auto is_draft = [&](const auto& entry) { return entry.first.first == model.depth(); };
        const bool has_drafts =
            totals.unused.bytes != Bytes{0} || std::any_of(totals.text.begin(), totals.text.end(), is_draft);
        const bool needs_tower = model.tower || model.has(Trait::unmodelled_tower);
        return model.depth() != 0 && shortfall(totals, described_).empty() && (has_drafts || model.draft_layers == 0) &&
               (totals.tower.bytes != Bytes{0} || !needs_tower);
    }

    // Empty if there is no index, or if it does not describe these files: converters copy their source's along.
    Loaded<FileNames> indexed(const std::string& named) const {
        if (!files_.has(folder_ + safetensors_index)) return FileNames{};
        Loaded<FileNames> leaves = files_.read(folder_ + safetensors_index, read_index);
        if (!leaves) return leaves;
        FileNames listed;
        for (const std::string& leaf : *leaves) listed.insert(folder_ + leaf);
        const bool any_present =
            std::any_of(listed.begin(), listed.end(), [this](auto& name) { return files_.has(name); });
        // transformers takes model.safetensors before it looks for an index.
        const std::string required = named.empty() ? folder_ + "model.safetensors" : named;
        if (!any_present || (files_.has(required) && listed.count(required) == 0)) listed.clear();
        return listed;
    }

    Loaded<CheckpointTotals> sum(const FileNames& names) const {
        struct Batch {
            CheckpointTotals totals;
            std::optional<LoadError> error;
            std::vector<std::string> large;  // shards that are left for later
        };
        const std::vector<std::string> shards(names.begin(), names.end());
        for (const std::string& name : shards) {
            if (!files_.has(name)) return files_.read(name, read_safetensors);  // its error, before any time is spent
        }
        constexpr std::size_t most_batches = 256;
        std::vector<Batch> batches(options_.run_tasks ? std::clamp<std::size_t>(shards.size(), 1, most_batches) : 1);
        const auto read_batch = [&](std::size_t index) {
            Batch& batch = batches[index];
            const std::size_t end = (index + 1) * shards.size() / batches.size();
            for (std::size_t i = index * shards.size() / batches.size(); i < end && !batch.error; ++i) {
                const Loaded<CheckpointTotals> shard = files_.read(shards[i], [&](ByteSource& source) {
                    if (!has_large_header(source)) return read_safetensors(source);
                    batch.large.push_back(shards[i]);
                    return Loaded<CheckpointTotals>(std::in_place);
                });
                if (shard) batch.totals.merge(*shard);
                if (!shard) batch.error = shard.error();
            }
        };
        batches.size() > 1 ? options_.run_tasks(batches.size(), read_batch) : read_batch(0);

        CheckpointTotals totals;
        for (const Batch& batch : batches) {
            if (batch.error) return *batch.error;
            totals.merge(batch.totals);
            for (const std::string& name : batch.large) {
                const Loaded<CheckpointTotals> shard = files_.read(name, read_safetensors);
                if (!shard) return shard.error();
                totals.merge(*shard);
            }
        }
        totals.arrange_for(described_.model);
        return totals;
    }

    // Whether two sets of files are mostly the same modules. Parts of one model can share a layer's experts and norms.
    static bool is_copy(const CheckpointTotals& a, const CheckpointTotals& b) {
        const auto modules_shared = [](const CheckpointTotals& of, const CheckpointTotals& with) {
            return std::count_if(of.text.begin(), of.text.end(), [&](const auto& entry) {
                const Role role = entry.first.second;
                return role != Role::vector && !is_routed(role) && with.text.count(entry.first) != 0;
            });
        };
        return 2 * modules_shared(a, b) > lesser(modules_shared(a, a), modules_shared(b, b)) ||
               (!a.text.empty() && a.text.size() == b.text.size() && modules_shared(a, a) + modules_shared(b, b) == 0);
    }

    // With no index, the other files join the first if they hold what it lacks.
    Loaded<CheckpointTotals> with_other_files(CheckpointTotals totals, const std::string& first, bool named) const {
        if (named && !files_.has(folder_ + "config.json")) return totals;  // they could be anything
        const FileNames counted = files_.series_of(first);
        const bool known = described_.model.depth() != 0;
        for (const std::string& leader : Listing::series_leaders(present_)) {
            if (counted.count(leader) != 0) continue;
            const bool text_is_whole = known && shortfall(totals, described_).empty();
            const Loaded<CheckpointTotals> other = sum(files_.series_of(leader));
            if (!other && text_is_whole && (named || is_standard(first))) continue;
            if (!other) return other.error();
            if (!is_copy(totals, *other)) {
                if (!text_is_whole || adds_a_section(totals, *other)) totals.merge(*other);
            } else if (!named && (!is_standard(first) || (is_standard(leader) && parse_shard_name(first)))) {
                return files_.error_in(
                    folder_, {"there are several safetensors files of the same weights (" + excerpt(first) + ", " +
                              excerpt(leader) + "), and no index says which to use; name one"});
            }
        }
        return totals;
    }

    // A tower or draft layers in a file of their own.
    bool adds_a_section(const CheckpointTotals& totals, const CheckpointTotals& other) const {
        const auto is_draft = [&](const auto& entry) {
            return entry.first.first != no_layer && entry.first.first >= described_.model.depth();
        };
        return std::all_of(other.text.begin(), other.text.end(), is_draft) &&
               (other.tower.bytes == Bytes{0} || totals.tower.bytes == Bytes{0});
    }

    const Listing& files_;
    std::string folder_;
    const ModelFile& described_;
    const LoadOptions& options_;
    FileNames present_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
