// The context without a window: EGL's device platform, or a hidden window where there is no EGL.
#include "render/context.hpp"

#ifdef TUMBLE_HAS_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

namespace tumble::render {
namespace {

template <class Function> Function egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Best first. EGL and CUDA number cards differently, so the match is by attribute.
std::vector<EGLDeviceEXT> ranked_devices(const HeadlessRequest& request) {
    const auto list = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto text = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const auto number = egl_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (list == nullptr || text == nullptr || number == nullptr ||
        list(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE) {
        return {};
    }
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
        const char* listed = text(device, EGL_EXTENSIONS);
        const std::string_view extensions = listed != nullptr ? listed : "";
        if (extensions.find("EGL_MESA_device_software") != std::string_view::npos) {
            return request.software ? 0 : 3;
        }
        EGLAttrib card = -1;
        const bool wanted =
            request.cuda_card && extensions.find("EGL_NV_device_cuda") != std::string_view::npos &&
            number(device, EGL_CUDA_DEVICE_NV, &card) == EGL_TRUE && card == *request.cuda_card;
        return wanted ? 1 : 2;
    });
    return devices;
}

class EglContext final : public Context {
public:
    explicit EglContext(const HeadlessRequest& request) {
        locate_egl_drivers();
        outer_display_ = eglGetCurrentDisplay();
        outer_context_ = eglGetCurrentContext();
        if (!std::ranges::any_of(ranked_devices(request), [&](auto it) { return open(it); })) {
            throw GraphicsError("no EGL device offers OpenGL 4.5; install a graphics driver, or "
                                "Mesa for software drawing (Debian: libegl-mesa0)");
        }
        load_functions([](const char* name) { return egl_function<void*>(name); });
    }

    /// The display stays initialised: it is shared by the whole process, and has no use count.
    ~EglContext() override { close(); }

private:
    bool open(EGLDeviceEXT device) {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE ||
            eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
            return false;
        }
        constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                                   4,
                                                   EGL_CONTEXT_MINOR_VERSION,
                                                   5,
                                                   EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                   EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                   EGL_NONE};
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context_ != EGL_NO_CONTEXT &&
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
            return true;
        }
        close();
        return false;
    }

    void close() noexcept {
        if (context_ != EGL_NO_CONTEXT) {
            eglMakeCurrent(outer_context_ != EGL_NO_CONTEXT ? outer_display_ : display_,
                           EGL_NO_SURFACE, EGL_NO_SURFACE, outer_context_);
            eglDestroyContext(display_, std::exchange(context_, EGL_NO_CONTEXT));
        }
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
    // What was current before, and is made current again afterwards.
    EGLDisplay outer_display_ = EGL_NO_DISPLAY;
    EGLContext outer_context_ = EGL_NO_CONTEXT;
};

} // namespace

std::unique_ptr<Context> open_headless_context(const HeadlessRequest& request) {
    return std::make_unique<EglContext>(request);
}

} // namespace tumble::render

#else

#include "render/window.hpp"

namespace tumble::render {

std::unique_ptr<Context> open_headless_context(const HeadlessRequest& /*request*/) {
    return std::make_unique<Window>(glm::ivec2(64), Window::Showing::hidden);
}

} // namespace tumble::render

#endif
