//! The driver's result codes.

/// A `CUresult`. Tests may inject any number, so this is not an enum.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Status(pub i32);

pub type Result<T = ()> = std::result::Result<T, Status>;

macro_rules! errors {
    ($($name:ident = $code:literal,)*) => {
        impl Status {
            /// `CUDA_SUCCESS`.
            pub const SUCCESS: Self = Self(0);
            $(
                #[doc = concat!("`CUDA_ERROR_", stringify!($name), "`.")]
                pub const $name: Self = Self($code);
            )*

            /// The code's name, terminated for C.
            pub(crate) fn c_name(self) -> Option<&'static str> {
                match self.0 {
                    0 => Some("CUDA_SUCCESS\0"),
                    $($code => Some(concat!("CUDA_ERROR_", stringify!($name), "\0")),)*
                    _ => None,
                }
            }
        }
    };
}

errors! {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    DEINITIALIZED = 4,
    DEVICE_UNAVAILABLE = 46,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201,
    INVALID_HANDLE = 400,
    ILLEGAL_STATE = 401,
    NOT_FOUND = 500,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    PEER_ACCESS_ALREADY_ENABLED = 704,
    CONTEXT_IS_DESTROYED = 709,
    HOST_MEMORY_ALREADY_REGISTERED = 712,
    HOST_MEMORY_NOT_REGISTERED = 713,
    NOT_PERMITTED = 800,
    NOT_SUPPORTED = 801,
    STREAM_CAPTURE_UNSUPPORTED = 900,
    STREAM_CAPTURE_INVALIDATED = 901,
    STREAM_CAPTURE_MERGE = 902,
    STREAM_CAPTURE_UNMATCHED = 903,
    STREAM_CAPTURE_UNJOINED = 904,
    STREAM_CAPTURE_ISOLATION = 905,
    STREAM_CAPTURE_IMPLICIT = 906,
    CAPTURED_EVENT = 907,
    STREAM_CAPTURE_WRONG_THREAD = 908,
    UNKNOWN = 999,
}

pub fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Checks an argument.
pub fn valid(condition: bool) -> Result {
    require(condition, Status::INVALID_VALUE)
}
