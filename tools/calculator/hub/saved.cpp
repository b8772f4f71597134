#include "hub/saved.hpp"

#include <fmt/format.h>
#include <fstream>
#include <kvsize/io/hub_cache.hpp>
#include <random>

namespace calculator {
namespace {

namespace fs = std::filesystem;

// Names come from the server, so only their digests become paths.
std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

// An entry starts with this, which ties it to its key and its content.
std::string seal(const std::string& key, std::string_view bytes) { return digest(key) + digest(bytes); }

}  // namespace

SavedReads::SavedReads(const Host& host, const std::string& source) {
    const fs::path home = kvsize::home_folder(host.variable);
    const fs::path caches =
        kvsize::path_in_variable("XDG_CACHE_HOME", home.empty() ? home : home / ".cache", host.variable);
    const fs::path ours =
        kvsize::path_in_variable("KVSIZE_CACHE", caches.empty() ? caches : caches / "kvsize", host.variable);
    if (!ours.empty()) folder_ = ours / digest(source);
}

std::optional<std::string> SavedReads::find(const std::string& key) const {
    constexpr std::uintmax_t largest_entry = std::uintmax_t{300} << 20U;  // above every limit on a header
    const fs::path path = folder_ / digest(key);
    std::string stored_seal = seal("", "");
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (folder_.empty() || error || size < stored_seal.size() || size > largest_entry) return std::nullopt;
    std::string bytes(static_cast<std::size_t>(size) - stored_seal.size(), '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(stored_seal.data(), static_cast<std::streamsize>(stored_seal.size()));
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (!file || stored_seal != seal(key, bytes)) return std::nullopt;
    return bytes;
}

void SavedReads::save(const std::string& key, const std::string& bytes) const {
    if (folder_.empty()) return;
    std::error_code error;
    // A private repository's files are for this user alone.
    if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
    // Another process sees the whole entry or none of it.
    const fs::path partial = folder_ / fmt::format("{}.{}", digest(key), std::random_device{}());
    const bool written =
        static_cast<bool>((std::ofstream(partial, std::ios::binary) << seal(key, bytes) << bytes).flush());
    if (written) fs::rename(partial, folder_ / digest(key), error);
    if (!written || error) fs::remove(partial, error);
}

}  // namespace calculator
