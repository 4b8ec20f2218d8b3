;; What Python finds in place of an operating system: clocks that stand still, and no folders.
;; Each export replaces the function of WASI that it is named after. A call of any other traps.
(module
  (import "env" "memory" (memory 0))

  (func (export "wasi:clocks/monotonic-clock@0.2.0#now") (result i64)
    (i64.const 0))

  (func (export "wasi:clocks/wall-clock@0.2.0#now") (param $time i32)
    (i64.store (local.get $time) (i64.const 0))
    (i32.store offset=8 (local.get $time) (i32.const 0)))

  (func (export "wasi:filesystem/preopens@0.2.0#get-directories") (param $list i32)
    (i64.store (local.get $list) (i64.const 0))))
