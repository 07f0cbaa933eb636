# The demo's noise, with sixteen biomes that all depend on all three fields, and borders as wide as the default.
seed: 41
terrain: {height: 400, noise: {wavelength: 1700, octaves: 8, gain: 0.48}}
climate:
  elevation: {source: terrain}
  temperature: {wavelength: 1900, octaves: 4}
  moisture: {wavelength: 900, octaves: 5}
biomes:
  a1: {climate: {elevation: 0.4, temperature: 0.125, moisture: 0.125}, curve: [[0, 0.14], [0.5, 0.43, 0.5, 0.5], [1, 0.98]]}
  a2: {climate: {elevation: 0.6, temperature: 0.125, moisture: 0.375}, curve: [[0, 0.12], [0.5, 0.33, 0.5, 0.5], [1, 0.57]]}
  a3: {climate: {elevation: 0.4, temperature: 0.125, moisture: 0.625}, curve: [[0, 0.25], [0.5, 0.39, 0.5, 0.5], [1, 0.8]]}
  a4: {climate: {elevation: 0.6, temperature: 0.125, moisture: 0.875}, curve: [[0, 0.22], [0.5, 0.31, 0.5, 0.5], [1, 0.56]]}
  b1: {climate: {elevation: 0.6, temperature: 0.375, moisture: 0.125}, curve: [[0, 0.25], [0.5, 0.25, 0.5, 0.5], [1, 0.74]]}
  b2: {climate: {elevation: 0.4, temperature: 0.375, moisture: 0.375}, curve: [[0, 0.23], [0.5, 0.44, 0.5, 0.5], [1, 0.98]]}
  b3: {climate: {elevation: 0.6, temperature: 0.375, moisture: 0.625}, curve: [[0, 0.1], [0.5, 0.39, 0.5, 0.5], [1, 0.67]]}
  b4: {climate: {elevation: 0.4, temperature: 0.375, moisture: 0.875}, curve: [[0, 0.17], [0.5, 0.43, 0.5, 0.5], [1, 0.56]]}
  c1: {climate: {elevation: 0.4, temperature: 0.625, moisture: 0.125}, curve: [[0, 0.2], [0.5, 0.25, 0.5, 0.5], [1, 0.51]]}
  c2: {climate: {elevation: 0.6, temperature: 0.625, moisture: 0.375}, curve: [[0, 0.1], [0.5, 0.45, 0.5, 0.5], [1, 0.84]]}
  c3: {climate: {elevation: 0.4, temperature: 0.625, moisture: 0.625}, curve: [[0, 0.1], [0.5, 0.37, 0.5, 0.5], [1, 0.93]]}
  c4: {climate: {elevation: 0.6, temperature: 0.625, moisture: 0.875}, curve: [[0, 0.16], [0.5, 0.38, 0.5, 0.5], [1, 0.96]]}
  d1: {climate: {elevation: 0.6, temperature: 0.875, moisture: 0.125}, curve: [[0, 0.1], [0.5, 0.41, 0.5, 0.5], [1, 0.64]]}
  d2: {climate: {elevation: 0.4, temperature: 0.875, moisture: 0.375}, curve: [[0, 0.24], [0.5, 0.4, 0.5, 0.5], [1, 0.85]]}
  d3: {climate: {elevation: 0.6, temperature: 0.875, moisture: 0.625}, curve: [[0, 0.17], [0.5, 0.36, 0.5, 0.5], [1, 0.64]]}
  d4: {climate: {elevation: 0.4, temperature: 0.875, moisture: 0.875}, curve: [[0, 0.17], [0.5, 0.39, 0.5, 0.5], [1, 0.68]]}
