// One direction of a separable Gaussian blur.
#version 450

layout(set = 0, binding = 0) uniform sampler2D image;
layout(push_constant) uniform Blur {
  vec2 direction;
} blur;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const int RADIUS = 4;
const float SIGMA = 2.0;

float gaussian(float x) {
  return exp(-x * x / (2.0 * SIGMA * SIGMA));
}

void main() {
  vec2 stride = blur.direction / vec2(textureSize(image, 0));
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int tap = -RADIUS; tap <= RADIUS; tap++) {
    float weight = gaussian(float(tap));
    sum += weight * texture(image, uv + float(tap) * stride);
    total += weight;
  }
  color = sum / total;
}
