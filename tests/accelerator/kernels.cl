typedef struct {
  float scale;
  int count;
  float shift[3];
} Line;

KERNEL apply_line(GLOBAL float* values, Line line) {
  const int i = global_index();
  if (i < line.count) values[i] = line.scale * values[i] + line.shift[i % 3];
}

// Slow in proportion to `rounds`, each of which is a step of a linear congruential generator.
KERNEL advance(GLOBAL uint* state, int rounds) {
  volatile GLOBAL uint* const own = state + global_index();
  for (int round = 0; round < rounds; ++round) *own = *own * MULTIPLIER + 1u;
}

KERNEL is_null(GLOBAL int* answer, GLOBAL const float* pointer) { *answer = pointer == 0; }
