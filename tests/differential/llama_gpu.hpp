// GPUs that hold and compute nothing, but answer ggml's scheduler and allocator as its CUDA back end does.
#pragma once

#include <ggml-backend-impl.h>
#include <ggml-impl.h>
#include <sys/mman.h>

#include <deque>
#include <map>
#include <regex>
#include <set>
#include <string>

namespace simulated {

struct Gpu {
    std::string name;
    size_t free = 0;
    ggml_backend_device device{};
    ggml_backend_buffer_type memory{};
    size_t allocated = 0;
};

inline std::deque<Gpu> gpus;

inline Gpu& gpu_of(ggml_backend_dev_t device) { return *static_cast<Gpu*>(device->context); }

struct Placed {
    ggml_backend_buffer_type_t where;
    size_t size;
};
inline std::map<const ggml_tensor*, Placed> cache_tensors;

// Notes the tensors of the cache as they are sized. Kimi's graph renames its convolution state.
inline size_t plain_size(ggml_backend_buffer_type_t type, const ggml_tensor* tensor) {
    static const std::regex names(R"((cache_(idx_|ple_)?[kvrs]_l|dsv4_\w+_l|conv_states_all-)\d+)");
    if (tensor->op == GGML_OP_NONE && std::regex_match(tensor->name, names)) {
        cache_tensors[tensor] = {type, GGML_PAD(ggml_nbytes(tensor), 32)};
    }
    return ggml_nbytes(tensor);
}

// CUDA's flash attention reads f16, and keeps its copy of any other cache type behind its result.
inline size_t size_with_scratch(ggml_backend_buffer_type_t type, const ggml_tensor* tensor) {
    size_t size = plain_size(type, tensor);
    if (tensor->op != GGML_OP_FLASH_ATTN_EXT) return size;
    const ggml_tensor* keys = tensor->src[1];
    const ggml_tensor* values = tensor->src[2];
    const bool shared = values->view_src != nullptr && values->view_src == keys->view_src;
    if (keys->type != GGML_TYPE_F16) size += 2 * ggml_nelements(keys);
    if (values->type != GGML_TYPE_F16 && !shared) size += 2 * ggml_nelements(values);
    return size;
}

inline ggml_backend_buffer_t allocate(ggml_backend_buffer_type_t type, size_t size) {
    ggml_backend_buffer_i buffer{};
    buffer.get_base = [](ggml_backend_buffer_t self) { return self->context; };
    buffer.memset_tensor = [](auto...) {};
    buffer.set_tensor = [](auto...) {};
    buffer.get_tensor = [](auto...) {};
    buffer.clear = [](auto...) {};
    gpu_of(type->device).allocated += size;
    void* addresses = mmap(nullptr, size + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return ggml_backend_buffer_init(type, buffer, addresses, size);
}

inline ggml_backend_t start(ggml_backend_dev_t device, const char* /*options*/) {
    static ggml_guid guid = {1};
    ggml_backend_i backend{};
    backend.get_name = [](ggml_backend_t self) { return gpu_of(self->device).name.c_str(); };
    backend.free = [](ggml_backend_t self) { delete self; };
    backend.graph_compute = [](auto...) { return GGML_STATUS_SUCCESS; };
    backend.event_record = backend.event_wait = [](auto...) {};
    return new ggml_backend{&guid, backend, device, nullptr};
}

// A GPU takes over the work on host weights for batches of 32 or more.
inline bool takes_over(ggml_backend_dev_t /*device*/, const ggml_tensor* op) {
    switch (op->op) {
        case GGML_OP_GET_ROWS: return false;
        case GGML_OP_MUL_MAT: return op->ne[1] >= 32;
        case GGML_OP_MUL_MAT_ID:
        case GGML_OP_ROPE: return op->ne[2] >= 32;
        default: return ggml_nrows(op) >= 32;
    }
}

inline bool has_kernel(ggml_backend_dev_t /*device*/, const ggml_tensor* op) {
    if (op->op != GGML_OP_FLASH_ATTN_EXT) return true;
    const int64_t key = op->src[1]->ne[0];
    const int64_t value = op->src[2]->ne[0];
    const int64_t group = op->src[0]->ne[2] / op->src[1]->ne[2];
    if (key == value && std::set<int64_t>{40, 64, 72, 80, 96, 112, 128, 256}.count(key) != 0) return true;
    if (key == 192) return value == 128 && group % 8 == 0;
    if (key == 320) return value == 256 && group % 32 == 0;
    return (key == 512 || key == 576) && value == 512 && group >= 2;
}

inline ggml_backend_device_i device_interface() {
    ggml_backend_device_i device{};
    device.get_name = device.get_description = [](ggml_backend_dev_t self) { return gpu_of(self).name.c_str(); };
    device.get_memory = [](ggml_backend_dev_t self, size_t* free, size_t* total) {
        *free = *total = gpu_of(self).free;
    };
    device.get_type = [](auto) { return GGML_BACKEND_DEVICE_TYPE_GPU; };
    device.get_props = [](ggml_backend_dev_t self, ggml_backend_dev_props* properties) {
        properties->name = properties->description = gpu_of(self).name.c_str();
        properties->memory_free = properties->memory_total = gpu_of(self).free;
        properties->type = GGML_BACKEND_DEVICE_TYPE_GPU;
        properties->caps.async = properties->caps.events = properties->caps.mmap_support = true;
    };
    device.init_backend = start;
    device.get_buffer_type = [](ggml_backend_dev_t self) { return &gpu_of(self).memory; };
    device.supports_op = has_kernel;
    device.supports_buft = [](ggml_backend_dev_t self, ggml_backend_buffer_type_t type) {
        return type->device == self;
    };
    device.event_new = [](ggml_backend_dev_t self) { return new ggml_backend_event{self, nullptr}; };
    device.event_free = device.event_synchronize = [](auto...) {};
    device.offload_op = takes_over;
    return device;
}

inline void add_gpu(size_t free) {
    static ggml_backend_reg registry{GGML_BACKEND_API_VERSION, {}, nullptr};
    registry.iface.get_name = [](auto) { return "CUDA"; };
    Gpu& gpu = gpus.emplace_back();
    gpu.name = "CUDA" + std::to_string(gpus.size() - 1);
    gpu.free = free;
    gpu.device = {device_interface(), &registry, &gpu};
    gpu.memory.device = &gpu.device;
    gpu.memory.iface.get_name = [](ggml_backend_buffer_type_t self) { return gpu_of(self->device).name.c_str(); };
    gpu.memory.iface.alloc_buffer = allocate;
    gpu.memory.iface.get_alignment = [](auto) -> size_t { return 32; };  // CUDA's 128 adds a few bytes a tensor
    gpu.memory.iface.get_alloc_size = size_with_scratch;
    ggml_backend_device_register(&gpu.device);
}

}  // namespace simulated
