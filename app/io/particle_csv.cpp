#include "app/io/particle_csv.hpp"

#include "sim/measure.hpp"

#include <array>
#include <charconv>

namespace tumble {
namespace {

template <class... Numbers> void write_row(std::ostream& file, Numbers... numbers) {
    constexpr size_t widest = 31;
    std::array<char, (widest + 1) * sizeof...(numbers)> row{};
    char* end = row.data();
    ((end = std::to_chars(end, end + widest, numbers).ptr, *end++ = ','), ...);
    end[-1] = '\n';
    file.write(row.data(), end - row.data());
}

} // namespace

void write_particle_csv(const fs::path& path, const Particles& particles,
                        const Coordinates& coordinates) {
    const Particles ordered = in_id_order(particles);
    write_file(path, [&](std::ostream& file) {
        file << "id,x,y,z,vx,vy,vz,radius\n";
        for (uint32_t i = 0; i < ordered.size() && file; ++i) {
            const glm::dvec3 at = coordinates.to_metres(ordered.places[i].point);
            const auto [velocity, id] = ordered.motions[i];
            write_row(file, id, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z,
                      ordered.kinds[ordered.places[i].kind].radius);
        }
    });
}

} // namespace tumble
