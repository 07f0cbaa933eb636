// Lights without shadows. Each cell of a grid on the ground lists those that reach it, two texels for each.
ivec2 lampCell = ivec2(floor((vScenePosition.xz - wgLampArea.xy) / wgLampArea.z));
if (lampCell == clamp(lampCell, 0, WG_LAMP_CELLS - 1)) {
  for (int slot = 0; slot < WG_LAMP_SLOTS; slot++) {
    ivec2 texel = ivec2(2 * (lampCell.x * WG_LAMP_SLOTS + slot), lampCell.y);
    vec4 lamp = texelFetch(wgLamps, texel, 0);
    if (lamp.w == 0.0) break;
    vec3 lampColor = texelFetch(wgLamps, texel + ivec2(1, 0), 0).rgb;
    wgLampLight(mat3(viewMatrix) * (lamp.xyz - vScenePosition), lampColor, lamp.w, directLight);
    RE_Direct(directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight);
    irradiance += 0.16 * directLight.color; // for what has bounced
  }
}
