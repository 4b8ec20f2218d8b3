/* `rtsai serve` on the C library, for same_replies.py. */
#include <stdio.h>
#include <stdlib.h>

#include "rtsai.h"

static const char *next_line(void) {
  static char *line;
  static size_t room;
  if (getline(&line, &room, stdin) < 0) exit(0);
  return line;
}

static const char *exchange(void *game, const char *reply) {
  (void)game;
  puts(reply);
  fflush(stdout);
  return next_line();
}

int main(void) {
  rtsai_bridge *bridge = rtsai_open(exchange, NULL);
  const char *line = next_line(), *reply;
  while ((reply = rtsai_tell(bridge, line))) line = exchange(NULL, reply);
  fprintf(stderr, "%s\n", rtsai_fault(bridge));
  return 1;
}
