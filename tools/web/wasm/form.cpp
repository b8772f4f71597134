#include "form.hpp"

#include <algorithm>
#include <set>

#include "flags/advice.hpp"
#include "input_error.hpp"
#include "shell.hpp"
#include "text.hpp"

namespace calculator::web {
namespace {

struct Field {
    const char* name;
    std::string Form::*value;
    Words flags;  // each of which gets the value
};

std::vector<Field> fields_of(const KnownEngine& engine) {
    return {{"layers", &Form::layers, {"--layers"}},
            {"heads", &Form::heads, {"--kv-heads"}},
            {"dim", &Form::dim, {"--head-dim"}},
            {"context", &Form::context, {engine.context_flag}},
            {"users", &Form::users, {engine.users_flag}},
            {"cache", &Form::cache, engine.cache_flags},
            {"weights", &Form::weights, {"--weights"}},
            {"gpu", &Form::gpu, {"--gpu"}},
            {"ram", &Form::ram, {"--ram"}}};
}

bool has_name(const Flag& flag, std::string_view name) {
    return std::find(flag.names.begin(), flag.names.end(), name) != flag.names.end();
}

// Of its last use; empty if it has none.
std::string value_given(const Syntax& syntax, const Parsed& parsed, std::string_view name) {
    std::string value;
    for (const Parsed::Use& use : parsed.uses) {
        if (has_name(syntax.flags[use.row], name)) value = use.value;
    }
    return value;
}

// "2x3090" is a count and a card. A card's own number, as in "7900xtx", has four digits.
void separate_count(Form& form) {
    const std::size_t x = form.gpu.find_first_not_of("0123456789");
    if (x == 0 || x > 3 || form.gpu[x] != 'x' || form.gpu.find(',') != std::string::npos) return;
    form.count = form.gpu.substr(0, x);
    form.gpu.erase(0, x + 1);
}

}  // namespace

const KnownEngine& engine_named(std::string_view command) {
    static const std::vector<KnownEngine> engines = known_engines();
    for (const KnownEngine& engine : engines) {
        if (engine.command == command) return engine;
    }
    throw InputError("{} is not an engine that this page knows", in_quotes(command));
}

const Flag* find_flag(const Syntax& syntax, std::string_view name) {
    for (const Flag& flag : syntax.flags) {
        if (has_name(flag, name)) return &flag;
    }
    return nullptr;
}

bool names_model(const KnownEngine& engine, const Flag& flag) {
    return has_name(flag, "--model") || has_name(flag, engine.model_flag) || has_name(flag, engine.hub_flag);
}

Words words_of(const Form& form) {
    const KnownEngine& engine = engine_named(form.engine);
    const Words others = split_line(form.flags);
    const auto first_flag = std::find_if_not(others.begin(), others.end(), is_assignment);
    Words words(others.begin(), first_flag);
    if (!engine.command.empty()) words.push_back(engine.command);
    if (!form.plain()) {
        if (form.model.empty()) throw InputError("name a model");
        if (!engine.model_flag.empty()) words.push_back(engine.model_flag);
        words.push_back(form.model);
    }
    Form counted = form;
    counted.gpu = form.cards();
    for (const Field& field : fields_of(engine)) {
        if ((counted.*field.value).empty()) continue;
        for (const std::string& flag : field.flags) words.insert(words.end(), {flag, counted.*field.value});
    }
    words.insert(words.end(), first_flag, others.end());
    return words;
}

Words flags_of(const Syntax& syntax, Parsed parsed, const std::function<bool(const Flag&)>& keep) {
    const auto unwanted = [&](const Parsed::Use& use) { return !keep(syntax.flags[use.row]); };
    parsed.uses.erase(std::remove_if(parsed.uses.begin(), parsed.uses.end(), unwanted), parsed.uses.end());
    parsed.positional.clear();
    return rewrite("", parsed, syntax, syntax).arguments;
}

Form form_of(const KnownEngine& engine, const Syntax& syntax, const Parsed& parsed) {
    Form form;
    form.engine = engine.command;
    if (parsed.positional.size() > 1) throw InputError("unexpected argument {}", in_quotes(parsed.positional[1]));
    if (!parsed.positional.empty()) form.model = parsed.positional[0];
    for (const Parsed::Use& use : parsed.uses) {
        const Flag& flag = syntax.flags[use.row];
        if (names_model(engine, flag)) form.model = (has_name(flag, engine.hub_flag) ? "hf://" : "") + use.value;
    }
    std::set<const Flag*> taken{find_flag(syntax, "--json"), find_flag(syntax, "--explain")};
    for (const Field& field : fields_of(engine)) {
        std::set<std::string> values;
        for (const std::string& flag : field.flags) values.insert(value_given(syntax, parsed, flag));
        if (values.size() != 1) continue;  // K and V differ
        form.*field.value = *values.begin();
        for (const std::string& flag : field.flags) taken.insert(find_flag(syntax, flag));
    }
    separate_count(form);
    form.flags = shell_line(flags_of(
        syntax, parsed, [&](const Flag& flag) { return taken.count(&flag) == 0 && !names_model(engine, flag); }));
    return form;
}

std::string field_at_fault(const Form& form, const std::string& message) {
    for (const Field& field : fields_of(engine_named(form.engine))) {
        for (const std::string& flag : field.flags) {
            if (starts_with(message, flag + ":") || starts_with(message, flag + " ")) return field.name;
            if (ends_with(message, "needs " + flag)) return field.name;
        }
    }
    if (form.model.empty() ? !form.plain() : starts_with(message, form.model + ":")) return "model";
    return form.flags.empty() ? "" : "flags";
}

}  // namespace calculator::web
