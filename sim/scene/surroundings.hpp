// The entries of a scene's lists that take up space: fills, walls, emitters, sinks and gauges.
#pragma once

#include "sim/scene/assets.hpp"
#include "sim/scene/value.hpp"

#include <optional>
#include <span>

namespace tumble {

/// One of several forms, chosen by which keys are given. With none it is the whole domain.
struct Shape {
    std::optional<glm::dvec3> box_min;
    std::optional<glm::dvec3> box_max;
    std::optional<glm::dvec3> sphere_centre;
    std::optional<double> sphere_radius;
    std::optional<glm::dvec3> cylinder_from;
    std::optional<glm::dvec3> cylinder_to;
    std::optional<double> cylinder_radius;
    std::optional<glm::dvec3> cone_from;
    std::optional<glm::dvec3> cone_to;
    std::optional<double> cone_from_radius;
    std::optional<double> cone_to_radius;
    std::optional<glm::dvec3> plane_point;
    std::optional<glm::dvec3> plane_normal;
    FileSource file;
    glm::dvec3 offset{};
    bool operator==(const Shape&) const = default;
};

enum class Form { domain, box, sphere, cylinder, cone, plane, file };
constexpr auto names_of(Form /*tag*/) {
    return std::to_array<std::string_view>(
        {"domain", "box", "sphere", "cylinder", "cone", "plane", "file"});
}

/// The first form that any key is given for.
Form form_of(const Shape& shape);

/// Throws `ParameterError`, for a key under `prefix`, unless it is one whole form.
void validate_shape(const Shape& shape, const std::string& prefix);

/// When something is there. Both ends fall on frame boundaries, as events do.
struct Interval {
    double start{};
    std::optional<double> stop;
    bool operator==(const Interval&) const = default;
};

enum class Distribution { uniform, lognormal };
constexpr auto names_of(Distribution /*tag*/) {
    return std::to_array<std::string_view>({"uniform", "lognormal"});
}

/// What fills and emitters share: a region, and the particles to put in it.
struct Source : Shape {
    std::string name;
    std::string material;
    std::string inside;
    std::optional<double> radius;
    std::optional<double> spacing;
    double size_ratio{};
    Distribution distribution{};
    Numbers sieve;
    glm::dvec3 velocity{};
    glm::dvec3 spin{};
    double jitter{};
    bool operator==(const Source&) const = default;
};

/// Particles on a lattice in a region, or from a file; at the start or at a time.
struct Fill : Source {
    std::optional<int64_t> count;
    glm::dvec3 repeat{};
    bool frozen{};
    Numbers frozen_types;
    std::optional<double> time;
    bool operator==(const Fill&) const = default;
};

struct Emitter : Source {
    std::optional<double> count_rate;
    std::optional<double> mass_rate;
    std::optional<int64_t> count;
    Interval when;
    bool operator==(const Emitter&) const = default;
};

struct Sink : Shape {
    std::string name;
    Interval when;
    bool operator==(const Sink&) const = default;
};

enum class Caps { both, from, to, none };
constexpr auto names_of(Caps /*tag*/) {
    return std::to_array<std::string_view>({"both", "from", "to", "none"});
}

struct Wall : Shape {
    std::string name;
    std::string material;
    Caps caps{};
    glm::dvec3 velocity{};
    glm::dvec3 spin{};
    std::optional<glm::dvec3> pivot;
    glm::dvec3 oscillation{};
    glm::dvec3 rocking{};
    double frequency{};
    Numbers keyframes;
    glm::dvec3 belt{};
    Interval when;
    glm::dvec3 colour{};
    std::optional<double> opacity;
    bool operator==(const Wall&) const = default;
};

/// `sim/gauges/gauges.hpp` lists them.
enum class Quantity {};
std::span<const std::string_view> names_of(Quantity tag);

enum class Feed {
    state, ///< Each particle, at the end of a frame.
    moves, ///< Each particle, whenever it may have gone a little way.
    wall   ///< None: its totals are a wall's force and torque, added over the frame's steps.
};

/// What a kind of gauge asks of its scene.
struct GaugeNeeds {
    Feed feed = Feed::state;
    bool point = false;
    bool direction = false;
    bool bin = false;
    bool liquid = false;
    bool filled = false; ///< Whether its region should be full of particles.
};
GaugeNeeds needs_of(Quantity quantity);

struct Gauge : Shape {
    std::string name;
    Quantity measure{};
    std::string material;
    std::string wall;
    std::optional<glm::dvec3> point;
    glm::dvec3 direction{};
    std::optional<double> reach;
    std::optional<double> bin;
    double average_from{};
    bool operator==(const Gauge&) const = default;
};

} // namespace tumble
