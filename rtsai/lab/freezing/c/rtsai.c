/* The functions of rtsai.h, and the runtime of the module's code. */
#if defined(_WIN32)
#define RTSAI_API __declspec(dllexport)
#else
#define RTSAI_API __attribute__((visibility("default")))
#endif
#include "include/rtsai.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdlib.h>

#include "image.h"
#include "module.h"

#ifdef _MSC_VER
#define PER_THREAD __declspec(thread)
#else
#define PER_THREAD _Thread_local
#endif

#define PAGE_BYTES 65536
/* For the last frame, which is checked once it is there, and for what it calls in the C library. */
#define SPARE_STACK_BYTES (32 * 1024)

/* Where a line is in the module's memory. */
typedef struct { uint32_t address, length; } span;

struct rtsai_bridge {
  rtsai_ask ask;
  void *game;
  char *line; /* The last one for the game. */
  const char *fault;
  bool is_busy;
  jmp_buf way_out;
  fenv_t games_arithmetic;
  w2c_rtsai module;
};

static PER_THREAD rtsai_bridge *running;

NEVER_RETURNS static void fail(const char *cause) {
  running->fault = cause;
  longjmp(running->way_out, 1);
}

static uint8_t *bytes_at(rtsai_bridge *bridge, uint64_t address, uint64_t length) {
  if (address + length > RTSAI_MEMORY_BYTES) wasm_rt_trap(WASM_RT_TRAP_OOB);
  return bridge->module.w2c_memory.data + address;
}

static span copy_in(rtsai_bridge *bridge, const char *line) {
  /* One byte too many is enough for the module to refuse it. */
  size_t length = strlen(line);
  span copy = {0, length > RTSAI_LINE_BYTES ? RTSAI_LINE_BYTES + 1 : (uint32_t)length};
  copy.address = w2c_rtsai_realloc(&bridge->module, 0, 0, 1, copy.length);
  memcpy(bytes_at(bridge, copy.address, copy.length), line, copy.length);
  return copy;
}

static const char *copy_out(rtsai_bridge *bridge, span line) {
  const uint8_t *bytes = bytes_at(bridge, line.address, line.length);
  char *copy = realloc(bridge->line, (size_t)line.length + 1);
  if (!copy) fail("the process has run out of memory");
  memcpy(copy, bytes, line.length);
  copy[line.length] = 0;
  return bridge->line = copy;
}

/* A game may have changed the rounding, or have tiny numbers flushed to zero. */
static void enter(rtsai_bridge *bridge) {
  running = bridge;
  fegetenv(&bridge->games_arithmetic);
  fesetenv(FE_DFL_ENV);
}

static void leave(rtsai_bridge *bridge) { fesetenv(&bridge->games_arithmetic); }

void w2c_host_ask(struct w2c_host *host, uint32_t address, uint32_t length, uint32_t result) {
  rtsai_bridge *bridge = (rtsai_bridge *)host;
  const char *question = copy_out(bridge, (span){address, length});
  leave(bridge);
  const char *answer = bridge->ask(bridge->game, question);
  enter(bridge);
  span copy = copy_in(bridge, answer ? answer : "{\"kind\":\"abort\"}");
  memcpy(bytes_at(bridge, result, sizeof copy), &copy, sizeof copy);
}

static void converse(rtsai_bridge *bridge, const char *message) {
  span line = copy_in(bridge, message);
  uint32_t result = w2c_rtsai_tell(&bridge->module, line.address, line.length);
  memcpy(&line, bytes_at(bridge, result, sizeof line), sizeof line);
  copy_out(bridge, line);
  w2c_rtsai_release(&bridge->module, result);
}

rtsai_bridge *rtsai_open(rtsai_ask ask, void *game) {
  rtsai_bridge *bridge = calloc(1, sizeof *bridge);
  if (!bridge) return NULL;
  bridge->ask = ask;
  bridge->game = game;
  wasm2c_rtsai_instantiate(&bridge->module, (struct w2c_host *)bridge);
  for (size_t part = 0; part < sizeof image / sizeof *image; part++)
    memcpy(bridge->module.w2c_memory.data + part * PART_BYTES, image[part], PART_BYTES);
  return bridge;
}

const char *rtsai_tell(rtsai_bridge *bridge, const char *message) {
  if (bridge->fault) return NULL;
  if (bridge->is_busy)
    return "{\"kind\":\"error\",\"error\":\"out of order: the next message must be 'answer'\"}";
  bridge->is_busy = true;
  bridge->module.w2c_memory.stack_end = STACK_TOP() - (RTSAI_STACK_BYTES - SPARE_STACK_BYTES);
  enter(bridge);
  if (!setjmp(bridge->way_out)) converse(bridge, message ? message : "");
  leave(bridge);
  bridge->is_busy = false;
  return bridge->fault ? NULL : bridge->line;
}

const char *rtsai_fault(const rtsai_bridge *bridge) { return bridge->fault; }

void rtsai_close(rtsai_bridge *bridge) {
  if (bridge) free(bridge->line);
  free(bridge);
}

void wasm_rt_trap(wasm_rt_trap_t cause) {
  static const char *const causes[] = {
      [WASM_RT_TRAP_OOB] = "an address is out of bounds",
      [WASM_RT_TRAP_INT_OVERFLOW] = "an integer has overflowed",
      [WASM_RT_TRAP_DIV_BY_ZERO] = "an integer was divided by zero",
      [WASM_RT_TRAP_INVALID_CONVERSION] = "NaN was made an integer",
      [WASM_RT_TRAP_UNREACHABLE] = "the module has aborted",
      [WASM_RT_TRAP_CALL_INDIRECT] = "a call leads to no function of that type",
      [WASM_RT_TRAP_EXHAUSTION] = "calls are nested too deeply",
  };
  fail(causes[cause]);
}

void wasm_rt_allocate_memory(wasm_rt_memory_t *memory, uint64_t pages, uint64_t most, bool is_64,
                             uint32_t page_bytes) {
  (void)most, (void)is_64, (void)page_bytes;
  wasm_rt_grow_memory(memory, pages);
}

uint64_t wasm_rt_grow_memory(wasm_rt_memory_t *memory, uint64_t pages) {
  uint64_t before = memory->pages;
  if (before + pages > RTSAI_MEMORY_BYTES / PAGE_BYTES) return (uint64_t)-1;
  memory->pages += pages;
  memory->size = memory->pages * PAGE_BYTES;
  return before;
}

void wasm_rt_allocate_funcref_table(wasm_rt_funcref_table_t *table, uint32_t size, uint32_t most) {
  (void)most;
  table->size = size;
  table->data = table->entries;
}
