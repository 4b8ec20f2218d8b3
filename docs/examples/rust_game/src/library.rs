//! The bridge within this process, through the functions of `rtsai.h`.

use crate::{Ask, Outcome};
use std::cell::Cell;
use std::error::Error;
use std::ffi::{c_char, c_void, CStr, CString};
use std::ptr::{null, null_mut};

type Callback = unsafe extern "C" fn(game: *mut c_void, question: *const c_char) -> *const c_char;

#[link(name = "rtsai_native")]
extern "C" {
    fn rtsai_open(ask: Callback, game: *mut c_void) -> *mut c_void;
    fn rtsai_tell(bridge: *mut c_void, message: *const c_char) -> *const c_char;
    fn rtsai_fault(bridge: *const c_void) -> *const c_char;
    fn rtsai_close(bridge: *mut c_void);
}

pub struct Bridge {
    handle: *mut c_void,
    /// The `Turn` of the call that is under way. The library holds the address of this cell.
    turn: Box<Cell<*mut c_void>>,
}

struct Turn<'a> {
    ask: Ask<'a>,
    answer: CString,
    failure: Option<Box<dyn Error>>,
}

unsafe extern "C" fn on_question(game: *mut c_void, question: *const c_char) -> *const c_char {
    let turn = &mut *(*game.cast::<Cell<*mut c_void>>()).get().cast::<Turn>();
    match (turn.ask)(&text(question)).and_then(|answer| Ok(CString::new(answer)?)) {
        Ok(answer) => turn.answer = answer,
        Err(failure) => {
            turn.failure = Some(failure);
            return null();
        }
    }
    turn.answer.as_ptr()
}

unsafe fn text(line: *const c_char) -> String {
    CStr::from_ptr(line).to_string_lossy().into_owned()
}

impl Bridge {
    pub fn open() -> Outcome<Bridge> {
        let turn = Box::new(Cell::new(null_mut::<c_void>()));
        let handle = unsafe { rtsai_open(on_question, turn.as_ptr().cast()) };
        if handle.is_null() {
            return Err("there is not enough memory for the bridge".into());
        }
        Ok(Bridge { handle, turn })
    }

    /// The reply that follows a message's questions.
    pub fn tell(&mut self, line: String, ask: Ask) -> Outcome<Option<String>> {
        let mut turn = Turn { ask, answer: CString::default(), failure: None };
        self.turn.set((&mut turn as *mut Turn).cast());
        let reply = unsafe { rtsai_tell(self.handle, CString::new(line)?.as_ptr()) };
        match turn.failure {
            Some(failure) => Err(failure),
            None if reply.is_null() => Err(unsafe { text(rtsai_fault(self.handle)) }.into()),
            None => Ok(Some(unsafe { text(reply) })),
        }
    }

    pub fn close(self) -> Outcome<i32> {
        unsafe { rtsai_close(self.handle) };
        Ok(0)
    }
}
