// The sky, the haze and the sea, for every material and for the dome behind them. Positions are the scene's.
uniform vec3 wgZenith, wgHorizon, wgSunColor, wgSunDirection, wgWater;
uniform vec2 wgHaze; // its density; the distance at which nothing is left
uniform float wgSea;

// It repeats every 1,024 m, the step of the scene's origin, at each `scale` that is a power of two.
float wgHash(vec2 cell) {
  uvec2 n = uvec2(ivec2(cell)) * uvec2(1597334673u, 3812015801u);
  return float(((n.x ^ n.y) * 1597334673u) >> 8) / 16777216.0;
}

float wgNoise(vec2 at, float scale) {
  vec2 cell = floor(at / scale), t = smoothstep(0.0, 1.0, at / scale - cell);
  vec4 c = mod(vec4(cell, cell + 1.0), 1024.0 / scale);
  return mix(mix(wgHash(c.xy), wgHash(c.zy), t.x), mix(wgHash(c.xw), wgHash(c.zw), t.x), t.y) - 0.5;
}

vec3 wgSky(vec3 ray) {
  vec3 color = mix(wgHorizon, wgZenith, 1.0 - exp(-4.5 * max(ray.y, 0.0)));
  return color + wgSunColor * 0.1 * pow(max(dot(ray, wgSunDirection), 0.0), 6.0);
}

// The sea has no mesh: a ray that ends beneath it is shaded where it went in. `depth` is how far it goes on.
vec3 wgSeaSurface(vec3 bed, vec3 ray, float reach, float depth) {
  vec2 at = cameraPosition.xz + ray.xz * reach;
  vec2 ripple = vec2(wgNoise(at, 1.0) + wgNoise(at.yx, 4.0), wgNoise(at + 77.0, 1.0) + wgNoise(at + 31.0, 4.0));
  vec3 normal = normalize(vec3(ripple * 0.14 / (1.0 + reach / 250.0), 1.0).xzy);
  vec3 mirrored = reflect(ray, normal);
  float down = -ray.y * depth;
  vec3 color = mix(wgWater, bed * vec3(0.7, 0.95, 0.95), exp(-(down + 0.08 * depth) * vec3(0.7, 0.22, 0.17)));
  color = mix(color, wgSky(mirrored), 0.03 + 0.6 * pow(1.0 - max(dot(-ray, normal), 0.0), 5.0));
  color += wgSunColor * pow(max(dot(mirrored, wgSunDirection), 0.0), 300.0);
  float foam = 1.0 - smoothstep(0.02, 0.1, down + 0.08 * ripple.x);
  return mix(color, vec3(dot(bed, vec3(0.45))), 0.6 * foam);
}

// What is left of `color`, seen along `ray` from `reach` away.
vec3 wgThroughAir(vec3 color, vec3 ray, float reach) {
  float above = cameraPosition.y - wgSea;
  if (above > 0.0 && above + ray.y * reach < 0.0) {
    float toSea = above / -ray.y;
    color = wgSeaSurface(color, ray, toSea, reach - toSea);
    reach = toSea;
  }
  float haze = max(1.0 - exp(-reach * wgHaze.x), smoothstep(0.7, 1.0, reach * length(ray.xz) / wgHaze.y));
  return mix(color, wgSky(ray), haze);
}

// Rolls bright colours off toward white, and leaves the others as the world file gave them.
vec3 wgExpose(vec3 color) {
  float peak = max(max(color.r, color.g), color.b);
  if (peak < 0.7) return color;
  float rolled = 1.0 - 0.09 / (peak - 0.4);
  return mix(vec3(rolled), color * rolled / peak, 1.0 / (1.0 + 0.25 * (peak - rolled)));
}
