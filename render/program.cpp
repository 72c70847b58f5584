#include "render/program.hpp"

#include <array>
#include <format>
#include <map>

namespace tumble {
std::map<std::string_view, std::string_view> embedded_shaders();
} // namespace tumble

namespace tumble::render {
namespace {

/// The file with each `#include "name"` replaced by that file. GLSL has no includes of its own.
/// Their order matters, so shaders keep a blank line between them, which stops clang-format
/// sorting.
std::string expand(std::string_view file) {
    const auto files = embedded_shaders();
    constexpr std::string_view directive = "#include \"";
    std::string text(files.at(file));
    for (size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        const size_t name = at + directive.size();
        const size_t end = text.find('"', name);
        text.replace(at, end + 1 - at, files.at(text.substr(name, end - name)));
    }
    return text;
}

GLenum stage_of(std::string_view file) {
    if (file.ends_with(".vert")) {
        return GL_VERTEX_SHADER;
    }
    return file.ends_with(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

} // namespace

Program::Program() : Name(glCreateProgram(), [](GLuint it) { glDeleteProgram(it); }) {}

Program::Program(std::initializer_list<std::string_view> files, std::string_view defines)
    : Program() {
    for (const std::string_view file : files) {
        const GLenum stage = stage_of(file);
        attach(stage,
               std::format("#version 450 core\n{}\n{}\n{}",
                           stage == GL_COMPUTE_SHADER ? "#define COMPUTE" : "", defines,
                           expand(file)),
               file);
    }
    link();
}

Program Program::from_compute_source(std::string_view source) {
    Program program;
    program.attach(GL_COMPUTE_SHADER, source, "a compute shader");
    program.link();
    return program;
}

void Program::attach(GLenum stage, std::string_view source, std::string_view label) const {
    const Name shader(glCreateShader(stage), [](GLuint it) { glDeleteShader(it); });
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader.id(), 1, &text, &length);
    glCompileShader(shader.id());
    GLint compiled = 0;
    glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) {
        std::array<char, 4096> log{};
        glGetShaderInfoLog(shader.id(), log.size(), nullptr, log.data());
        throw GraphicsError(std::format("{} does not compile here: {}", label, log.data()));
    }
    glAttachShader(id(), shader.id());
}

void Program::link() const {
    glLinkProgram(id());
    GLint linked = 0;
    glGetProgramiv(id(), GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 4096> log{};
        glGetProgramInfoLog(id(), log.size(), nullptr, log.data());
        throw GraphicsError(std::format("a shader does not link here: {}", log.data()));
    }
}

} // namespace tumble::render
