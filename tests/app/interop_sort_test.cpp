// The example of docs/interop-sort.md, checked.
#ifdef TUMBLE_HAS_CUDA

#include "app/interop/interop_sort.hpp"
#include "render/context.hpp"
#include "render/program.hpp"
#include "tests/support/backends.hpp"

#include <numeric>

namespace tumble {
namespace {

constexpr std::string_view fill_shader = R"(#version 450
layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Cells { uint cells[]; };
layout(std430, binding = 1) buffer Particles { uint particles[]; };
layout(location = 0) uniform uint seed;
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= cells.length()) return;
    cells[i] = ((i + seed) * 2654435761u >> 8) % 50000u;
    particles[i] = i;
})";

TEST(Interop, OpenGlFillsCudaSortsAndOpenGlReadsBackTheStableOrder) {
    SKIP_WITHOUT_CUDA();
    constexpr uint32_t count = 1'000'003;
    const auto context = render::open_headless_context({.cuda_card = 0});
    CudaDevice device(card_of_gl_context());
    const render::Buffer cells(count * sizeof(uint32_t));
    const render::Buffer particles(count * sizeof(uint32_t));
    InteropSort sorter(device, cells.id(), particles.id(), count, 50'000);
    const auto fill = render::Program::from_compute_source(fill_shader);

    uint32_t seed = 0;
    for (const SortMethod method : sort_methods) {
        cells.bind_storage(0);
        particles.bind_storage(1);
        fill.use(seed += 77);
        render::dispatch_items(count);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        sorter.sort(method);

        std::vector<uint32_t> sorted_cells(count);
        std::vector<uint32_t> sorted_particles(count);
        cells.read(sorted_cells.data(), count * sizeof(uint32_t));
        particles.read(sorted_particles.data(), count * sizeof(uint32_t));

        const auto cell_of = [&](uint32_t i) { return ((i + seed) * 2654435761U >> 8U) % 50'000; };
        std::vector<uint32_t> expected(count);
        std::iota(expected.begin(), expected.end(), 0U);
        std::ranges::stable_sort(expected, {}, cell_of);
        EXPECT_TRUE(sorted_particles == expected) << name_of(method);
        EXPECT_TRUE(std::ranges::equal(sorted_cells, expected, {}, {}, cell_of)) << name_of(method);
    }
}

} // namespace
} // namespace tumble

#endif
