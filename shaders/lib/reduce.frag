#version 330 core
// The later levels of a reduction.
// Variant: LAYERS=4 FOLD=2
#include "lib/fold.glsl"
#include "lib/level.glsl"
