// The ways in which Tumble fails, one type for each thing that a caller does about it.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace tumble {

/// The user asked for something invalid. Nothing has been changed.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bad input that one scene key is to blame for. Whoever read the key adds where it came from.
class ParameterError : public InputError {
public:
    ParameterError(std::string key, const std::string& problem)
        : InputError(key + ": " + problem), key_(std::move(key)) {}

    [[nodiscard]] const std::string& key() const { return key_; }

private:
    std::string key_;
};

/// Bad input that one of a scene's events is to blame for.
class EventError : public InputError {
public:
    EventError(std::size_t event, const std::string& problem)
        : InputError(problem), event_(event) {}

    /// Its position in the scene's list.
    [[nodiscard]] std::size_t event() const { return event_; }

private:
    std::size_t event_;
};

/// The input was valid, but the device, the disk or the physics gave out.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The time step cannot follow the motion; the state since then means nothing.
class InstabilityError : public RunError {
public:
    using RunError::RunError;
};

} // namespace tumble
