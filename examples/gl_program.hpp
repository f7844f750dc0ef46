#pragma once

#include <epoxy/gl.h>

#include <array>
#include <stdexcept>
#include <string>

/// A shader program of GLSL 3.30, for the examples. It needs the context for all of its life.
class GlProgram {
 public:
  GlProgram(const char* vertex, const char* fragment) : id_(glCreateProgram()) {
    attach(GL_VERTEX_SHADER, vertex);
    attach(GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(id_);
    GLint linked = GL_FALSE;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
    glDeleteProgram(id_);
    throw std::runtime_error("A shader did not build: " + logs_ + log.data());
  }
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }
  [[nodiscard]] GLint uniform(const char* name) const { return glGetUniformLocation(id_, name); }

 private:
  void attach(GLenum kind, const char* source) {
    const GLuint shader = glCreateShader(kind);
    const std::array parts{"#version 330 core\n", source};
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    logs_ += log.data();
    glAttachShader(id_, shader);
    glDeleteShader(shader);
  }

  GLuint id_;
  std::string logs_;
};
