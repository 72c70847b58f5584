#include "render/context.hpp"

#include <cstdlib>

namespace tumble::render {

void Context::load_functions(GLADloadproc loader) {
    if (gladLoadGLLoader(loader) == 0 || GLAD_GL_VERSION_4_5 == 0) {
        throw GraphicsError("the graphics driver lacks OpenGL 4.5");
    }
    info_.renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    info_.version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    info_.software = is_software_renderer();
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it.
    if (std::getenv("TUMBLE_GL_DEBUG") != nullptr) {
        // Remarks on where a buffer lives, and hints on speed, are not faults.
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0,
                              nullptr, GL_FALSE);
        glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, nullptr,
                              GL_FALSE);
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
}

void locate_egl_drivers() {
#ifdef TUMBLE_EGL_VENDORS
    // The third folder is where NVIDIA's container runtimes mount the driver.
    setenv("__EGL_VENDOR_LIBRARY_DIRS", // NOLINT(concurrency-mt-unsafe): before threads use it.
           "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:"
           "/usr/local/nvidia/share/glvnd/egl_vendor.d:" TUMBLE_EGL_VENDORS,
           0);
#endif
}

} // namespace tumble::render
