//! The loaded objects' symbol tables, read without the loader's look-up functions. Nothing here allocates.

use libc::Elf64_Sym;
use std::ffi::{CStr, c_char, c_void};

const DT_HASH: i64 = 4;
const DT_STRTAB: i64 = 5;
const DT_SYMTAB: i64 = 6;
const DT_STRSZ: i64 = 10;
const DT_SONAME: i64 = 14;
const DT_GNU_HASH: i64 = 0x6fff_fef5;
const RTLD_DL_LINKMAP: i32 = 2;

#[repr(C)]
struct Dynamic {
    tag: i64,
    value: usize,
}

/// The public part of glibc's `struct link_map`.
#[repr(C)]
struct LinkMap {
    base: usize,
    path: *const c_char,
    dynamic: *const Dynamic,
    next: *const LinkMap,
    previous: *const LinkMap,
}

/// The program or one of its libraries, which stays loaded while the value is in use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Object(*const LinkMap);

impl Object {
    /// The object that this code is in.
    pub fn this() -> Option<Self> {
        // SAFETY: this library is running.
        unsafe { Self::around(Self::this as *const c_void) }
    }

    /// The object that holds `address`.
    ///
    /// # Safety
    /// That object, if any, stays loaded.
    pub unsafe fn around(address: *const c_void) -> Option<Self> {
        let mut map = std::ptr::null_mut();
        // SAFETY: both results are plain data that `dladdr1` fills.
        let found = unsafe { libc::dladdr1(address, &mut std::mem::zeroed(), &mut map, RTLD_DL_LINKMAP) };
        (found != 0).then_some(Self(map.cast()))
    }

    /// The object behind a handle.
    ///
    /// # Safety
    /// `handle` is from `dlopen`, and stays open. In glibc a handle is its object's link map.
    pub unsafe fn opened_as(handle: *mut c_void) -> Self {
        Self(handle.cast())
    }

    /// This object and those loaded after it.
    ///
    /// # Safety
    /// The walk stops among the objects that the program started with, since later ones can be unloaded.
    pub unsafe fn onwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |object| Self::unless_null(object.map().next))
    }

    /// The program's own object.
    pub fn program(self) -> Self {
        Self::unless_null(self.map().previous).map_or(self, Self::program)
    }

    fn unless_null(map: *const LinkMap) -> Option<Self> {
        (!map.is_null()).then_some(Self(map))
    }

    fn map(&self) -> &LinkMap {
        // SAFETY: the object is loaded.
        unsafe { &*self.0 }
    }

    /// Empty for the program.
    pub fn path(&self) -> &CStr {
        // SAFETY: the loader keeps a C string here.
        unsafe { CStr::from_ptr(self.map().path) }
    }

    fn entry(self, tag: i64) -> Option<usize> {
        // SAFETY: the dynamic section is an array that ends with the tag 0.
        let entries = (0..).map(|index| unsafe { &*self.map().dynamic.add(index) });
        entries.take_while(|entry| entry.tag != 0).find(|entry| entry.tag == tag).map(|entry| entry.value)
    }

    /// The loader adds the base to a table's address, unless the dynamic section is read-only.
    fn table<T>(self, tag: i64) -> Option<*const T> {
        let (address, base) = (self.entry(tag)?, self.map().base);
        Some((if address < base { base + address } else { address }) as *const T)
    }

    /// The names of all that it exports and imports, each followed by a NUL.
    pub fn names(&self) -> &[u8] {
        match (self.table(DT_STRTAB), self.entry(DT_STRSZ)) {
            // SAFETY: the string table is mapped, and has this size.
            (Some(start), Some(len)) => unsafe { std::slice::from_raw_parts(start, len) },
            _ => &[],
        }
    }

    fn name_at(&self, offset: usize) -> Option<&CStr> {
        CStr::from_bytes_until_nul(self.names().get(offset..)?).ok()
    }

    /// The name by which other objects ask for it.
    pub fn soname(&self) -> Option<&CStr> {
        self.name_at(self.entry(DT_SONAME)?)
    }

    /// The object's own function of this name, in any version.
    pub fn function(self, name: &CStr) -> Option<*mut c_void> {
        let symbols = self.table::<Elf64_Sym>(DT_SYMTAB)?;
        let if_named = |symbol: &Elf64_Sym| {
            (symbol.st_shndx != 0 && self.name_at(symbol.st_name as usize) == Some(name))
                .then(|| (self.map().base + symbol.st_value as usize) as *mut c_void)
        };
        let Some(words) = self.table::<u32>(DT_GNU_HASH) else {
            // SAFETY: the second word of the older kind of hash table is the number of symbols.
            let all =
                unsafe { std::slice::from_raw_parts(symbols, *self.table::<u32>(DT_HASH)?.add(1) as usize) };
            return all.iter().find_map(if_named);
        };
        let hash = name
            .to_bytes()
            .iter()
            .fold(5381u32, |hash, &byte| hash.wrapping_mul(33).wrapping_add(byte.into()));
        // SAFETY: a GNU hash table has four words of header, a filter of 64-bit words, the buckets, and then a word
        // for each hashed symbol, which is odd for the last of its bucket.
        unsafe {
            let word = |index: usize| words.add(index).read() as usize;
            let (bucket_count, first_hashed, buckets) = (word(0), word(1), 4 + 2 * word(2));
            let mut index = word(buckets + hash as usize % bucket_count);
            while index >= first_hashed {
                if let Some(function) = if_named(&*symbols.add(index)) {
                    return Some(function);
                }
                if word(buckets + bucket_count + index - first_hashed) % 2 == 1 {
                    break;
                }
                index += 1;
            }
        }
        None
    }
}
