#include "render/walls.hpp"

#include <algorithm>

namespace tumble::render {

WallPainter::WallPainter()
    : program_({"wall.vert", "wall.frag"}),
      vertex_array_(create(glCreateVertexArrays), [](GLuint it) { glDeleteVertexArrays(1, &it); }),
      no_pixels_(create(glCreateFramebuffers), [](GLuint it) { glDeleteFramebuffers(1, &it); }) {
    for (const GLuint attribute : {0, 1}) {
        glEnableVertexArrayAttrib(vertex_array_.id(), attribute);
        glVertexArrayAttribFormat(vertex_array_.id(), attribute, 3, GL_FLOAT, GL_FALSE,
                                  attribute * sizeof(glm::vec3));
        glVertexArrayAttribBinding(vertex_array_.id(), attribute, 0);
    }
}

void WallPainter::take(std::span<const DrawnWall> walls) {
    walls_.assign(walls.begin(), walls.end());
    std::erase_if(buffers_, [&](const auto& it) {
        return std::ranges::count(walls, it.first, &DrawnWall::mesh) == 0;
    });
    for (const DrawnWall& wall : walls) {
        const std::vector<WallMesh::Vertex>& vertices = wall.mesh->vertices;
        buffers_.try_emplace(wall.mesh, vertices.size() * sizeof(WallMesh::Vertex), vertices.data(),
                             GL_STATIC_DRAW);
    }
}

void WallPainter::draw(Phase phase, GLuint number) const {
    const DrawnWall& wall = walls_[number];
    const WallMesh& mesh = *wall.mesh;
    program_.use(static_cast<GLuint>(phase));
    glUniform1ui(1, number);
    glUniform1f(2, wall.opacity);
    glUniform1i(3, mesh.clipped ? 1 : 0);
    glUniformMatrix4fv(4, 1, GL_FALSE, &wall.to_world[0][0]);
    glBindVertexArray(vertex_array_.id());
    glBindVertexBuffer(0, buffers_.at(wall.mesh).id(), 0, sizeof(WallMesh::Vertex));
    if (phase == Phase::edges) {
        glDrawArrays(GL_LINES, mesh.triangle_vertices,
                     static_cast<GLsizei>(mesh.vertices.size()) - mesh.triangle_vertices);
    } else {
        glDrawArrays(GL_TRIANGLES, 0, mesh.triangle_vertices);
    }
}

void WallPainter::draw_solids(Phase phase, glm::ivec2 size) {
    glNamedFramebufferParameteri(no_pixels_.id(), GL_FRAMEBUFFER_DEFAULT_WIDTH, size.x);
    glNamedFramebufferParameteri(no_pixels_.id(), GL_FRAMEBUFFER_DEFAULT_HEIGHT, size.y);
    glBindFramebuffer(GL_FRAMEBUFFER, no_pixels_.id());
    glViewport(0, 0, size.x, size.y);
    for (GLuint wall = 0; wall < walls_.size(); ++wall) {
        if (walls_[wall].opacity == 1) {
            draw(phase, wall);
        }
    }
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

void WallPainter::draw_shadows(glm::ivec2 size) { draw_solids(Phase::shadow, size); }
void WallPainter::draw_depths(glm::ivec2 size) { draw_solids(Phase::depth, size); }
void WallPainter::draw_owners(glm::ivec2 size) { draw_solids(Phase::owner, size); }

const Texture& WallPainter::draw_tint(glm::ivec2 size) {
    if (!tint_ || tint_->sums.size() != size) {
        tint_.emplace(size);
    }
    const glm::vec4 nothing(0);
    glClearNamedFramebufferfv(tint_->framebuffer.id(), GL_COLOR, 0, &nothing.x);
    glBindFramebuffer(GL_FRAMEBUFFER, tint_->framebuffer.id());
    glViewport(0, 0, size.x, size.y);
    // Sums need no sorting.
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (GLuint wall = 0; wall < walls_.size(); ++wall) {
        if (walls_[wall].opacity < 1) {
            draw(Phase::tint, wall);
            draw(Phase::edges, wall);
        }
    }
    glDisable(GL_BLEND);
    return tint_->sums;
}

} // namespace tumble::render
