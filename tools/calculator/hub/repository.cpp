// One commit of a repository on the Hugging Face hub.
#include <map>
#include <nlohmann/json.hpp>

#include "hub/file_start.hpp"
#include "hub/network.hpp"
#include "hub/saved.hpp"
#include "hub/small_files.hpp"
#include "hub/variables.hpp"

namespace calculator {
namespace {

using kvsize::Loaded;
using kvsize::LoadError;
using nlohmann::json;

constexpr std::size_t largest_reply = std::size_t{16} << 20U;
constexpr std::size_t most_pages = 100;  // the hub lists 1,000 files on each

bool is_commit(const std::string& text) {
    return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string escaped_path(const std::string& path) {
    Words parts = split(path, '/');
    for (std::string& part : parts) part = url_escaped(part);
    return fmt::to_string(fmt::join(parts, "/"));
}

// From `Link: <URL>; rel="next"`.
std::string next_page(const HttpResponse& response) {
    const std::string links = response.header("link");
    const std::size_t relation = links.find("rel=\"next\"");
    const std::size_t open = relation == std::string::npos ? relation : links.rfind('<', relation);
    return open == std::string::npos ? "" : links.substr(open + 1, links.find('>', open) - open - 1);
}

class Repository : public RemoteFiles {
public:
    Repository(Address address, std::string folder, const Host& host)
        : address_(std::move(address)),
          folder_(std::move(folder)),
          endpoint_(hub_endpoint(host)),
          id_(address_.repository),
          session_(host, id_),
          saved_(host, endpoint_ + "/" + lower_case(id_)) {
        if (address_.revision.empty()) address_.revision = "main";
    }

    Loaded<std::vector<Entry>> list() override {
        if (commit_.empty()) {
            if (const std::optional<LoadError> error = find_files()) return *error;
        }
        std::vector<Entry> entries;
        for (const auto& [name, file] : files_) entries.push_back({name, file.start.size.value_or(0)});
        return entries;
    }

    Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) override {
        File& file = files_.at(name);
        FileStart& start = file.start;
        if (start.bytes.empty()) start.bytes = saved_.find(key_of(name)).value_or("");
        if (start.bytes.size() < offset + count) {
            if (is_offline(session_.host())) return offline_error();
            if (start.url.empty()) {
                start.url = fmt::format("{}/{}/resolve/{}/{}", endpoint_, id_, commit_, escaped_path(folder_ + name));
                start.authorized = true;
            }
            if (const std::optional<LoadError> error = start.extend_to(offset + count, session_)) {
                return start.refusal_code == "GatedRepo" ? refusal(start.refusal, start.refusal_code) : *error;
            }
            file.has_grown = true;
        }
        return start.bytes.substr(static_cast<std::size_t>(offset), count);
    }

    std::string locate(const std::string& name) const override {
        return address_.repository + (folder_.empty() && name.empty() ? "" : "/") + folder_ + name;
    }
    std::string named_file() const override { return address_.file; }
    decltype(kvsize::LoadOptions::run_tasks) task_runner() override { return Session::run_tasks; }

    void keep() override {
        for (auto& [name, file] : files_) {
            if (std::exchange(file.has_grown, false)) saved_.save(key_of(name), file.start.bytes);
        }
    }

private:
    struct File {
        FileStart start;
        bool has_grown = false;
    };

    std::string key_of(const std::string& name) const { return "file " + commit_ + " " + folder_ + name; }

    static LoadError offline_error() {
        return {"not found on this machine, and HF_HUB_OFFLINE is set; unset it, or give a local file"};
    }

    // The server's own words are not shown, since they could repeat the token.
    LoadError refusal(long status, const std::string& code) const {
        const char* log_in =
            session_.has_token() ? "check that your token has access" : "set HF_TOKEN or run `hf auth login`";
        if (code == "GatedRepo") {
            return {fmt::format("the repository is gated: accept its terms at {}/{}, and {}", shown_url(endpoint_),
                                address_.repository, log_in)};
        }
        if (code == "RevisionNotFound") {
            return {fmt::format("the repository has no revision {}", in_quotes(address_.revision))};
        }
        if (status != 401 && status != 403 && status != 404) return {fmt::format("the hub answered HTTP {}", status)};
        return {fmt::format("not found on this machine or on the hub: check the spelling or, if it is private, {}",
                            log_in)};
    }

    // `next` gets the URL of the next page, if there is one.
    Loaded<json> ask(const std::string& url, std::string& next) {
        const Loaded<Session::Reply> reply = session_.get(url, starts_with(url, endpoint_ + "/"), largest_reply);
        unreachable_ = !reply;
        if (!reply) return reply.error();
        const HttpResponse& response = reply->response;
        if (response.status != 200) return refusal(response.status, response.header("x-error-code"));
        if (response.broken_off) return LoadError{"the hub's reply is past the limit of 16 MiB"};
        next = next_page(response);
        json parsed = json::parse(response.body, nullptr, false);
        if (!parsed.is_structured()) return unexpected_reply();
        return Loaded<json>(std::move(parsed));
    }

    LoadError unexpected_reply() const {
        return {fmt::format("{} did not answer as a hub does; check HF_ENDPOINT and any proxy", shown_url(endpoint_))};
    }

    // Sets the repository's present name, and gives the revision's commit. A branch can move, so the hub is asked
    // unless it cannot be.
    Loaded<std::string> find_commit() {
        const std::string key = "revision " + address_.revision;
        const Words known = split(saved_.find(key).value_or(""), '@');
        const auto use_known = [&] {
            id_ = known[0];
            return known[1];
        };
        const bool offline = is_offline(session_.host());
        if (known.size() == 2 && (offline || is_commit(address_.revision))) return use_known();
        if (offline) return offline_error();
        std::string next;
        const Loaded<json> info =
            ask(fmt::format("{}/api/models/{}/revision/{}", endpoint_, id_, url_escaped(address_.revision)), next);
        if (!info && unreachable_ && known.size() == 2) return use_known();
        if (!info && unreachable_) return LoadError{"not found on this machine, and " + info.error().message};
        if (!info) return info.error();
        std::string commit = text_in(*info, "sha");
        if (!is_commit(commit)) return unexpected_reply();
        // An old name is redirected, and the token does not follow a redirect.
        const std::optional<Address> present = Address::parse(text_in(*info, "id"));
        if (present && !present->repository.empty()) id_ = present->repository;
        if (known != Words{id_, commit}) saved_.save(key, id_ + "@" + commit);
        return commit;
    }

    // The size of each file, by its path.
    Loaded<json> fetch_sizes(const std::string& commit) {
        if (is_offline(session_.host())) return offline_error();
        json sizes = json::object();
        std::string url = fmt::format("{}/api/models/{}/tree/{}?recursive=true", endpoint_, id_, commit);
        for (std::size_t count = 0; !url.empty(); ++count) {
            if (count == most_pages) return LoadError{"the repository's listing is past the limit of 100 pages"};
            const Loaded<json> page = ask(std::exchange(url, {}), url);
            if (!page) return page.error();
            if (!page->is_array()) return unexpected_reply();
            for (const json& entry : *page) {
                if (text_in(entry, "type") != "file") continue;
                if (!entry.contains("size") || !entry["size"].is_number_unsigned()) return unexpected_reply();
                sizes[text_in(entry, "path")] = entry["size"];
            }
        }
        return Loaded<json>(std::move(sizes));
    }

    std::optional<LoadError> find_files() {
        const Loaded<std::string> commit = find_commit();
        if (!commit) return commit.error();
        const std::string key = "listing " + *commit;
        Loaded<json> sizes(json::parse(saved_.find(key).value_or(""), nullptr, false));
        if (!sizes->is_object()) {
            sizes = fetch_sizes(*commit);
            if (!sizes) return sizes.error();
            saved_.save(key, sizes->dump());
        }
        for (const auto& [path, size] : sizes->items()) {
            if (starts_with(path, folder_)) files_[path.substr(folder_.size())].start.size = size.get<std::uint64_t>();
        }
        commit_ = *commit;
        return std::nullopt;
    }

    Address address_;
    std::string folder_;
    std::string endpoint_;
    std::string id_;
    std::string commit_;
    Session session_;
    SavedReads saved_;
    bool unreachable_ = false;
    std::map<std::string, File> files_;
};

}  // namespace

std::unique_ptr<RemoteFiles> open_repository(const Address& address, const std::string& folder, const Host& host) {
    return std::make_unique<Repository>(address, folder, host);
}

}  // namespace calculator
