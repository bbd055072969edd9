//! The queue operations as JavaScript functions: the hot path, and all of the crate's unsafe code.
//!
//! These are bare Node-API callbacks, which cost a fraction of what `#[napi]` functions do. Each is bound to a
//! handle, carried in the callback's data word, so the handle is never converted or forged. An argument that
//! is not a number reads as 0. Once its view is closed, every queue is both empty and full.

use std::ptr::{null_mut, without_provenance_mut};

use napi::bindgen_prelude::{JsObjectValue, Object, ToNapiValue, Unknown};
use napi::sys::{self, napi_callback_info, napi_env, napi_value};
use napi::{Env, Result, check_status};

use crate::handles::with_view;
use crate::queues::{Id, View};

const NONE: Id = 0;

type Callback = unsafe extern "C" fn(napi_env, napi_callback_info) -> napi_value;

/// Reads `N` integer arguments and answers with `operation`, or with `closed` if the view is gone.
///
/// # Safety
/// `env` and `info` must be those of the running callback.
#[inline(always)]
unsafe fn cross<const N: usize, R: ToNapiValue>(
    env: napi_env,
    info: napi_callback_info,
    closed: R,
    operation: impl FnOnce(&View, [u32; N]) -> R,
) -> napi_value {
    let (mut count, mut values, mut handle) = (N, [null_mut(); N], null_mut());
    // SAFETY: `values` has room for `count` arguments, and Node fills the missing ones with `undefined`.
    unsafe { sys::napi_get_cb_info(env, info, &mut count, values.as_mut_ptr(), null_mut(), &mut handle) };
    let arguments = values.map(|value| {
        let mut integer = 0;
        // SAFETY: `value` belongs to this call. Node leaves `integer` alone if it is not a number.
        unsafe { sys::napi_get_value_uint32(env, value, &mut integer) };
        integer
    });
    let result = with_view(handle.addr(), |view| operation(view, arguments)).unwrap_or(closed);
    // SAFETY: `env` is this call's.
    unsafe { R::to_napi_value(env, result) }.unwrap_or(null_mut())
}

macro_rules! callback {
    ($closed:expr, $operation:expr) => {{
        unsafe extern "C" fn callback(env: napi_env, info: napi_callback_info) -> napi_value {
            // SAFETY: only Node calls this.
            unsafe { cross(env, info, $closed, $operation) }
        }
        callback
    }};
}

const OPERATIONS: [(&str, Callback); 12] = [
    ("push", callback!(false, |view, [lane, id]| view.push(lane as usize, id))),
    ("take", callback!(NONE, |view, [lanes]| view.take(lanes).unwrap_or(NONE))),
    ("lanesAreEmpty", callback!(true, |view, [lanes]| view.lanes_are_empty(lanes))),
    ("pushFork", callback!(false, |view, [id]| view.push_fork(id))),
    ("popFork", callback!(NONE, |view, []| view.pop_fork().unwrap_or(NONE))),
    ("pushSpawn", callback!(false, |view, [id]| view.push_spawn(id))),
    ("takeSpawn", callback!(NONE, |view, []| view.take_spawn().unwrap_or(NONE))),
    ("stealFork", callback!(NONE, |view, [victim]| view.steal_fork(victim as usize).unwrap_or(NONE))),
    ("stealSpawns", callback!(NONE, |view, [victim]| view.steal_spawns(victim as usize).unwrap_or(NONE))),
    ("hasForks", callback!(false, |view, [victim]| view.has_forks(victim as usize))),
    ("victimIsEmpty", callback!(true, |view, [victim]| view.victim_is_empty(victim as usize))),
    ("noop", callback!(NONE, |_, [id]| id)),
];

/// An object with every operation, bound to `handle`.
pub fn bind(env: &Env, handle: usize) -> Result<Object<'_>> {
    let mut operations = Object::new(env)?;
    for (name, callback) in OPERATIONS {
        let (data, mut function) = (without_provenance_mut(handle), null_mut());
        // SAFETY: `name` is as long as stated, and `data` is never dereferenced.
        let function = unsafe {
            let (text, length) = (name.as_ptr().cast(), name.len() as isize);
            check_status!(sys::napi_create_function(
                env.raw(),
                text,
                length,
                Some(callback),
                data,
                &mut function
            ))?;
            Unknown::from_raw_unchecked(env.raw(), function)
        };
        operations.set_named_property(name, function)?;
    }
    Ok(operations)
}
