#include "sim/scene/plan.hpp"

#include "sim/errors.hpp"
#include "sim/models.hpp"

namespace tumble {
namespace {

/// Plays the events through, so that a bad one is refused now and not an hour into the run.
void rehearse(const Scene& script, const ScenePlan& plan) {
    Scene scene = script;
    scene.imported_speed = plan.imported_speed;
    const std::vector<Parameter> table = parameters(scene);
    // The settings in force must suit every kind of sphere that arrives before they next change.
    const auto check_until = [&](double frame) {
        std::vector<Kind> kinds;
        for (const EmitterPlan& emitter : plan.emitters) {
            kinds.insert(kinds.end(), {emitter.kinds.front(), emitter.kinds.back()});
        }
        for (const FillPlan& fill : plan.fills) {
            const std::optional<double> time = script.fills[fill.fill].time;
            if (!time || frame_at(script, *time) < frame) {
                kinds.insert(kinds.end(), fill.kinds.begin(), fill.kinds.end());
            }
        }
        choose_steps_per_frame(scene, limiting_kinds(kinds));
    };
    const auto frame_of = [&](size_t event) {
        return event < script.events.size() ? frame_at(script, script.events[event].time)
                                            : INFINITY;
    };
    check_until(frame_of(0));
    for (size_t i = 0; i < script.events.size(); ++i) {
        try {
            find_live_parameter(table, script.events[i].key).set(script.events[i].value);
            if (frame_of(i + 1) > frame_of(i)) {
                check_until(frame_of(i + 1));
            }
        } catch (const ParameterError& error) {
            throw EventError(i, error.what());
        }
    }
}

} // namespace

const Parameter& find_live_parameter(std::span<const Parameter> table, std::string_view key) {
    const Parameter& parameter = find_parameter(table, key);
    if (parameter.spec.effect == Effect::restart) {
        throw ParameterError(parameter.key, "cannot change while the simulation runs");
    }
    return parameter;
}

ScenePlan plan_scene(const Scene& scene) {
    validate(scene);
    ScenePlan plan{WallSet(scene)};
    plan.fills = plan_fills(scene, plan.walls);
    plan.emitters = plan_emitters(scene, plan.walls);
    for (const EmitterPlan& emitter : plan.emitters) {
        plan.kinds.insert(plan.kinds.end(), {emitter.kinds.front(), emitter.kinds.back()});
    }
    for (const FillPlan& fill : plan.fills) {
        plan.kinds.insert(plan.kinds.end(), fill.kinds.begin(), fill.kinds.end());
        plan.imported_speed = std::max(plan.imported_speed, fill.top_speed);
        plan.particles += fill.count;
    }
    rehearse(scene, plan);
    return plan;
}

} // namespace tumble
