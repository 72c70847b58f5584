// An OpenGL 4.5 context. It is current on the thread that made it, for as long as it lives.
#pragma once

#include "render/gl.hpp"

#include <memory>
#include <optional>
#include <string>

namespace tumble::render {

struct ContextInfo {
    std::string renderer;
    std::string version;
    bool software = false;
};

class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    virtual ~Context() = default;

    [[nodiscard]] const ContextInfo& info() const { return info_; }

protected:
    /// Call once the context is current.
    void load_functions(GLADloadproc loader);

private:
    ContextInfo info_;
};

struct HeadlessRequest {
    std::optional<int> cuda_card; ///< Prefer this card, by CUDA's numbering.
    bool software = false;        ///< Prefer a software renderer to any card.
};

/// Needs no window system. Throws `GraphicsError` if there is no OpenGL 4.5.
std::unique_ptr<Context> open_headless_context(const HeadlessRequest& request = {});

/// Tells libEGL where this build's own drivers are. Call before its first use.
void locate_egl_drivers();

} // namespace tumble::render
