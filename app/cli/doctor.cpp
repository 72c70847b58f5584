// `tumble doctor`: what the machine offers, what will be used, and how to get something better.
#include "app/cli/commands.hpp"
#include "render/particle_buffers.hpp"
#include "render/window.hpp"

#include <format>

namespace tumble {
namespace {

void describe_cuda(std::ostream& out) {
    const CudaSurvey survey = survey_cuda();
    out << "CUDA\n  driver    " << (survey.driver.empty() ? "none" : "runs CUDA " + survey.driver)
        << '\n';
    for (size_t i = 0; i < survey.cards.size(); ++i) {
        const CudaCard& card = survey.cards[i];
        out << std::format("  card {}    {}, compute capability {}.{}, {:.1f} GiB\n", i, card.name,
                           card.major, card.minor, static_cast<double>(card.bytes) / 0x1p30);
    }
    if (survey.cards.empty()) {
        out << "  cards     none: " << survey.problem << '\n';
    }
}

template <class Open>
void describe_path(std::ostream& out, std::string_view title, const Open& open) {
    out << title << '\n';
    try {
        const Platform platform = open_platform({}, open());
        const render::ContextInfo& gl = platform.context->info();
        out << std::format("  OpenGL    {}, {}; up to {} particles\n", gl.renderer, gl.version,
                           render::ParticleBuffers::capacity())
            << std::format("  will use  backend = {} ({}), transfer = {}\n",
                           name_of(platform.device->backend()), platform.device->name(),
                           name_of(platform.transfer))
            << "  advice    "
            << (platform.advice.empty() ? "none: this is the fastest path" : platform.advice)
            << '\n';
        if (gl.software) {
            out << "            OpenGL runs in software; your graphics card's driver would draw "
                   "far faster\n";
        }
    } catch (const render::GraphicsError& error) {
        out << "  OpenGL    none: " << error.what() << '\n';
    }
}

} // namespace

int doctor_command(const Console& console) {
    console.out << "tumble " TUMBLE_VERSION "\n";
    describe_cuda(console.out);
    describe_path(console.out, "Captures, without a window",
                  [] { return render::open_headless_context({.cuda_card = 0}); });
    describe_path(console.out, "The window", [] {
        return std::make_unique<render::Window>(glm::ivec2(64), render::Window::Showing::hidden);
    });
    return exit_code::success;
}

} // namespace tumble
