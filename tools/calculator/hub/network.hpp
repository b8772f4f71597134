// The hub and plain URLs as Files. Only the command links this: the calculator's library reaches it through its Host.
#pragma once

#include <memory>
#include <string>

#include "calculator.hpp"
#include "hub/remote.hpp"

namespace calculator {

// Nothing is requested until the files are listed.
std::unique_ptr<RemoteFiles> connect(const Address& address, const Host& host);

// HF_ENDPOINT or the public hub, with no slash at its end.
std::string hub_endpoint(const Host& host);

// `folder` is empty, or a sub-folder with a slash at its end, whose files stand for the repository's.
std::unique_ptr<RemoteFiles> open_repository(const Address& address, const std::string& folder, const Host& host);

}  // namespace calculator
