#include "app/formats/row_writing.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace tumble {
namespace {

static_assert(std::endian::native == std::endian::little,
              "values are written as they are in memory");

/// Calls `put(position, value)` with each value as its own type, and returns the bytes written.
template <class Put>
std::string encode(const Rows& rows, Columns columns, size_t first, size_t end, size_t widest,
                   const Put& put) {
    std::string bytes((end - first) * columns.size() * widest, '\0');
    char* at = bytes.data();
    for (size_t row = first; row < end; ++row) {
        const Rows::Values values = rows.at(row);
        for (const auto& [column, precision] : columns) {
            const double value = values[static_cast<size_t>(column)];
            const bool last = column == columns.back().first;
            at = precision == Precision::whole    ? put(at, static_cast<uint32_t>(value), last)
                 : precision == Precision::single ? put(at, static_cast<float>(value), last)
                                                  : put(at, value, last);
        }
    }
    bytes.resize(at - bytes.data());
    return bytes;
}

} // namespace

void write_blocks(std::ostream& file, size_t rows,
                  const std::function<std::string(size_t, size_t)>& make) {
    constexpr size_t block = size_t{3} * 2048;
    size_t next = 0;
    // The error of a write belongs to the thread that made it.
    std::atomic<int> error = 0;
    const auto cut = [&](tbb::flow_control& flow) {
        if (next >= rows || error != 0) {
            flow.stop();
        }
        return std::exchange(next, next + block);
    };
    const auto write = [&](const std::string& bytes) {
        if (error == 0 && !(file << bytes)) {
            error = errno != 0 ? errno : EIO;
        }
    };
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        size_t{2} * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, size_t>(filter_mode::serial_in_order, cut) &
            tbb::make_filter<size_t, std::string>(
                filter_mode::parallel,
                [&](size_t first) { return make(first, std::min(first + block, rows)); }) &
            tbb::make_filter<std::string, void>(filter_mode::serial_in_order, write));
    if (error != 0) {
        errno = error;
    }
}

void write_text_rows(std::ostream& file, const Rows& rows, Columns columns, char delimiter) {
    constexpr size_t widest = 25; // -1.2345678901234567e-308 and the delimiter.
    write_blocks(file, rows.size, [&](size_t first, size_t end) {
        return encode(rows, columns, first, end, widest, [&](char* at, auto value, bool last) {
            at = std::to_chars(at, at + widest - 1, value).ptr;
            *at = last ? '\n' : delimiter;
            return at + 1;
        });
    });
}

size_t bytes_of(Precision precision) { return precision == Precision::full ? 8 : 4; }

std::string packed_rows(const Rows& rows, Columns columns, size_t first, size_t end) {
    return encode(rows, columns, first, end, sizeof(double),
                  [](char* at, auto value, bool /*last*/) {
                      std::memcpy(at, &value, sizeof(value));
                      return at + sizeof(value);
                  });
}

bool has_column(const Rows& rows, Column column) {
    return std::ranges::any_of(rows.columns, [&](auto it) { return it.first == column; });
}

} // namespace tumble
