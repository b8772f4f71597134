// The start of one file on a server, fetched by range requests as far as a reader gets.
#pragma once

#include <cstdint>
#include <kvsize/io/loaded.hpp>
#include <optional>
#include <string>

#include "hub/session.hpp"

namespace calculator {

struct FileStart {
    std::string url;
    bool authorized = false;            // whether `url` is the hub's own
    std::optional<std::uint64_t> size;  // of the whole file, once it is known
    std::string bytes;
    long refusal = 0;          // the HTTP status, if the server would not give the file
    std::string refusal_code;  // the hub's name for the cause

    // Makes `bytes` at least `end` long, or the whole file if that is shorter.
    std::optional<kvsize::LoadError> extend_to(std::uint64_t end, Session& session);
};

}  // namespace calculator
