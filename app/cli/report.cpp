#include "app/cli/report.hpp"

#include "sim/measure.hpp"

#include <format>

namespace tumble {

nlohmann::ordered_json make_report(const Platform& platform, FrameLoop& loop, double seconds) {
    Simulation& simulation = loop.simulation();
    const Particles particles = simulation.download();
    const Measurements measured = measure(particles, simulation.coordinates());
    nlohmann::ordered_json report{
        {"version", TUMBLE_VERSION},
        {"backend", name_of(platform.device->backend())},
        {"device", platform.device->name()},
        {"transfer", name_of(platform.transfer)},
        {"sort", loop.sort() ? name_of(*loop.sort()) : "auto"},
        {"particles", simulation.size()},
        {"frames", simulation.frame()},
        {"steps", simulation.steps()},
        {"time", simulation.time()},
        {"time_step", simulation.time_step()},
        {"state_hash", state_hash(particles)},
        {"kinetic_energy", measured.kinetic_energy},
        {"rotational_energy", measured.rotational_energy},
        {"max_speed", measured.max_speed},
        {"mean_position",
         {measured.mean_position.x, measured.mean_position.y, measured.mean_position.z}}};
    const Moment& now = simulation.moment();
    int64_t emitted = 0;
    int64_t waiting = 0;
    for (const EmitterState& emitter : now.emitters) {
        emitted += std::llround(emitter.made);
        waiting += std::llround(emitter.waiting);
    }
    report.update({{"left", now.departures.left},
                   {"sunk", now.departures.sunk},
                   {"emitted", emitted},
                   {"waiting", waiting}});
    for (const Channel& it : channels_of(now.scene)) {
        const Reading& reading = now.readings[it.gauge];
        report["gauges"][it.name] = {{"value", reading.value[it.component]},
                                     {"mean", reading.mean()[it.component]},
                                     {"unit", it.unit}};
    }
    for (const Stage stage : stages) {
        report["timings_us"][name_of(stage)] = loop.timings()[stage].median();
        report["timings_p99_us"][name_of(stage)] = loop.timings()[stage].percentile(99);
    }
    report["wall_seconds"] = seconds;
    return report;
}

void print_report(const nlohmann::ordered_json& report, const Console& console) {
    console.out << std::format(
        "{} particles, {} steps to t = {:.6g} s in {:.3g} s on {} (transfer = {}); state hash {}\n",
        report["particles"].dump(), report["steps"].dump(), report["time"].get<double>(),
        report["wall_seconds"].get<double>(), report["device"].get<std::string>(),
        report["transfer"].get<std::string>(), report["state_hash"].get<std::string>());
    if (report["emitted"] != 0 || report["left"] != 0 || report["sunk"] != 0) {
        console.out << std::format("{} emitted, {} left the domain, {} went into sinks\n",
                                   report["emitted"].dump(), report["left"].dump(),
                                   report["sunk"].dump());
    }
    const nlohmann::ordered_json gauges = report.value("gauges", nlohmann::ordered_json::object());
    for (const auto& [name, it] : gauges.items()) {
        std::string unit = it["unit"];
        unit.insert(0, unit.empty() ? "" : " ");
        console.out << std::format("{0}: {1:.5g}{3}, mean {2:.5g}{3}\n", name,
                                   it["value"].get<double>(), it["mean"].get<double>(), unit);
    }
    if (report["waiting"] != 0) {
        console.err << std::format(
            "tumble: the emitters are {} particles behind their rates; give them larger "
            "regions or more speed\n",
            report["waiting"].dump());
    }
}

} // namespace tumble
