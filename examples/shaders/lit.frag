// A textured surface under a few point lights, with Blinn-Phong highlights.
#version 450

struct Light {
  vec3 position;
  float range;
  vec3 color;
  float intensity;
};

layout(set = 0, binding = 0) uniform Scene {
  vec3 eye;
  int lightCount;
  Light lights[4];
} scene;
layout(set = 0, binding = 1) uniform sampler2D albedoMap;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const float AMBIENT = 0.03;
const float SHININESS = 32.0;

float saturate(float x) {
  return clamp(x, 0.0, 1.0);
}

float falloff(float dist, float range) {
  float window = saturate(1.0 - dist / range);
  return window * window;
}

vec3 shade(Light light, vec3 albedo, vec3 n, vec3 toEye) {
  vec3 toLight = light.position - position;
  float diffuse = dot(n, normalize(toLight));
  if (diffuse <= 0.0) return vec3(0.0);
  float specular = pow(saturate(dot(n, normalize(normalize(toLight) + toEye))), SHININESS);
  return (albedo * diffuse + specular) * light.color * light.intensity * falloff(length(toLight), light.range);
}

void main() {
  vec4 albedo = texture(albedoMap, uv);
  vec3 sum = albedo.rgb * AMBIENT;
  for (int i = 0; i < min(scene.lightCount, 4); i++) {
    sum += shade(scene.lights[i], albedo.rgb, normalize(normal), normalize(scene.eye - position));
  }
  color = vec4(pow(sum, vec3(1.0 / 2.2)), albedo.a);
}
