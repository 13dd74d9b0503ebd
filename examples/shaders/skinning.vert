// Linear blend skinning with four joints to a vertex.
#version 450

layout(set = 0, binding = 0) uniform Camera {
  mat4 viewProjection;
  mat4 model;
} camera;
layout(set = 0, binding = 1) uniform Skeleton {
  mat4 joints[32];
} skeleton;

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec2 restUv;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

mat4 blendJoints() {
  mat4 blended = mat4(0.0);
  for (int i = 0; i < 4; i++) blended += jointWeights[i] * skeleton.joints[jointIndices[i] % 32u];
  return blended;
}

void main() {
  mat4 toWorld = camera.model * blendJoints();
  vec4 world = toWorld * vec4(restPosition, 1.0);
  position = world.xyz;
  normal = normalize(mat3(toWorld) * restNormal);
  uv = restUv;
  gl_Position = camera.viewProjection * world;
}
