// One row of the parameter table, bound to the field of a scene that it describes.
#pragma once

#include "sim/scene/scene.hpp"

#include <functional>
#include <map>
#include <span>

namespace tumble {

enum class Type { flag, integer, number, vector, text, choice, faces, numbers };

enum class Effect {
    live,    ///< From the next frame on.
    restart, ///< Only when the simulation starts again.
    picture  ///< At once, and never on the physics.
};

struct Range {
    double min = 0;
    double max = 0;
};

struct Spec {
    std::string_view name{};
    Value initial{};
    std::string_view unit{};
    Range range{};  ///< What is accepted; for a vector, in each component.
    Range slider{}; ///< What is worth dragging through; `range` if left out.
    bool logarithmic = false;
    Effect effect = Effect::live;
    std::string_view help{};

    [[nodiscard]] Spec as(std::string_view key, std::string_view meaning) const {
        Spec other = *this;
        other.name = key;
        other.help = meaning;
        return other;
    }
};

struct Parameter {
    std::string key;   ///< Dotted, with list entries by position: `material.0.density`.
    std::string alias; ///< The same by name, where the entry has one: `material.glass.density`.
    Spec spec;
    Type type{};
    bool may_be_automatic = false;
    std::vector<std::string_view> choices;
    bool relevant = true; ///< Whether it has a use, given the rest of the scene.
    std::function<Value()> get;
    std::function<void(const Value&)> store;

    /// The value as this parameter's own type. Throws `ParameterError` if it is not acceptable.
    [[nodiscard]] Value checked(const Value& value) const;
    void set(const Value& value) const { store(checked(value)); }

    /// What is accepted, in words.
    [[nodiscard]] std::string expectation() const;
    /// The key without its last part or parts: `material.0`.
    [[nodiscard]] std::string_view group() const {
        return std::string_view(key).substr(0, key.size() - spec.name.size() - 1);
    }
};

/// The table, in file order. The rows refer to `scene`, and to its lists as they are now.
std::vector<Parameter> parameters(Scene& scene);

/// Looks up a key or alias. Throws `ParameterError`, with the nearest key, if there is none.
const Parameter& find_parameter(std::span<const Parameter> table, std::string_view key);

using Changes = std::vector<std::pair<std::string, Value>>;

std::map<std::string, Value> values_of(const Scene& scene);

/// The values of `to` that differ in `from` or are not there. Events are not looked at.
Changes differences(const Scene& from, const Scene& to);

void set_parameter(Scene& scene, std::string_view key, const Value& value);

/// Throws `ParameterError` for the key: no entry of the list has that name.
[[noreturn]] void refuse_name(const std::string& key, std::string_view list,
                              const std::string& name, std::span<const std::string> names);

/// The candidate that the fewest typing slips would turn into `word`.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

} // namespace tumble
