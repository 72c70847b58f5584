#include "app/io/capture.hpp"

#include <algorithm>
#include <format>
#include <thread>

namespace tumble {
namespace {

/// One for each core and one being filled, within about a gigabyte.
size_t slot_count(glm::ivec2 size) {
    const size_t affordable = (size_t{1} << 30U) / (size_t{16} * size.x * size.y);
    return std::max<size_t>(std::min<size_t>(std::thread::hardware_concurrency() + 1, affordable),
                            2);
}

} // namespace

std::string frame_file_name(uint32_t frame) { return std::format("frame_{:05}.png", frame); }

Capture::Capture(glm::ivec2 size, Sinks sinks)
    : size_(size), sinks_(std::move(sinks)), slots_(slot_count(size)) {}

Capture::~Capture() {
    for (const Slot& slot : slots_) {
        if (slot.written.valid()) {
            slot.written.wait();
        }
    }
}

void Capture::add(uint32_t frame, const render::Texture& picture) {
    Slot& slot = slots_[added_ % slots_.size()];
    if (slot.written.valid()) {
        slot.written.get();
    }
    if (!slot.readback) {
        slot.readback.emplace(size_);
    }
    slot.frame = frame;
    slot.readback->start(picture);
    hand_over_latest();
    ++added_;
}

void Capture::hand_over_latest() {
    if (handed_over_ == added_) {
        return;
    }
    Slot& slot = slots_[handed_over_ % slots_.size()];
    render::Readback& readback = slot.readback.value();
    readback.wait();
    if (sinks_.approve) {
        sinks_.approve(slot.frame);
    }
    std::shared_future<void> previous =
        slots_[(handed_over_ + slots_.size() - 1) % slots_.size()].written;
    slot.written =
        std::async(std::launch::async, [this, &readback, frame = slot.frame, previous]() mutable {
            // Taken out of the closure, or each future would keep all earlier ones alive.
            const std::shared_future<void> earlier = std::move(previous);
            const render::Image image = readback.take();
            if (sinks_.in_any_order) {
                sinks_.in_any_order(frame, image);
            }
            if (earlier.valid()) {
                earlier.get();
            }
            if (sinks_.in_order) {
                sinks_.in_order(frame, image);
            }
        });
    ++handed_over_;
}

void Capture::finish() {
    hand_over_latest();
    for (const Slot& slot : slots_) {
        if (slot.written.valid()) {
            slot.written.get();
        }
    }
}

} // namespace tumble
