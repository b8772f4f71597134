// `kvsize compare`
#include <algorithm>
#include <kvsize/io/text.hpp>

#include "chart.hpp"
#include "commands.hpp"
#include "hardware.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using Row = std::vector<std::string>;

// Quoted, and kept from being run as a formula by a spreadsheet.
std::string csv_text(std::string_view text) {
    std::string field = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    return field + "\"";
}

class Comparison {
public:
    explicit Comparison(const Arguments& arguments) : hardware_(hardware_of(arguments)), csv_(arguments.has("--csv")) {
        if (hardware_.cards.size() > 1) throw InputError("--gpu: compare takes one card");
        const std::string list = arguments.text("--context", "8k,32k,128k");
        for (const std::string_view text : detail::split(list, ',')) {
            contexts_.push_back(Tokens{parse_count("--context", text)});
        }
        if (contexts_.empty()) throw InputError("--context names no length");
        sizes_ = {csv_ ? Row{"model", "weight_bytes", "cache_bytes_per_token"} : Row{"", "weights", "a token"}};
        users_ = {{""}};
        for (const Tokens context : contexts_) {
            sizes_[0].push_back(csv_ ? "cache_bytes_at_" + std::to_string(value_of(context)) : tokens_text(context));
            users_[0].push_back(csv_ ? "users_at_" + std::to_string(value_of(context)) : tokens_text(context));
        }
    }

    void add(const Source& source) {
        require_architecture(source);
        const ModelFile& file = source.file;
        const CacheLayout layout = checked_value(cache_layout(file.model, hardware_.deployment.precision));
        const std::string none = csv_ ? "" : "-";
        const std::string unknown = csv_ ? "" : "?";
        const auto size = [&](Bytes bytes) {
            if (bytes == too_large) throw InputError("the size is too large: it overflows 64 bits");
            return csv_ ? std::to_string(value_of(bytes)) : size_text(bytes);
        };
        Row sizes{csv_ ? csv_text(source.name) : source.name, file.weights ? size(file.weights->loaded()) : unknown,
                  size(layout.bytes_per_token())};
        Row users{source.name};
        for (const Tokens context : contexts_) {
            const bool beyond = file.model.beyond_context(context);
            sizes.push_back(beyond ? none : size(layout.bytes(context)));
            if (beyond || !file.weights || hardware_.cards.empty()) {
                users.push_back(beyond ? none : unknown);
                continue;
            }
            const std::uint64_t most =
                value_of(checked_value(plan(file.model, *file.weights, context, hardware_.deployment)).max_sequences);
            users.push_back(csv_ ? std::to_string(most) : grouped(most));
        }
        sizes_.push_back(sizes);
        users_.push_back(users);

        const Tokens longest = *std::max_element(contexts_.begin(), contexts_.end());
        const char* caveat = !file.weights             ? "weights not known"
                             : !file.weights->complete ? "language model only"
                             : file.weights->estimated ? "weights estimated"
                                                       : nullptr;
        curves_.push_back({source.name + (caveat != nullptr ? std::string(" (") + caveat + ")" : ""),
                           reserve(file.model) + (file.weights ? file.weights->loaded() : Bytes{0}), layout,
                           file.model.beyond_context(longest) ? file.model.context : longest});
        if (caveat != nullptr) notes_ += wrapped(source.name + ": " + caveat + ".");
    }

    std::string text() const {
        if (csv_) return csv();
        std::string page = "Weights, and the cache of one sequence\n" + table(sizes_);
        if (!hardware_.cards.empty()) {
            page += "\nUsers on " + hardware_.cards[0].name +
                    (hardware_.deployment.reserve_given ? "\n" : ", after an estimated reserve\n") + table(users_);
        }
        return page + "\n" + wrapped("\"a token\" holds until a window fills. A dash is past the trained context.") +
               notes_;
    }

    std::string svg() const {
        if (hardware_.cards.empty()) return chart(curves_, std::nullopt);
        return chart(curves_, Limit{hardware_.cards[0].name, hardware_.deployment.devices[0]});
    }

private:
    Bytes reserve(const Model& model) const {
        return hardware_.cards.empty() ? Bytes{0} : hardware_.deployment.reserve_for(model);
    }

    std::string csv() const {
        std::string lines;
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
            Row row = sizes_[i];
            if (!hardware_.cards.empty()) row.insert(row.end(), users_[i].begin() + 1, users_[i].end());
            for (const std::string& field : row) lines += field + ",";
            lines.back() = '\n';
        }
        return lines;
    }

    Hardware hardware_;
    bool csv_;
    std::vector<Tokens> contexts_;
    std::vector<Row> sizes_;
    std::vector<Row> users_;
    std::vector<Curve> curves_;
    std::string notes_;
};

}  // namespace

int run_compare(const Words& words) {
    const Syntax syntax{"kvsize compare MODEL...",
                        "Several models side by side, in the generic layout.\n",
                        {{"--context", "N[,N...]", "default: 8k,32k,128k"},
                         {"--kv", "TYPE", "cache type; default: f16"},
                         weights_flag,
                         {"--gpu", "NAME|SIZE", "also count the users on this card"},
                         {"--utilization", "X", "share of the card to use; default: 0.92"},
                         {"--memory", "SIZE", "usable memory, in place of --gpu"},
                         {"--reserve", "SIZE", "replaces the estimate of other memory"},
                         {"--csv", "", "print CSV, in bytes"},
                         {"--svg", "FILE", "also write a chart of memory against context"}},
                        "Example:\n  kvsize compare llama-3.1-8b gemma-3-27b qwen3.8-27b --gpu h100 --svg chart.svg"};
    const std::optional<Arguments> arguments = parse_flags(syntax, words);
    if (!arguments) return 0;
    if (arguments->positional.empty()) throw InputError("name the models to compare");
    Comparison comparison(*arguments);
    for (const std::string& model : arguments->positional) comparison.add(open_model(model, *arguments));
    if (arguments->has("--svg")) write_file(arguments->text("--svg"), comparison.svg());
    print(comparison.text());
    return 0;
}

}  // namespace calculator
