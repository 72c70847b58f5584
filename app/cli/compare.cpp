// `tumble compare`: whether two pictures show the same thing.
#include "app/cli/commands.hpp"
#include "app/io/png.hpp"
#include "app/regression/image_difference.hpp"
#include "sim/errors.hpp"

namespace tumble {

int compare_command(const CompareOptions& options, const Console& console) {
    const render::Image expected = read_png(options.expected);
    const ImageDifference difference = compare_images(expected, read_png(options.actual));
    if (!options.difference.empty()) {
        if (same_file(options.difference, options.expected) ||
            same_file(options.difference, options.actual)) {
            throw InputError("--diff would overwrite one of the pictures");
        }
        prepare_output(options.difference);
        write_png(options.difference, difference.picture);
    }
    console.out << (difference.alike ? "alike: " : "different: ") << difference.summary << '\n';
    return difference.alike ? exit_code::success : exit_code::differs;
}

} // namespace tumble
