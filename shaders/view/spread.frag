#version 330 core
// One texel: the mean and the standard deviation of the coverage where the picture is crowded, from a lattice of probes.

uniform sampler2D samples;
uniform ivec2 block_count;
out vec4 spread;  // the mean, the deviation, and how far they can be trusted

const int PROBES = 40;  // a side

void main() {
    vec3 sums = vec3(0.0);
    for (int i = 0; i < PROBES * PROBES; i++) {
        ivec2 texel = (2 * ivec2(i % PROBES, i / PROBES) + 1) * (block_count - 1) / (2 * PROBES);
        float coverage = texelFetch(samples, texel, 0).a;
        float beside = texelFetch(samples, min(texel + 1, block_count - 1), 0).a;
        if (coverage > 0.0 && beside > 0.0) sums += vec3(coverage, coverage * coverage, 1.0);
    }
    vec2 means = sums.xy / max(sums.z, 1.0);
    float blocks = sums.z * float(block_count.x * block_count.y) / float(PROBES * PROBES);
    float trust = smoothstep(4.0, 16.0, sums.z) * smoothstep(100.0, 400.0, blocks);
    spread = vec4(means.x, sqrt(max(means.y - means.x * means.x, 0.0)), trust, 1.0);
}
