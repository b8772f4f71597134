#include "hub/network.hpp"

#include <algorithm>
#include <kvsize/io/related_files.hpp>
#include <map>

#include "hub/file_start.hpp"
#include "hub/variables.hpp"
#include "input_error.hpp"

namespace calculator {
namespace {

using kvsize::Loaded;
using kvsize::LoadError;

// A file at a URL, with those beside it that can belong to it. No token is sent, and nothing is kept.
class UrlFiles : public RemoteFiles {
public:
    UrlFiles(const std::string& url, const Host& host) : session_(host, shown_url(url)) {
        const std::string whole = url.substr(0, url.find('#'));
        const std::size_t query = std::min(whole.find('?'), whole.size());
        const std::size_t slash = whole.rfind('/', query);
        const bool has_path = slash > whole.find("//") + 1;
        folder_ = has_path ? whole.substr(0, slash + 1) : whole.substr(0, query) + "/";
        name_ = has_path ? whole.substr(slash + 1, query - slash - 1) : "";
        query_ = whole.substr(query);
    }

    Loaded<std::vector<Entry>> list() override {
        if (name_.empty()) return LoadError{"the URL names no file"};
        if (files_.empty()) {
            if (const std::optional<LoadError> error = find_files()) return *error;
        }
        std::vector<Entry> entries;
        for (const auto& [name, file] : files_) {
            if (file.size) entries.push_back({name, *file.size});
        }
        return entries;
    }

    Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) override {
        FileStart& file = files_.at(name);
        if (const std::optional<LoadError> error = file.extend_to(offset + count, session_)) return *error;
        return file.bytes.substr(static_cast<std::size_t>(offset), count);
    }

    std::string locate(const std::string& name) const override {
        return shown_url(folder_ + (name.empty() ? name_ : name));
    }
    std::string named_file() const override { return name_; }
    decltype(kvsize::LoadOptions::run_tasks) task_runner() override { return Session::run_tasks; }
    void keep() override {}

private:
    // A server lists nothing, so the start of each possible file is asked for.
    std::optional<LoadError> find_files() {
        files_[name_].url = folder_ + name_ + query_;
        if (std::optional<LoadError> error = files_[name_].extend_to(1, session_)) return error;
        const std::vector<std::string> others = kvsize::related_files(name_);
        for (const std::string& name : others) files_[name].url = folder_ + name + query_;
        std::vector<std::optional<LoadError>> errors(others.size());
        Session::run_tasks(others.size(), [&](std::size_t i) {
            FileStart& file = files_.at(others[i]);
            errors[i] = file.extend_to(1, session_);
            // Some servers answer with a page where there is no such file.
            if (starts_with(file.bytes, "<") && ends_with(others[i], ".json")) file.size.reset();
            if (file.refusal != 0) errors[i].reset();
        });
        const auto first =
            std::find_if(errors.begin(), errors.end(), [](const auto& error) { return error.has_value(); });
        return first != errors.end() ? *first : std::nullopt;
    }

    Session session_;
    std::string folder_;
    std::string name_;
    std::string query_;
    std::map<std::string, FileStart> files_;
};

// The path of a URL on the hub: OWNER/NAME, and then /tree, /blob, /raw or /resolve, a revision and a path.
std::unique_ptr<RemoteFiles> open_hub_page(const std::string& path, const Host& host) {
    Words parts = split(path.substr(0, path.find_first_of("?#")), '/');
    parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
    const auto is_view = [](const std::string& part) {
        return part == "tree" || part == "blob" || part == "raw" || part == "resolve";
    };
    auto view = parts.empty() ? parts.end() : std::find_if(parts.begin() + 1, parts.end(), is_view);
    std::optional<Address> address = Address::parse(fmt::to_string(fmt::join(parts.begin(), view, "/")));
    if (!address || view == parts.end()) return address ? open_repository(*address, "", host) : nullptr;
    const bool is_folder = *view++ == "tree";
    const auto rest =
        view + std::min<std::ptrdiff_t>(parts.end() - view, view != parts.end() && *view == "refs" ? 3 : 1);
    address->revision = url_unescaped(fmt::to_string(fmt::join(view, rest, "/")));
    const std::string inside = url_unescaped(fmt::to_string(fmt::join(rest, parts.end(), "/")));
    if (!is_folder) address->file = inside;
    return open_repository(*address, is_folder && !inside.empty() ? inside + "/" : "", host);
}

}  // namespace

std::string hub_endpoint(const Host& host) {
    const std::string endpoint = first_variable(host, {"HF_ENDPOINT"});
    return endpoint.empty() ? "https://huggingface.co" : endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
}

std::unique_ptr<RemoteFiles> connect(const Address& address, const Host& host) {
    if (address.url.empty()) return open_repository(address, "", host);
    for (const std::string& hub :
         {hub_endpoint(host) + "/", std::string("https://huggingface.co/"), std::string("https://hf.co/")}) {
        if (!starts_with(address.url, hub)) continue;
        if (std::unique_ptr<RemoteFiles> files = open_hub_page(address.url.substr(hub.size()), host)) return files;
    }
    if (is_offline(host)) throw InputError("{}: HF_HUB_OFFLINE is set, so no URL is read", shown_url(address.url));
    return std::make_unique<UrlFiles>(address.url, host);
}

}  // namespace calculator
