/* The rtsai bridge inside a game's own process. Its lines are JSON in UTF-8, and end with a zero.
 *
 * Bridges share nothing, so a process may have several, on any threads. Use each from one thread
 * at a time. A call needs RTSAI_STACK_BYTES of that thread's stack, besides what `ask` needs.
 */
#ifndef RTSAI_H
#define RTSAI_H

#ifndef RTSAI_API
#define RTSAI_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define RTSAI_STACK_BYTES (320 * 1024)

typedef struct rtsai_bridge rtsai_bridge;

/* Takes a `question`, or the `error` that refuses the last answer, and returns the answer's line.
 * That must last until the next call, or until rtsai_tell returns. NULL stands for `abort`.
 * It must not throw or jump, nor close the bridge that is asking. */
typedef const char *(*rtsai_ask)(void *game, const char *question);

/* A new bridge, which waits for `hello`. `game` is passed to `ask`. NULL if memory is short. */
RTSAI_API rtsai_bridge *rtsai_open(rtsai_ask ask, void *game);

/* The reply to a message, `done` or `error`. It lasts until the next call for this bridge.
 * After a fault inside it is NULL: close the bridge, open another and load a save. */
RTSAI_API const char *rtsai_tell(rtsai_bridge *bridge, const char *message);

/* What the fault was, or NULL if there has been none. */
RTSAI_API const char *rtsai_fault(const rtsai_bridge *bridge);

/* Frees all that the bridge holds. It may be NULL. */
RTSAI_API void rtsai_close(rtsai_bridge *bridge);

#ifdef __cplusplus
}
#endif

#endif
