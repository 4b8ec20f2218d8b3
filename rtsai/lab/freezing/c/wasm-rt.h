/* What the code from wasm2c expects of a runtime. rtsai.c has the functions. */
#ifndef RTSAI_WASM_RT_H
#define RTSAI_WASM_RT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "sizes.h"

/* The game may hold another module from wasm2c, with the usual runtime. */
#define wasm_rt_trap rtsai_trap
#define wasm_rt_allocate_memory rtsai_allocate_memory
#define wasm_rt_grow_memory rtsai_grow_memory
#define wasm_rt_allocate_funcref_table rtsai_allocate_table

#define wasm_rt_is_initialized() true
#define wasm_rt_free_memory(memory) (void)(memory)
#define wasm_rt_free_funcref_table(table) (void)(table)
#define wasm_rt_funcref_null_value ((wasm_rt_funcref_t){0})
#define wasm_rt_externref_null_value NULL
#define wasm_rt_memcpy memcpy

#ifdef _MSC_VER
#include <intrin.h>
#define LIKELY(holds) (holds)
#define UNLIKELY(holds) (holds)
#define NEVER_RETURNS __declspec(noreturn)
#define STACK_TOP() ((uintptr_t)_AddressOfReturnAddress())
#ifndef __has_builtin
#define __has_builtin(name) 0
#endif
#else
#define LIKELY(holds) __builtin_expect(!!(holds), 1)
#define UNLIKELY(holds) __builtin_expect(!!(holds), 0)
#define NEVER_RETURNS __attribute__((noreturn, cold))
#define STACK_TOP() ((uintptr_t)__builtin_frame_address(0))
#endif

typedef enum {
  WASM_RT_TRAP_OOB,
  WASM_RT_TRAP_INT_OVERFLOW,
  WASM_RT_TRAP_DIV_BY_ZERO,
  WASM_RT_TRAP_INVALID_CONVERSION,
  WASM_RT_TRAP_UNREACHABLE,
  WASM_RT_TRAP_CALL_INDIRECT,
  WASM_RT_TRAP_EXHAUSTION,
} wasm_rt_trap_t;

enum { WASM_RT_I32, WASM_RT_I64, WASM_RT_F32, WASM_RT_F64 };

typedef void (*wasm_rt_function_ptr_t)(void);
typedef const char *wasm_rt_func_type_t;
typedef void *wasm_rt_externref_t;
typedef struct { void *unused; } wasm_rt_tailcallee_t;

typedef struct {
  wasm_rt_func_type_t func_type;
  wasm_rt_function_ptr_t func;
  wasm_rt_tailcallee_t func_tailcallee;
  void *module_instance;
} wasm_rt_funcref_t;

typedef struct { wasm_rt_externref_t *data; uint32_t size; } wasm_rt_externref_table_t;

/* The tables and the memory lie within the instance, at their full sizes, so a bridge is one
 * allocation. A check of bounds is then a comparison with a constant. */
typedef struct {
  uint32_t size;
  wasm_rt_funcref_t *data, entries[RTSAI_TABLE_ENTRIES];
} wasm_rt_funcref_table_t;

#define SMALL_OFFSET 4096u

typedef struct {
  uint64_t pages, size;
  uintptr_t stack_end;
  uint8_t data[RTSAI_MEMORY_BYTES + SMALL_OFFSET + sizeof(uint64_t)];
} wasm_rt_memory_t;

NEVER_RETURNS void wasm_rt_trap(wasm_rt_trap_t cause);
void wasm_rt_allocate_memory(wasm_rt_memory_t *, uint64_t pages, uint64_t most, bool, uint32_t);
uint64_t wasm_rt_grow_memory(wasm_rt_memory_t *, uint64_t pages);
void wasm_rt_allocate_funcref_table(wasm_rt_funcref_table_t *, uint32_t size, uint32_t most);

#endif
