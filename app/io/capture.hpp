// Gets pictures off the device and into files, on threads other than the simulation's.
#pragma once

#include "app/io/files.hpp"
#include "render/readback.hpp"

#include <future>
#include <optional>

namespace tumble {

/// `frame_00012.png`
std::string frame_file_name(uint32_t frame);

class Capture {
public:
    using Write = std::function<void(uint32_t frame, const render::Image&)>;

    struct Sinks {
        Write in_any_order{}; ///< Called on several threads at once.
        Write in_order{};     ///< Called for one frame after another.
        /// Called on the owner's thread once the device has finished a frame. It throws to keep
        /// that frame from being written.
        std::function<void(uint32_t frame)> approve{};
    };

    Capture(glm::ivec2 size, Sinks sinks);
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    /// Waits for the frames that are being written.
    ~Capture();

    /// Waits only if the writers have fallen behind. Rethrows their errors.
    void add(uint32_t frame, const render::Texture& picture);
    void finish();

private:
    struct Slot {
        std::optional<render::Readback> readback;
        uint32_t frame = 0;
        std::shared_future<void> written;
    };

    void hand_over_latest();

    glm::ivec2 size_;
    Sinks sinks_;
    std::vector<Slot> slots_;
    size_t added_ = 0;
    size_t handed_over_ = 0;
};

} // namespace tumble
