// For a pass that reads the survey.

#include "revolution/lib/quads.glsl"

uniform usampler2D survey;

// For one of the quad's own four places.
int surveyed(ivec2 p, Field field) { return get(word_of(texelFetch(survey, this_quad(), 0), p), field); }
