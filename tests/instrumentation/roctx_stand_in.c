/* ROCTx's two calls, which write what they get into a string that a test reads. */
#include <string.h>

char roctx_calls[256];

static int note(const char* text) {
  strncat(roctx_calls, text, sizeof roctx_calls - 1 - strlen(roctx_calls));
  return 0;
}

int roctxRangePushA(const char* name) { return note("(") + note(name); }
int roctxRangePop(void) { return note(")"); }
