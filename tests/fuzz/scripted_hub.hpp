// A transport for the hub's client that opens no socket, and answers from a script.
#pragma once

#include <string>

namespace fuzzing {

inline constexpr const char* hub_endpoint = "http://hub.invalid";
inline constexpr const char* hub_token = "hf_TheUsersOwnSecret";
inline constexpr char reply_separator = '\x1e';

// A reply is a line with part of the URLs that get it, a line with its status, a line for each header, an empty line
// and its body. A request that sends the token anywhere but to the endpoint ends the program.
void script_replies(const std::string& replies);

}  // namespace fuzzing
