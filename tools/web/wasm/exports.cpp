// What the page's worker calls: JSON in, JSON out.
#include <algorithm>
#include <map>

#include "hub/shelf.hpp"
#include "parts.hpp"
#include "shell.hpp"
#include "transport.hpp"

namespace calculator::web {
namespace {

// What has been read, so that only the first question about a model waits for its files.
std::map<std::string, Source> remembered;

Source read_once(const std::string& key, const std::function<Source()>& read) {
    constexpr std::size_t most_remembered = 16;
    if (remembered.count(key) != 0) return remembered.at(key);
    try {
        Source source = read();
        if (remembered.size() == most_remembered) remembered.clear();
        if (!awaits_replies()) remembered.emplace(key, source);
        return source;
    } catch (const SeveralModels& several) {
        throw InputError("{}", several.what());  // which names their tags, in place of the command's table
    }
}

// One run of the calculator, which passes its report to `use`.
class Question {
public:
    using Use = std::function<void(const Asked&)>;

    // Null, or the message and the field that it is about.
    Json ask(const Form& form, const Use& use) {
        try {
            Words words = words_of(form);
            if (form.engine.empty()) words.emplace_back("--explain");
            const Reply reply = run(words, host_for(use));
            if (answered_) return nullptr;
            if (reply.status != Status::bad_input) throw InputError("this is not a question about a model");
            throw InputError("{}", reply.text);
        } catch (const InputError& error) {
            return {{"field", reading_ ? "model" : field_at_fault(form, error.what())}, {"message", error.what()}};
        }
    }

private:
    Host host_for(const Use& use) {
        Host host = host_with_hub();
        host.remember = [this](const std::string& key, const std::function<Source()>& read) {
            reading_ = !has_model_;
            Source source = read_once(key, read);
            reading_ = false;
            has_model_ = true;
            return source;
        };
        host.inspect = [this](std::string_view command, const Syntax& syntax, const Parsed& parsed) {
            form_ = form_of(engine_named(command), syntax, parsed);
            syntax_ = &syntax;
            parsed_ = &parsed;
            return true;
        };
        host.present = [this, &use](const Report& report) {
            if (syntax_ == nullptr) return std::string();
            use({form_, *syntax_, *parsed_, report});
            answered_ = true;
            return std::string();
        };
        return host;
    }

    Form form_;  // as the calculator understood it
    const Syntax* syntax_ = nullptr;
    const Parsed* parsed_ = nullptr;
    bool has_model_ = false;  // which is read before any draft
    bool reading_ = false;
    bool answered_ = false;
};

Json answer(const Form& form) {
    engine_named(form.engine);  // an address can name any
    Json json;
    std::optional<Plot> plot;
    const Json problem = Question().ask(form, [&](const Asked& asked) {
        json = view(asked);
        json["copies"] = copies(asked);
        json["form"] = asked.form;
        plot.emplace(asked.report);
    });
    if (!problem.is_null() || !plot) return {{"problem", problem}};

    json["form"]["compare"] = form.compare;
    if (!form.compare.empty()) {
        Form other = form;
        other.model = form.compare;
        other.layers = other.heads = other.dim = "";
        const Json other_problem = Question().ask(other, [&](const Asked& asked) {
            json["compared"] = verdict_view(asked.report);
            plot->add(asked.report);
        });
        if (!other_problem.is_null()) json["compareProblem"] = other_problem["message"];
    }
    json["plot"] = plot->json();
    return {{"answer", json}};
}

// A launch line, or a kvsize command, as a form. Its model is not opened.
Json read_line(const std::string& line, const Form& present) {
    Words words;
    bool has_begun = false;
    for (const std::string& word : split_line(line)) {
        if (!has_begun && (word == "$" || word == "export" || word == "kvsize")) continue;
        has_begun = has_begun || !is_assignment(word);
        words.push_back(word);
    }
    // A launch line says nothing of the machine, and some of its flags can only be read with one.
    const auto names_machine = [](const std::string& word) {
        const std::string flag = word.substr(0, word.find('='));
        return flag == "--gpu" || flag == "--ram" || flag == "--memory";
    };
    if (std::none_of(words.begin(), words.end(), names_machine)) {
        if (!present.gpu.empty()) words.insert(words.end(), {"--gpu", present.cards()});
        if (!present.ram.empty()) words.insert(words.end(), {"--ram", present.ram});
    }
    std::optional<Form> form;
    Host host;
    host.inspect = [&](std::string_view command, const Syntax& syntax, const Parsed& parsed) {
        form = form_of(engine_named(command), syntax, parsed);
        return false;
    };
    const Reply reply = run(words, host);
    if (reply.status == Status::bad_input) throw InputError("{}", reply.text);
    if (!form) throw InputError("this is not a launch line");
    form->compare = present.compare;
    return {{"form", *form}};
}

Json respond(const Json& request, std::string body) {
    const std::string kind = request.at("kind");
    if (kind == "ask") return answer(request.at("form").get<Form>());
    if (kind == "line") return read_line(request.at("line"), request.at("form").get<Form>());
    if (kind == "start") {
        use_hub(request.at("hub"));
        return lists();
    }
    if (kind == "reply") give_reply(request, std::move(body));
    if (kind == "newFiles") remembered.clear();
    if (kind == "newModel") forget_replies();
    return Json::object();
}

std::string exchanged;  // the request, and then the response

}  // namespace
}  // namespace calculator::web

// Where the worker puts a request, followed by any bytes that go with it.
extern "C" char* kvsize_request(std::size_t size) {
    calculator::web::exchanged.assign(size, '\0');
    return calculator::web::exchanged.data();
}

extern "C" const char* kvsize_respond(std::size_t request_size) {
    using namespace calculator::web;
    Json response;
    try {
        response = respond(Json::parse(exchanged.substr(0, request_size)), exchanged.substr(request_size));
    } catch (const std::exception& error) {
        response = {{"problem", {{"field", ""}, {"message", calculator::safe_text(error.what())}}}};
    }
    if (awaits_replies()) response = {{"wanted", take_wanted()}};
    exchanged = response.dump(-1, ' ', false, Json::error_handler_t::replace);
    return exchanged.c_str();
}
