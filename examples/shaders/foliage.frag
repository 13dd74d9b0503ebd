// Alpha-tested leaves that dissolve through an ordered dither as they near the camera.
#version 450

layout(set = 0, binding = 0) uniform sampler2D leafMap;
layout(set = 0, binding = 1) uniform Material {
  vec3 tint;
  float alphaCutoff;
  float fadeDistance;
} material;

layout(location = 0) in vec2 uv;
layout(location = 1) in float viewDistance;
layout(location = 0) out vec4 color;

float ditherThreshold(ivec2 pixel) {
  const float BAYER[4] = float[](0.125, 0.625, 0.875, 0.375);
  return BAYER[(pixel.y & 1) * 2 + (pixel.x & 1)];
}

void clipBelow(float value, float threshold) {
  if (value < threshold) discard;
}

void main() {
  vec4 leaf = texture(leafMap, uv);
  clipBelow(leaf.a, material.alphaCutoff);
  clipBelow(viewDistance / material.fadeDistance, ditherThreshold(ivec2(gl_FragCoord.xy)));
  color = vec4(leaf.rgb * material.tint * (gl_FrontFacing ? 1.0 : 0.6), 1.0);
}
