#include "app/workbench/timeline.hpp"

namespace tumble {
namespace {

constexpr uint64_t frames_covered = 600;
constexpr uint64_t most_snapshots = 300;
constexpr uint64_t bytes_per_particle = sizeof(Place) + sizeof(Motion);

} // namespace

Timeline::Timeline(Device& device)
    : device_(&device),
      budget_(std::min(uint64_t{device.backend() == Backend::cpu ? 256U : 2048U} << 20U,
                       device.free_bytes().value_or(~uint64_t{0}) / 8)) {}

uint64_t Timeline::bytes() const {
    uint64_t total = 0;
    for (const Snapshot& snapshot : snapshots_) {
        total += snapshot.storage.bytes();
    }
    for (const Storage& storage : spare_) {
        total += storage.bytes();
    }
    return total;
}

uint64_t Timeline::capacity(uint32_t particles) const {
    return std::clamp<uint64_t>(budget_ / (bytes_per_particle * particles + 1), 1, most_snapshots);
}

void Timeline::start(Simulation& simulation) {
    while (!snapshots_.empty()) {
        drop_latest();
    }
    const uint32_t particles = simulation.size();
    std::erase_if(spare_, [&](const Storage& it) { return it.places.size() != particles; });
    while (spare_.size() < capacity(particles)) {
        spare_.push_back({{*device_, particles}, {*device_, particles}});
    }
    record(simulation);
}

void Timeline::drop_latest() {
    spare_.push_back(std::move(snapshots_.back().storage));
    snapshots_.pop_back();
}

Timeline::Storage Timeline::storage_for(uint32_t particles) {
    const uint64_t limit = capacity(particles);
    for (; snapshots_.size() >= limit; snapshots_.pop_front()) {
        spare_.push_back(std::move(snapshots_.front().storage));
    }
    std::erase_if(spare_, [&](const Storage& it) { return it.places.size() != particles; });
    while (snapshots_.size() + spare_.size() > limit) {
        spare_.pop_back();
    }
    if (spare_.empty()) {
        return {{*device_, particles}, {*device_, particles}};
    }
    Storage storage = std::move(spare_.back());
    spare_.pop_back();
    return storage;
}

void Timeline::record(Simulation& simulation) {
    const uint64_t spacing = (frames_covered - 1) / capacity(simulation.size()) + 1;
    if (!snapshots_.empty() && snapshots_.back().moment.frame % spacing != 0) {
        drop_latest();
    }
    Storage storage = storage_for(simulation.size());
    simulation.solver().save({storage.places.data(), storage.motions.data()});
    snapshots_.push_back({simulation.moment(), std::move(storage)});
}

void Timeline::restore(size_t snapshot, Simulation& simulation) const {
    const auto& [moment, storage] = snapshots_.at(snapshot);
    simulation.return_to(moment, {storage.places.data(), storage.motions.data()});
}

void Timeline::forget_after(uint32_t frame) {
    while (!snapshots_.empty() && snapshots_.back().moment.frame > frame) {
        drop_latest();
    }
}

} // namespace tumble
