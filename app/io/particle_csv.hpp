// Particles as CSV.
#pragma once

#include "app/io/files.hpp"
#include "sim/particles.hpp"

namespace tumble {

/// `id,x,y,z,vx,vy,vz,radius`, one row for each particle in id order, with no digit lost.
void write_particle_csv(const fs::path& path, const Particles& particles,
                        const Coordinates& coordinates);

} // namespace tumble
