// The commands that print tables or write files. The page has no use for them, so it is built without their code.
#include "commands.hpp"

namespace calculator {
namespace {

Reply refuse() { return {Status::bad_input, "this page sizes one model; the kvsize command does the rest"}; }

}  // namespace

Reply run_shortlist(const Words& /*words*/, const Host& /*host*/) { return refuse(); }
Reply run_compare(const Words& /*words*/, const Host& /*host*/) { return refuse(); }
Reply run_list(const Words& /*words*/, const Host& /*host*/) { return refuse(); }
Reply run_emit(const Words& /*words*/, const Host& /*host*/) { return refuse(); }

}  // namespace calculator
