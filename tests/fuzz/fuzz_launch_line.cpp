// libFuzzer's target for command lines, one word to a line. Every remedy that comes back must fit.
#include <calculator.hpp>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

using calculator::Status;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT: libFuzzer's name
    std::istringstream lines(std::string(data, data + size));
    calculator::Words words;
    for (std::string word; std::getline(lines, word);) {
        // It must write no file, and read none outside its own folder. The default Host has no network.
        if (word == "compare" || word == "emit" || word.find_first_of("/~") != std::string::npos ||
            word.find("..") != std::string::npos) {
            return -1;
        }
        words.push_back(word);
    }
    const calculator::Reply reply = calculator::run(words);
    if (reply.text.empty()) std::abort();
    const auto answer = nlohmann::json::parse(reply.text, nullptr, false);
    if (reply.status != Status::does_not_fit || !answer.contains("capacity")) return 0;
    for (const auto& arguments : answer["capacity"]["alternatives"]) {
        if (calculator::run(arguments.get<calculator::Words>()).status != Status::answered) std::abort();
    }
    return 0;
}
