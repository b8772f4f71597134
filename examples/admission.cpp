// An admission controller for a model with attention and recurrent layers: a request runs if the paged pool has room
// for it at its longest, and waits otherwise.
#include <cstdio>
#include <kvsize/kvsize.hpp>
#include <queue>

namespace kv = kvsize;
using namespace kvsize::literals;

struct Request {
    int id;
    kv::Tokens longest;  // its prompt, and all that it may generate
};

class Admission {
public:
    Admission(const kv::PagePool& pool, kv::Bytes budget, kv::Tokens typical)
        : pool_(pool), all_(pool.divide(budget, typical)), free_(all_) {}

    void submit(const Request& request) {
        if (!fits(pool_.need(request.longest), all_)) {
            std::printf("request %d can never fit\n", request.id);
            return;
        }
        waiting_.push(request);
        admit();
        if (!waiting_.empty()) std::printf("request %d waits\n", request.id);
    }

    void finish(const Request& request) {
        free_ += pool_.need(request.longest);
        admit();
    }

private:
    // In order of arrival, so that short requests cannot starve a long one.
    void admit() {
        for (; !waiting_.empty() && fits(pool_.need(waiting_.front().longest), free_); waiting_.pop()) {
            free_ -= pool_.need(waiting_.front().longest);
            std::printf("request %d runs; %s is free\n", waiting_.front().id, kv::SizeText(pool_.bytes(free_)).c_str());
        }
    }

    kv::PagePool pool_;
    kv::PageCounts all_;
    kv::PageCounts free_;
    std::queue<Request> waiting_;
};

int main() {
    constexpr kv::PagePool pool = *kv::page_pool(kv::model_of<kv::models::Qwen3_5_9B>, kv::f16, kv::Tokens{16});
    Admission admission(pool, 3_GiB, kv::Tokens{32'768});
    const Request first{1, kv::Tokens{49'150}};
    admission.submit(first);
    admission.submit({2, kv::Tokens{100}});
    admission.submit({3, kv::Tokens{100}});  // there are pages for it, but no state slot
    admission.submit({4, kv::Tokens{100'000}});
    admission.finish(first);
}
