// A Julia set, framed for 256 by 256 pixels. It reads nothing but the pixel's position.
#version 450

layout(location = 0) out vec4 color;

const float SIZE = 256.0;
const int STEPS = 64;
const vec2 SEED = vec2(-0.7, 0.35);

vec2 square(vec2 z) {
  return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

// How long the orbit of z takes to escape, from 0 to 1, smoothed between steps.
float escapeTime(vec2 z) {
  for (int i = 0; i < STEPS; i++) {
    z = square(z) + SEED;
    if (dot(z, z) > 64.0) return max(float(i) + 3.0 - log2(log2(dot(z, z))), 0.0) / float(STEPS);
  }
  return 1.0;
}

vec3 palette(float t) {
  return 0.5 + 0.5 * cos(6.2831853 * (t + vec3(0.5, 0.6, 0.7)));
}

void main() {
  vec2 p = gl_FragCoord.xy / SIZE * 2.0 - 1.0;
  float time = escapeTime(p * 1.45);
  color = vec4(palette(time * 1.3) * smoothstep(0.0, 0.12, time), 1.0);
}
