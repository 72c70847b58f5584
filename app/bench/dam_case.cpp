// The `dam` and `surface` cases: a column of water collapses, and its picture is drawn.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/shot.hpp"
#include "app/io/scene_file.hpp"

#include <format>

namespace tumble {
namespace {

/// The water is a whole number of layers deep, as DualSPHysics makes it.
Scene dam_scene(uint32_t particles) {
    const double spacing = particles < 500'000 ? 8.5e-3 : particles < 5'000'000 ? 4.3e-3 : 2.15e-3;
    const double sound_speed = 20 * std::sqrt(9.81 * 0.3);
    const double step = 0.2 * 1.5 * spacing / sound_speed;
    return load_scene(
        {"dam",
         std::format(R"(
        simulation = {{ model = "liquid", time_step = {}, frame_time = {} }}
        domain = {{ min = [0, 0, 0], max = [1.6, 0.67, 0.6] }}
        liquid = {{ sound_speed = {}, artificial_viscosity = 0.01, diffusion = 0.1 }}
        material = [{{ viscosity = 0, surface_tension = 0 }}]
        particles = [{{ spacing = {}, box.max = [0.4, 0.67, {}] }}]
        gauge = [{{ measure = "front", point = [0, 0, 0] }}]
        camera = {{ target = [0.7, 0.33, 0.12], distance = 1.5 }})",
                     step, 100 * step, sound_speed, spacing, spacing * std::round(0.3 / spacing)),
         {}});
}

double share_near_rest(Simulation& simulation) {
    const Particles water = simulation.download();
    const auto near_rest = [](glm::vec4 extra) { return std::abs(extra.w) <= 0.01F; };
    return static_cast<double>(std::ranges::count_if(water.extras, near_rest)) / water.size();
}

} // namespace

BenchResult bench_dam(const BenchSetup& setup) {
    FrameLoop loop(setup.platform, dam_scene(setup.particles), setup.sort);
    Simulation& simulation = loop.simulation();
    const auto advance = [&] { loop.advance(); };
    const uint32_t timed = setup.particles < 5'000'000 ? 1000 : 300;
    const double each = time_steps(loop, timed, advance);
    BenchResult result{{"us", each}, {"near_rest", share_near_rest(simulation)}};
    bool right = result["near_rest"] >= 0.99;
    if (timed == 1000) {
        const auto rest = static_cast<uint32_t>(std::ceil(0.4 / simulation.time_step())) - timed;
        result["seconds_to_0.4_s"] = (each * timed + time_steps(loop, rest, advance) * rest) / 1e6;
        result["steps"] = simulation.steps();
        result["front"] = simulation.moment().readings[0].value.x;
        result["near_rest_at_end"] = share_near_rest(simulation);
        right = right && result["front"] > 1 && result["near_rest_at_end"] >= 0.99;
    }
    result["check"] = right && simulation.size() == setup.particles;
    return result;
}

BenchResult bench_surface(const BenchSetup& setup) {
    const Scene scene = dam_scene(setup.particles);
    FrameLoop loop(setup.platform, scene, setup.sort);
    while (loop.simulation().time() < 0.15) {
        loop.advance();
    }
    render::Renderer renderer;
    const auto draw = [&] {
        loop.draw(renderer, shot_of(scene, loop.facts(), {1920, 1080}, Quality::high));
        glFinish();
    };
    const auto move_on = [&] {
        loop.advance(10);
        loop.finish();
    };
    return {{"us", median_microseconds(move_on, draw)}};
}

} // namespace tumble
