// Sums each workgroup's 64 values as a tree in shared memory.
#version 450

const uint GROUP_SIZE = 64;
layout(local_size_x = GROUP_SIZE) in;

layout(set = 0, binding = 0, std430) readonly buffer Values {
  float values[];
};
layout(set = 0, binding = 1, std430) writeonly buffer Sums {
  float sums[];
};

shared float partial[GROUP_SIZE];

float valueOrZero(uint index) {
  return index < uint(values.length()) ? values[index] : 0.0;
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  partial[lane] = valueOrZero(gl_GlobalInvocationID.x);
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier();
  }
  if (lane == 0) sums[gl_WorkGroupID.x] = partial[0];
}
