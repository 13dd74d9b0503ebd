// Maps a high-dynamic-range image to the display with one of three curves, and darkens its corners.

[[vk::binding(0)]] Texture2D<float4> hdrImage;
[[vk::binding(1)]] SamplerState linearSampler;
[[vk::binding(2)]] cbuffer Settings {
  float exposure;
  float vignette;
  int curve;
};

struct Pixel {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
};

float3 compress(float3 light) {
  switch (curve) {
    case 1:
      return light / (1.0 + dot(light, float3(0.2126, 0.7152, 0.0722)));
    case 2:
      return 1.0 - exp(-light);
    default:
      return light;
  }
}

float4 main(Pixel pixel) : SV_Target {
  float3 light = hdrImage.Sample(linearSampler, pixel.uv).rgb * exp2(exposure);
  float2 fromCenter = pixel.uv - 0.5;
  light *= lerp(1.0, 1.0 - 2.0 * dot(fromCenter, fromCenter), vignette);
  return float4(pow(saturate(compress(light)), 1.0 / 2.2), 1.0);
}
