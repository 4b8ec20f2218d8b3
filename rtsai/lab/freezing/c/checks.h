/* The checks that stand in for guard pages and a signal handler. They replace those of wasm2c. */

/* Every load and store takes its address through this. The memory has a margin for small offsets,
 * so a compiler can merge the checks for the fields of one object. An access past the pages in
 * use, which only a fault could make, may go unnoticed, but it stays within the bridge. */
#define CHECKED(base, offset)                                                              \
  (UNLIKELY((base) + ((u64)(offset) & ~(u64)(SMALL_OFFSET - 1)) >= RTSAI_MEMORY_BYTES) \
       ? (u64)TRAP(OOB)                                                                    \
       : (u64)(base) + (offset))
#undef MEMCHECK_DEFAULT32
#define MEMCHECK_DEFAULT32(memory, address, type)

/* In one module, each type of function has one address. An empty entry has no type. */
#undef CHECK_CALL_INDIRECT
#define CHECK_CALL_INDIRECT(table, type, index) \
  (LIKELY((index) < RTSAI_TABLE_ENTRIES && table.data[index].func_type == (type)) || TRAP(CALL_INDIRECT))

/* Depth is measured in bytes, since a frame's size depends on the compiler. */
#undef FUNC_PROLOGUE
#define FUNC_PROLOGUE \
  if (UNLIKELY(STACK_TOP() < instance->w2c_memory.stack_end)) TRAP(EXHAUSTION)

/* These keep a read whose value is unused, for a guard page to catch. */
#undef FORCE_READ_INT
#undef FORCE_READ_FLOAT
#define FORCE_READ_INT(value)
#define FORCE_READ_FLOAT(value)

/* Peers in lockstep must round every step of a sum alike. */
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Compile rtsai without fast math."
#endif
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
