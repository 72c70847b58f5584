// What both solvers use to look at their particles: sums for the plots, a search, and contacts.
#pragma once

#include "sim/device/array.hpp"
#include "sim/solver.hpp"

#include <algorithm>

namespace tumble {

/// One particle's part. `ticket` is its number within its cell.
TUMBLE_PORTABLE Statistics statistics_of(const Place& place, glm::vec3 velocity, const Kind& kind,
                                         glm::vec3 gravity_per_step, uint32_t ticket) {
    const float mass = 1 / kind.inverse_mass;
    const glm::vec3 lowest = glm::sign(gravity_per_step) * static_cast<float>(half_span);
    const float square = glm::dot(velocity, velocity);
    return {0.5F * mass * square,
            mass * glm::dot(gravity_per_step, lowest - glm::vec3(place.point)), square,
            ticket == 0 ? 1U : 0U, ticket + 1};
}

/// Lane l adds up every `lanes`-th item from l on. The shape is fixed, so sums repeat exactly.
template <class Items> struct SumLanes {
    Items items;
    uint32_t count;
    uint32_t lanes;
    Statistics* sums;
    TUMBLE_PORTABLE void operator()(uint32_t lane) const {
        Statistics sum;
        TUMBLE_UNROLL_BY_FOUR
        for (uint32_t i = lane; i < count; i += lanes) {
            sum.add(items[i]);
        }
        sums[lane] = sum;
    }
};

class StatisticsSum {
public:
    /// A CPU reads best from few streams, and a card needs many threads.
    explicit StatisticsSum(Device& device)
        : lane_sums_(device, device.backend() == Backend::cpu ? 1 : many_lanes),
          sums_(device, few_lanes, Memory::host_visible) {}

    template <class DeviceType, class Items>
    Statistics of(DeviceType& device, const Items& items, uint32_t count) {
        const auto lanes = static_cast<uint32_t>(lane_sums_.size());
        device.for_each("statistics", lanes,
                        SumLanes<Items>{items, count, lanes, lane_sums_.data()});
        device.for_each(
            "sums", few_lanes,
            SumLanes<const Statistics*>{lane_sums_.data(), lanes, few_lanes, sums_.data()});
        device.synchronize();
        Statistics total;
        for (uint32_t lane = 0; lane < few_lanes; ++lane) {
            total.add(sums_.data()[lane]);
        }
        return total;
    }

private:
    static constexpr uint32_t many_lanes = 131072;
    static constexpr uint32_t few_lanes = 1024;

    Array<Statistics> lane_sums_;
    Array<Statistics> sums_;
};

struct FindParticle {
    struct Found {
        Place place;
        Motion motion;
        bool exists;
    };
    const Place* places;
    const Motion* motions;
    uint32_t id;
    Found* found;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        if (motions[i].id == id) {
            *found = {places[i], motions[i], true};
        }
    }
};

template <class DeviceType>
std::optional<std::pair<Place, Motion>> find_particle(DeviceType& device, const Place* places,
                                                      const Motion* motions, uint32_t count,
                                                      uint32_t id) {
    const Array<FindParticle::Found> found(device, 1);
    device.for_each("find", count, FindParticle{places, motions, id, found.data()});
    const auto [place, motion, exists] = found.download().front();
    return exists ? std::optional(std::pair(place, motion)) : std::nullopt;
}

/// Counts every contact, and keeps as many as there is room for.
struct ContactSink {
    static constexpr uint32_t everyone = ~0U;
    ContactPair* pairs;
    uint32_t capacity;
    uint32_t* count;
    uint32_t wanted; ///< An id, or `everyone`.

    [[nodiscard]] TUMBLE_PORTABLE bool wants(uint32_t id) const {
        return wanted == everyone || wanted == id;
    }
    TUMBLE_PORTABLE void add(uint32_t own, uint32_t other) const {
        if (const uint32_t at = take_ticket(*count); at < capacity) {
            pairs[at] = {own, other};
        }
    }
};

/// `queue(sink)` queues a search for contacts. It is called until they all have room.
template <class Queue>
std::vector<ContactPair> collect_contacts(Device& device, std::optional<uint32_t> own,
                                          const Queue& queue) {
    for (uint32_t capacity = 0;;) {
        const Array<ContactPair> pairs(device, capacity);
        const Array<uint32_t> count(device, 1);
        queue(
            ContactSink{pairs.data(), capacity, count.data(), own.value_or(ContactSink::everyone)});
        const uint32_t found = count.download().front();
        if (found == capacity) {
            std::vector<ContactPair> result = pairs.download();
            std::sort(result.begin(), result.end());
            return result;
        }
        capacity = found;
    }
}

} // namespace tumble
