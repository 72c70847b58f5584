// A linked shader program, built from the files of shaders/ that are embedded in the binary.
#pragma once

#include "render/gl.hpp"

#include <initializer_list>
#include <string_view>

namespace tumble::render {

class Program : public Name {
public:
    /// Each file's extension gives its stage. `defines` is GLSL that goes before every file.
    explicit Program(std::initializer_list<std::string_view> files, std::string_view defines = {});

    /// A compute program from GLSL text that has its own `#version` line.
    static Program from_compute_source(std::string_view source);

    void use() const { glUseProgram(id()); }
    /// Also sets the unsigned uniform at location 0.
    void use(GLuint argument) const {
        use();
        glUniform1ui(0, argument);
    }

private:
    Program();
    void attach(GLenum stage, std::string_view source, std::string_view label) const;
    void link() const;
};

} // namespace tumble::render
