// The calculator's hub client, over the browser's fetch. The client expects its replies at once, and a browser gives
// them later. So a request that has no reply yet is noted and refused, the worker fetches all that were noted side by
// side, and the question is asked again.
#pragma once

#include <string>

#include "form.hpp"

namespace calculator::web {

// The one origin that is ever asked for anything.
void use_hub(const std::string& endpoint);
Host host_with_hub();

// Whether a request has been noted. Whatever was worked out since then is to be thrown away.
bool awaits_replies();
Json take_wanted();
void give_reply(const Json& reply, std::string body);
void forget_replies();

}  // namespace calculator::web
