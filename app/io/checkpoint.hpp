// A whole run in one file. docs/files.md gives the layout.
#pragma once

#include "app/io/files.hpp"
#include "sim/simulation.hpp"

namespace tumble {

void write_checkpoint(const fs::path& path, const SavedRun& run);

/// Throws `InputError`, naming the file, if it is damaged, too new, or something else altogether.
SavedRun read_checkpoint(const fs::path& path);

} // namespace tumble
