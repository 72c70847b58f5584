// The `pile` and `frame` cases: a collapsing block of soft spheres, without and with its picture.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/shot.hpp"
#include "sim/measure.hpp"

namespace tumble {
namespace {

struct PileSize {
    uint32_t particles;
    double cells_per_side;
    std::optional<double>
        mean_height; ///< At step 2,000, from NVIDIA's `particles` sample and Warp.
};

constexpr std::array<PileSize, 5> pile_sizes{{{16'384, 64, -0.944},
                                              {131'072, 64, -0.646},
                                              {1'048'576, 128, -0.648},
                                              {8'388'608, 256, -0.603},
                                              {67'108'864, 512, std::nullopt}}};
constexpr double height_tolerance = 0.003;
constexpr uint32_t untimed_steps = 1800;
constexpr uint32_t timed_steps = 200;

const PileSize* find_size(uint32_t particles) {
    const auto* size = std::ranges::find(pile_sizes, particles, &PileSize::particles);
    return size == pile_sizes.end() ? nullptr : size;
}

void add_check(FrameLoop& loop, BenchResult& result) {
    Simulation& simulation = loop.simulation();
    const double height = measure(simulation.download(), simulation.coordinates()).mean_position.z;
    result["mean_height"] = height;
    if (const std::optional<double> expected = find_size(simulation.size())->mean_height) {
        result["check"] = std::abs(height - *expected) <= height_tolerance;
    }
}

} // namespace

std::optional<Scene> pile_scene(uint32_t particles, uint32_t steps_per_frame) {
    const PileSize* size = find_size(particles);
    if (size == nullptr) {
        return std::nullopt;
    }
    const double radius = 1 / size->cells_per_side;
    Scene scene = default_scene(1, 1);
    scene.simulation.gravity = {0, 0, -1e-4 * std::pow(64 * radius, 2)};
    scene.simulation.time_step = 0.5;
    scene.simulation.frame_time = 0.5 * steps_per_frame;
    scene.domain.min = glm::dvec3(-1);
    scene.domain.max = glm::dvec3(1);
    // Unit mass and unit spring.
    scene.materials[0].density = 1 / sphere_volume(radius);
    scene.spheres = {.stiffness = 1 / (2 * radius),
                     .damping = 0.04,
                     .shear = 0.2,
                     .attraction = 0,
                     .drag = 0,
                     .wall_restitution = 0.5};
    Fill& fill = scene.fills[0];
    fill.radius = radius;
    fill.count = particles;
    fill.jitter = 0.01;
    fill.box_max = glm::dvec3(-1 + 2 * radius * std::ceil(std::cbrt(particles)));
    return scene;
}

BenchResult bench_pile(const BenchSetup& setup) {
    FrameLoop loop(setup.platform, pile_scene(setup.particles, 20).value(), setup.sort);
    const auto advance = [&] { loop.advance(); };
    time_steps(loop, untimed_steps, advance);
    BenchResult result{{"us", time_steps(loop, timed_steps, advance)}};
    add_check(loop, result);

    for (const SortMethod method : {SortMethod::thrust, SortMethod::radix}) {
        loop.set_sort(method);
        advance();
        result[std::string(name_of(method)) + "_every_step_us"] = time_steps(loop, 40, advance);
    }
    return result;
}

BenchResult bench_frame(const BenchSetup& setup) {
    const Scene scene = pile_scene(setup.particles, 1).value();
    FrameLoop loop(setup.platform, scene, setup.sort);
    render::Renderer renderer;
    const auto frame = [&] {
        loop.advance();
        loop.draw(renderer, shot_of(scene, loop.facts(), {1920, 1080}, Quality::low));
    };
    constexpr uint32_t warm_up = 10;
    for (uint32_t step = 0; step < untimed_steps - warm_up; ++step) {
        loop.simulation().step(1);
    }
    time_steps(loop, warm_up, frame);
    BenchResult result{{"us", time_steps(loop, timed_steps, frame)},
                       {"transfer", name_of(setup.platform.transfer)}};
    for (const Stage stage : stages) {
        result[std::string(name_of(stage)) + "_us"] = loop.timings()[stage].median();
    }
    add_check(loop, result);
    return result;
}

} // namespace tumble
