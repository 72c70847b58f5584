// Works out everything about a scene that can be refused, without making a particle.
#pragma once

#include "sim/scene/emitter.hpp"
#include "sim/scene/parameter.hpp"

namespace tumble {

struct ScenePlan {
    WallSet walls;
    std::vector<FillPlan> fills{};
    std::vector<EmitterPlan> emitters{};
    std::vector<Kind> kinds{}; ///< The limiting ones.
    uint32_t particles = 0;    ///< At most, once every timed fill has come. Emitters add to it.
    double imported_speed = 0; ///< For the scene's field of that name.
};

/// Throws `ParameterError` or `EventError` for a scene that cannot run.
ScenePlan plan_scene(const Scene& scene);

/// Like `find_parameter`, but also refuses one that needs a restart.
const Parameter& find_live_parameter(std::span<const Parameter> table, std::string_view key);

} // namespace tumble
