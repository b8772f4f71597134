#include <algorithm>

#include "hub/remote.hpp"
#include "text.hpp"

namespace calculator {
namespace {

// The hub's own rule for an owner or a name.
bool is_name(const std::string& part) {
    const bool plain = part.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-") ==
                       std::string::npos;
    return plain && !part.empty() && part.size() <= 96 && part.front() != '.' && part.front() != '-' &&
           part.back() != '.' && part.find("..") == std::string::npos && part.find("--") == std::string::npos;
}

// Removes the first `mark` and what follows it, and returns the latter.
std::string take_after(std::string& text, char mark) {
    const std::size_t at = std::min(text.find(mark), text.size());
    std::string rest = text.substr(std::min(at + 1, text.size()));
    text.resize(at);
    return rest;
}

// huggingface_hub's URIs are hf://[models/]OWNER/NAME[@REVISION][/FILE], and a revision can be refs/pr/1.
void take_uri_file(Address& address) {
    std::vector<std::string> parts = split(address.repository, '/');
    if (parts.size() > 2 && parts[0] == "models") parts.erase(parts.begin());
    const std::ptrdiff_t length = parts.size() > 3 && ends_with(parts[1], "@refs") ? 4 : 2;
    const auto file = parts.begin() + std::min(length, parts.end() - parts.begin());
    address.repository = fmt::to_string(fmt::join(parts.begin(), file, "/"));
    address.file = fmt::to_string(fmt::join(file, parts.end(), "/"));
}

}  // namespace

std::optional<Address> Address::parse(const std::string& text) {
    Address address;
    if (starts_with(lower_case(text), "http://") || starts_with(lower_case(text), "https://")) {
        address.url = text;
        return address;
    }
    address.repository = text;
    for (const std::string_view host : {"hf://", "hf.co/", "huggingface.co/"}) {
        if (starts_with(text, host)) address.repository.erase(0, host.size());
    }
    address.tag = take_after(address.repository, ':');
    if (starts_with(text, "hf://")) take_uri_file(address);
    address.revision = take_after(address.repository, '@');
    if (address.tag == "latest") address.tag.clear();
    const std::vector<std::string> parts = split(address.repository, '/');
    if (parts.empty() || parts.size() > 2 || !std::all_of(parts.begin(), parts.end(), is_name)) return std::nullopt;
    if (address.revision.find("..") != std::string::npos || starts_with(address.revision, "/")) return std::nullopt;
    return address;
}

}  // namespace calculator
