// A stable sort of nearly sorted pairs on CUDA, in two passes over memory.
//
// The pairs are cut into tiles, and each tile gets the range of keys that most of its pairs have.
// The few that lie outside it are posted to the tile that they belong to. Each tile is then sorted
// in shared memory, and written over the input. What another tile might overwrite is saved first.
#pragma once

#include "sim/device/array.hpp"
#include "sim/device/backends.hpp"
#include "sim/sort/workspace.hpp"

namespace tumble {

class TileSort {
public:
    /// A pair's key, and where in the input its value is.
    struct alignas(8) Entry {
        uint32_t position;
        uint32_t key;
    };

    /// For up to `count` pairs.
    TileSort(CudaDevice& device, uint32_t count);

    /// Waits until the last kernel starts. Returns false, with the pairs as they were, if they are
    /// too far out of order or too many share a key.
    bool sort(Workspace& workspace, uint32_t* keys, uint32_t* values, uint32_t count);

private:
    CudaDevice* device_;
    Array<uint32_t> tiles_;
    Array<Entry> inboxes_;
    Array<uint32_t> failed_;
    Flag verdict_;
    uint32_t turn_ = 0; ///< Which of two sets of arrival counts the last sort used.
};

} // namespace tumble
