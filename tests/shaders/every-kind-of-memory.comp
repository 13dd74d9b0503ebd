#version 460
// Every kind of memory, with row-major matrices, booleans and narrow and wide numbers. Lowering to explicit access must
// reach the same bytes.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;

struct Item { vec3 position; float16_t weight; uint8_t tag; int16_t rank; mat2x3 frame; uint64_t key; };
struct Note { bool seen; u8vec3 color; f16vec2 uv; vec3 sum; float history[2]; };

layout(buffer_reference, std430) buffer Far { uint count; vec4 values[4]; };
layout(push_constant) uniform Push { layout(offset = 16) Far far; uint16_t pick; } push;
layout(binding = 0, std140, row_major) uniform Scene { mat3x4 view; Item items[3]; float scale[2]; } scene;
layout(binding = 1, std430) readonly buffer Source { uint bias; Item items[]; } sources[2];
layout(binding = 2, std430) buffer Target {
  uint total;
  int least;
  uint lengths[4];
  vec4 colors[4];
  Item copies[4];
  layout(row_major) mat3x2 turns[4];
} target;

shared Note notes[4];
shared uint hits;
vec3 trail[3];

void main() {
  uint id = gl_LocalInvocationIndex;
  uint pick = (uint(push.pick) + id) % 3u;
  Item item = scene.items[pick];
  float local[3] = float[](1.0, scene.scale[id & 1u], item.frame[id & 1u][pick]);
  for (uint i = 0u; i < 3u; i++) trail[i] = item.position * local[(i + pick) % 3u];

  if (id == 0u) hits = 0u;
  notes[id] = Note(item.rank > int16_t(3), u8vec3(item.tag, id, 7), f16vec2(item.weight, 2.0), trail[pick], float[](0.5, local[2]));
  barrier();
  atomicAdd(hits, id + 1u);
  barrier();
  Note note = notes[(id + 1u) & 3u];

  target.lengths[id] = uint(sources[1].items.length()) + hits + uint(note.color.x + note.color.y) + sources[0].bias;
  target.colors[id] = scene.view[pick] + push.far.values[id] + vec4(note.sum, note.history[id & 1u] + float(note.uv.x));
  target.copies[id] = note.seen ? item : sources[1].items[id & 1u];
  target.turns[id] = mat3x2(transpose(item.frame));
  atomicAdd(target.total, uint(item.key >> 7));
  atomicMin(target.least, int(item.rank) - 9);
  atomicOr(push.far.count, 16u << id);
}
