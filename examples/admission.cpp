// An admission controller: a request runs if the paged pool has room for it at its longest, and waits otherwise.
#include <cstdio>
#include <kvsize/kvsize.hpp>
#include <queue>

using namespace kvsize;

struct Request {
    int id;
    Tokens longest;  // its prompt, and all that it may generate
};

class Admission {
public:
    Admission(const CacheLayout& layout, Bytes pool) : layout_(layout), pool_(pool), free_(pool) {}

    void submit(const Request& request) {
        if (!fits(layout_.bytes(request.longest), pool_)) {
            std::printf("request %d can never fit\n", request.id);
            return;
        }
        waiting_.push(request);
        admit();
        if (!waiting_.empty()) std::printf("request %d waits\n", request.id);
    }

    void finish(const Request& request) {
        free_ += layout_.bytes(request.longest);
        admit();
    }

private:
    // In order of arrival, so that short requests cannot starve a long one.
    void admit() {
        for (; !waiting_.empty() && fits(layout_.bytes(waiting_.front().longest), free_); waiting_.pop()) {
            free_ = free_ - layout_.bytes(waiting_.front().longest);
            std::printf("request %d runs; %s is free\n", waiting_.front().id, SizeText(free_).c_str());
        }
    }

    CacheLayout layout_;
    Bytes pool_;
    Bytes free_;
    std::queue<Request> waiting_;
};

int main() {
    constexpr CacheLayout paged = *cache_layout(model_of<models::Llama3_1_8B>, fp8, Tokens{16});
    Admission admission(paged, 4_GiB);
    const Request first{1, Tokens{49'150}};
    admission.submit(first);
    admission.submit({2, Tokens{32'768}});
    admission.submit({3, Tokens{100'000}});
    admission.finish(first);
}
