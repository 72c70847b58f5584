// The frame loop: repeatability, what reaches OpenGL, and what a steady frame costs.
#include "app/frame/shot.hpp"
#include "render/readback.hpp"
#include "sim/measure.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scenes.hpp"

#include <set>

namespace tumble {
namespace {

ON_EACH_BACKEND(Frame);

Platform platform_for(Backend backend, std::optional<TransferKind> transfer, int threads = 0) {
    return open_headless_platform({{.backend = backend, .threads = threads}, transfer}, false);
}

TransferKind best_transfer(Backend backend) {
    return backend == Backend::cuda ? TransferKind::interop : TransferKind::copy;
}

std::string hash_after(Platform& platform, SortChoice sort,
                       uint32_t slice = FrameLoop::whole_frame) {
    FrameLoop loop(platform, small_demo(3000), sort);
    while (loop.simulation().frame() < 40) {
        loop.advance(slice);
    }
    return state_hash(loop.simulation().download());
}

template <class T> std::vector<T> contents(const render::Buffer& buffer, size_t count) {
    std::vector<T> values(count);
    buffer.read(values.data(), count * sizeof(T));
    return values;
}

render::Image picture_of(FrameLoop& loop, render::Renderer& renderer, glm::ivec2 size) {
    loop.draw(renderer, shot_of(loop.simulation().scene(), loop.facts(), size, Quality::low));
    return render::read_image(renderer.picture());
}

TEST_P(Frame, OneHashForEverySortTransferThreadCountAndSlicing) {
    std::set<std::string> hashes;
    for (const auto transfer :
         {std::optional<TransferKind>(), {TransferKind::copy}, {best_transfer(GetParam())}}) {
        Platform platform = platform_for(GetParam(), transfer);
        hashes.insert(hash_after(platform, {}));
        hashes.insert(hash_after(platform, {}, 3));
        for (const SortMethod method : sort_methods) {
            hashes.insert(hash_after(platform, method));
        }
    }
    for (const int threads : {1, 2, 5}) {
        Platform platform = platform_for(GetParam(), {}, threads);
        hashes.insert(hash_after(platform, {}));
    }
    EXPECT_EQ(hashes.size(), 1U);
}

TEST_P(Frame, LookingAtTheStateDoesNotChangeIt) {
    Platform platform = platform_for(GetParam(), {});
    FrameLoop loop(platform, small_demo(3000));
    while (loop.simulation().frame() < 40) {
        loop.step(2);
        EXPECT_EQ(loop.simulation().download().size(), 3000U);
        loop.publish();
        loop.publish();
    }
    EXPECT_EQ(state_hash(loop.simulation().download()), hash_after(platform, {}));
}

TEST_P(Frame, OpenGlGetsTheStateThroughSortedBuffers) {
    Platform platform = platform_for(GetParam(), best_transfer(GetParam()));
    FrameLoop loop(platform, small_demo(2000));
    for (int frame = 0; frame < 30; ++frame) {
        loop.advance();
    }
    const auto cells = contents<uint32_t>(loop.buffers().cells, 2000);
    const auto indices = contents<uint32_t>(loop.buffers().indices, 2000);
    const auto spheres = contents<DrawnSphere>(loop.buffers().spheres, 2000);
    const auto motions = contents<Motion>(loop.buffers().motions, 2000);
    Simulation& simulation = loop.simulation();
    const Particles state = simulation.download();
    const HashGrid grid = simulation.solver().grid();

    EXPECT_TRUE(std::ranges::is_sorted(cells));
    EXPECT_FALSE(std::ranges::is_sorted(indices)) << "the sort had nothing to do";
    EXPECT_EQ(std::set(indices.begin(), indices.end()).size(), 2000U);
    for (uint32_t slot = 0; slot < 2000; ++slot) {
        const glm::ivec3 point = state.places.at(indices[slot]).point;
        ASSERT_EQ(cells[slot], grid.key(grid.subcell(point)));
        ASSERT_EQ(motions.at(indices[slot]).id, state.motions[indices[slot]].id);
        ASSERT_LT(glm::distance(glm::dvec3(spheres[indices[slot]].centre),
                                glm::dvec3(point) * simulation.coordinates().unit),
                  1e-6);
    }
}

TEST_P(Frame, ASteadyFrameAllocatesNothingAndCopiesNothingToTheHost) {
    Platform platform = platform_for(GetParam(), best_transfer(GetParam()));
    for (const SortChoice sort :
         {SortChoice(), {SortMethod::thrust}, {SortMethod::radix}, {SortMethod::incremental}}) {
        FrameLoop loop(platform, small_demo(5000), sort);
        loop.advance();
        const DeviceUsage before = platform.device->usage();
        for (int frame = 0; frame < 10; ++frame) {
            loop.advance();
        }
        loop.finish();
        EXPECT_EQ(platform.device->usage().allocations, before.allocations);
        EXPECT_EQ(platform.device->usage().host_bytes_copied, before.host_bytes_copied);
        EXPECT_EQ(loop.timings()[Stage::sort].size(), 11U);
    }
}

TEST_P(Frame, MemoryStaysWithinTheStatedBytesPerParticle) {
    Platform platform = platform_for(GetParam(), TransferKind::copy);
    constexpr uint32_t count = 131'073; // Just past a power of two, where the table is largest.
    FrameLoop loop(platform, small_demo(count, {"domain.max=[9,9,9]"}));
    for (const SortMethod method : sort_methods) {
        loop.set_sort(method);
        loop.advance(2);
    }
    EXPECT_LE(platform.device->usage().bytes_in_use,
              count * solver_bytes_per_particle + solver_fixed_bytes);
}

TEST_P(Frame, ChangingTheCountAndThePictureSizeLeavesNothingStale) {
    Platform platform = platform_for(GetParam(), best_transfer(GetParam()));
    render::Renderer renderer;
    std::vector<render::Image> pictures;
    std::unique_ptr<FrameLoop> loop;
    for (const auto& [count, width] :
         {std::pair(500, 160), {9000, 300}, {0, 64}, {1, 90}, {500, 160}}) {
        loop = std::make_unique<FrameLoop>(platform, small_demo(count));
        loop->advance();
        pictures.push_back(picture_of(*loop, renderer, {width, 120}));
    }
    EXPECT_TRUE(pictures.front() == pictures.back());
    loop.reset();
    EXPECT_EQ(platform.device->usage().bytes_in_use, 0U);
}

TEST(Interop, SoftwareOpenGlFallsBackToCopyWithTheSameHash) {
    SKIP_WITHOUT_CUDA();
    std::string expected;
    {
        Platform platform = platform_for(Backend::cuda, TransferKind::interop);
        expected = hash_after(platform, {});
    }
    Platform platform =
        open_platform({}, render::open_headless_context({.cuda_card = {}, .software = true}));
    if (!platform.context->info().software) {
        GTEST_SKIP() << "this machine has no software OpenGL";
    }
    EXPECT_EQ(platform.device->backend(), Backend::cuda);
    EXPECT_EQ(platform.transfer, TransferKind::copy);
    EXPECT_NE(platform.advice.find("llvmpipe"), std::string::npos) << platform.advice;
    EXPECT_EQ(hash_after(platform, {}), expected);
}

TEST(Series, GivesPercentilesOfItsLatestSamples) {
    Series series;
    for (int i = 1; i <= 1000; ++i) {
        series.add(i);
    }
    EXPECT_EQ(series[0], 401);
    EXPECT_EQ(series.median(), 700);
    EXPECT_EQ(series.percentile(99), 994);
}

} // namespace
} // namespace tumble
