! libgpumem for Fortran 2018: gpumem_allocate and gpumem_deallocate for pointer arrays, and every function of
! gpumem.h, which documents them.
!
! scripts/fortran/generate.py makes gpumem.f90 from module.f90.in and gpumem.h: edit those.
!
! Procedures are recursive because a callback may call them again. None returns a string of deferred length,
! which gfortran passes through a static variable that threads would share.
module gpumem
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: gpumem_allocate, gpumem_deallocate, gpumem_string
  public :: gpumem_last_error
  public :: gpumem_status_name
  public :: gpumem_version
  public :: gpumem_malloc
  public :: gpumem_malloc_on_device
  public :: gpumem_malloc_pitch
  public :: gpumem_malloc_managed
  public :: gpumem_free
  public :: gpumem_malloc_pinned
  public :: gpumem_free_pinned
  public :: gpumem_malloc_cpu
  public :: gpumem_free_cpu
  public :: gpumem_malloc_array
  public :: gpumem_malloc_dims
  public :: gpumem_malloc_async
  public :: gpumem_free_async
  public :: gpumem_carve_async
  public :: gpumem_arena_create
  public :: gpumem_arena_malloc
  public :: gpumem_arena_free
  public :: gpumem_arena_destroy
  public :: gpumem_arena_release
  public :: gpumem_arena_release_all
  public :: gpumem_scratch_create
  public :: gpumem_scratch_malloc
  public :: gpumem_scratch_get_usage
  public :: gpumem_scratch_reset
  public :: gpumem_scratch_destroy
  public :: gpumem_memset
  public :: gpumem_memset_async
  public :: gpumem_memcpy
  public :: gpumem_memcpy_async
  public :: gpumem_get_backend
  public :: gpumem_mem_info
  public :: gpumem_get_pointer_info
  public :: gpumem_get_stats
  public :: gpumem_trim
  public :: gpumem_set_option
  public :: gpumem_get_option
  public :: gpumem_lock
  public :: gpumem_unlock
  public :: gpumem_is_locked
  public :: gpumem_get_pressure
  public :: gpumem_would_exceed
  public :: gpumem_print_pools
  public :: gpumem_enable_peer_access
  public :: gpumem_device_start
  public :: gpumem_device_shutdown
  public :: gpumem_pool_create
  public :: gpumem_pool_malloc
  public :: gpumem_pool_free
  public :: gpumem_pool_trim
  public :: gpumem_pool_get_stats
  public :: gpumem_pool_destroy
  public :: gpumem_set_manager
  public :: gpumem_native_malloc
  public :: gpumem_native_free
  public :: gpumem_set_log_callback
  public :: gpumem_set_oom_callback
  public :: gpumem_annotate
  public :: gpumem_check
  public :: gpumem_print_blocks
  public :: gpumem_for_each_block
  public :: gpumem_select_device
  public :: gpumem_get_device_info
  public :: gpumem_timer_start
  public :: gpumem_timer_stop
  public :: gpumem_timer_add
  public :: gpumem_print_profile

  integer(c_size_t), parameter, public :: GPUMEM_NO_LIMIT = -1
  type(c_ptr), parameter, public :: GPUMEM_STREAM_LEGACY = transfer(1_c_intptr_t, c_null_ptr)
  type(c_ptr), parameter, public :: GPUMEM_STREAM_PER_THREAD = transfer(2_c_intptr_t, c_null_ptr)
  integer(c_int32_t), parameter, public :: GPUMEM_VERSION_MAJOR = 0
  integer(c_int32_t), parameter, public :: GPUMEM_VERSION_MINOR = 1
  integer(c_int32_t), parameter, public :: GPUMEM_VERSION_PATCH = 0
  integer(c_int32_t), parameter, public :: GPUMEM_CURRENT_DEVICE = -1
  integer(c_int32_t), parameter, public :: GPUMEM_SUCCESS = 0
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_INVALID_VALUE = 1
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_OUT_OF_MEMORY = 2
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_INVALID_POINTER = 3
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_WRONG_FAMILY = 4
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_SIZE_OVERFLOW = 5
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_NO_GPU = 6
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_INVALID_DEVICE = 7
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_DRIVER = 8
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_CONTEXT_BROKEN = 9
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_OPTION_FIXED = 10
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_INTERNAL = 11
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_SCRATCH_LIMIT = 12
  integer(c_int32_t), parameter, public :: GPUMEM_ERROR_CORRUPTION = 13
  integer(c_int32_t), parameter, public :: GPUMEM_KIND_DEVICE = 1
  integer(c_int32_t), parameter, public :: GPUMEM_KIND_MANAGED = 2
  integer(c_int32_t), parameter, public :: GPUMEM_KIND_PINNED = 3
  integer(c_int32_t), parameter, public :: GPUMEM_KIND_CPU = 4
  integer(c_int32_t), parameter, public :: GPUMEM_BACKEND_CUDA = 1
  integer(c_int32_t), parameter, public :: GPUMEM_BACKEND_HOST = 2
  integer(c_int32_t), parameter, public :: GPUMEM_LOG_REPORT = 1
  integer(c_int32_t), parameter, public :: GPUMEM_LOG_WARNING = 2
  integer(c_int32_t), parameter, public :: GPUMEM_LOG_ERROR = 3
  integer(c_int32_t), parameter, public :: GPUMEM_LOG_INFO = 4
  integer(c_int32_t), parameter, public :: GPUMEM_SELECT_FREEST = 1
  integer(c_int32_t), parameter, public :: GPUMEM_SELECT_BY_RANK = 2

  ! The spaces of gpumem_allocate.
  integer(c_int32_t), parameter, public :: GPUMEM_DEVICE = GPUMEM_KIND_DEVICE
  integer(c_int32_t), parameter, public :: GPUMEM_MANAGED = GPUMEM_KIND_MANAGED
  integer(c_int32_t), parameter, public :: GPUMEM_PINNED = GPUMEM_KIND_PINNED
  integer(c_int32_t), parameter, public :: GPUMEM_CPU = GPUMEM_KIND_CPU

  type, bind(c), public :: gpumem_pointer_info
    integer(c_size_t) :: struct_size = 32
    type(c_ptr) :: base = c_null_ptr
    integer(c_size_t) :: bytes = 0
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: device = 0
  end type

  type, bind(c), public :: gpumem_stats
    integer(c_size_t) :: struct_size = 136
    integer(c_int64_t) :: live_bytes = 0
    integer(c_int64_t) :: idle_bytes = 0
    integer(c_int64_t) :: held_bytes = 0
    integer(c_int64_t) :: peak_live_bytes = 0
    integer(c_int64_t) :: peak_idle_bytes = 0
    integer(c_int64_t) :: peak_held_bytes = 0
    integer(c_int64_t) :: live_blocks = 0
    integer(c_int64_t) :: allocations = 0
    integer(c_int64_t) :: frees = 0
    integer(c_int64_t) :: hits = 0
    integer(c_int64_t) :: driver_allocations = 0
    integer(c_int64_t) :: driver_frees = 0
    integer(c_int64_t) :: events_recorded = 0
    integer(c_int64_t) :: held_blocks = 0
    integer(c_int64_t) :: locked_bytes = 0
    integer(c_int64_t) :: locked_blocks = 0
  end type

  type, bind(c), public :: gpumem_allocator
    integer(c_size_t) :: struct_size = 40
    type(c_ptr) :: user = c_null_ptr
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: deallocate = c_null_funptr
    type(c_funptr) :: trim = c_null_funptr
  end type

  type, bind(c), public :: gpumem_block
    integer(c_size_t) :: struct_size = 56
    type(c_ptr) :: ptr = c_null_ptr
    integer(c_size_t) :: bytes = 0
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: device = 0
    type(c_ptr) :: stream = c_null_ptr
    type(c_ptr) :: label = c_null_ptr
    type(c_ptr) :: site = c_null_ptr
  end type

  type, bind(c), public :: gpumem_device_info
    integer(c_size_t) :: struct_size = 304
    integer(c_int64_t) :: total_bytes = 0
    integer(c_int64_t) :: free_bytes = 0
    integer(c_int64_t) :: used_since_selection = 0
    integer(c_int32_t) :: device = 0
    integer(c_int32_t) :: compute_major = 0
    integer(c_int32_t) :: compute_minor = 0
    integer(c_int32_t) :: double_precision = 0
    character(kind=c_char) :: name(256) = c_null_char
  end type

  integer, parameter :: max_rank = 7

  ! An array of any type and rank on its way to or from the library, and the first thing that went wrong.
  type :: layout
    type(c_ptr) :: address = c_null_ptr
    integer(c_int64_t) :: bytes = 0
    integer(c_int64_t) :: extents(max_rank) = 1
    integer(c_int64_t) :: lower(max_rank) = 1
    integer(c_int32_t) :: status = GPUMEM_SUCCESS
    character(len=:), allocatable :: cause
  end type

  ! Where arrays of size zero point. They own no block, since c_loc may not be asked for their address.
  complex(c_double_complex), target, save :: nowhere(1)

  interface gpumem_allocate
    module procedure allocate_s1_32, allocate_s1_64, allocate_s2_32, allocate_s2_64, allocate_s3_32, &
        allocate_s3_64, allocate_s4_32, allocate_s4_64, allocate_s5_32, allocate_s5_64, allocate_s6_32, &
        allocate_s6_64, allocate_s7_32, allocate_s7_64, allocate_d1_32, allocate_d1_64, allocate_d2_32, &
        allocate_d2_64, allocate_d3_32, allocate_d3_64, allocate_d4_32, allocate_d4_64, allocate_d5_32, &
        allocate_d5_64, allocate_d6_32, allocate_d6_64, allocate_d7_32, allocate_d7_64, allocate_c1_32, &
        allocate_c1_64, allocate_c2_32, allocate_c2_64, allocate_c3_32, allocate_c3_64, allocate_c4_32, &
        allocate_c4_64, allocate_c5_32, allocate_c5_64, allocate_c6_32, allocate_c6_64, allocate_c7_32, &
        allocate_c7_64, allocate_z1_32, allocate_z1_64, allocate_z2_32, allocate_z2_64, allocate_z3_32, &
        allocate_z3_64, allocate_z4_32, allocate_z4_64, allocate_z5_32, allocate_z5_64, allocate_z6_32, &
        allocate_z6_64, allocate_z7_32, allocate_z7_64, allocate_i1_32, allocate_i1_64, allocate_i2_32, &
        allocate_i2_64, allocate_i3_32, allocate_i3_64, allocate_i4_32, allocate_i4_64, allocate_i5_32, &
        allocate_i5_64, allocate_i6_32, allocate_i6_64, allocate_i7_32, allocate_i7_64, allocate_l1_32, &
        allocate_l1_64, allocate_l2_32, allocate_l2_64, allocate_l3_32, allocate_l3_64, allocate_l4_32, &
        allocate_l4_64, allocate_l5_32, allocate_l5_64, allocate_l6_32, allocate_l6_64, allocate_l7_32, &
        allocate_l7_64
  end interface

  interface gpumem_deallocate
    module procedure deallocate_s1, deallocate_s2, deallocate_s3, deallocate_s4, deallocate_s5, &
        deallocate_s6, deallocate_s7, deallocate_d1, deallocate_d2, deallocate_d3, deallocate_d4, &
        deallocate_d5, deallocate_d6, deallocate_d7, deallocate_c1, deallocate_c2, deallocate_c3, &
        deallocate_c4, deallocate_c5, deallocate_c6, deallocate_c7, deallocate_z1, deallocate_z2, &
        deallocate_z3, deallocate_z4, deallocate_z5, deallocate_z6, deallocate_z7, deallocate_i1, &
        deallocate_i2, deallocate_i3, deallocate_i4, deallocate_i5, deallocate_i6, deallocate_i7, &
        deallocate_l1, deallocate_l2, deallocate_l3, deallocate_l4, deallocate_l5, deallocate_l6, &
        deallocate_l7
  end interface

  interface
    pure function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: c_strlen
    end function

    pure function c_gpumem_last_error() bind(c, name="gpumem_last_error")
      import
      type(c_ptr) :: c_gpumem_last_error
    end function

    pure function c_gpumem_status_name(status) bind(c, name="gpumem_status_name")
      import
      integer(c_int32_t), value :: status
      type(c_ptr) :: c_gpumem_status_name
    end function

    pure function c_gpumem_version() bind(c, name="gpumem_version")
      import
      type(c_ptr) :: c_gpumem_version
    end function

    function gpumem_malloc(ptr, bytes) bind(c, name="gpumem_malloc")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_malloc
    end function

    function gpumem_malloc_on_device(ptr, bytes, device) bind(c, name="gpumem_malloc_on_device")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: device
      integer(c_int32_t) :: gpumem_malloc_on_device
    end function

    function gpumem_malloc_pitch(ptr, pitch, row_bytes, rows) bind(c, name="gpumem_malloc_pitch")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), intent(out) :: pitch
      integer(c_size_t), value :: row_bytes
      integer(c_size_t), value :: rows
      integer(c_int32_t) :: gpumem_malloc_pitch
    end function

    function gpumem_malloc_managed(ptr, bytes) bind(c, name="gpumem_malloc_managed")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_malloc_managed
    end function

    function gpumem_free(ptr) bind(c, name="gpumem_free")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_free
    end function

    function gpumem_malloc_pinned(ptr, bytes) bind(c, name="gpumem_malloc_pinned")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_malloc_pinned
    end function

    function gpumem_free_pinned(ptr) bind(c, name="gpumem_free_pinned")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_free_pinned
    end function

    function gpumem_malloc_cpu(ptr, bytes) bind(c, name="gpumem_malloc_cpu")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_malloc_cpu
    end function

    function gpumem_free_cpu(ptr) bind(c, name="gpumem_free_cpu")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_free_cpu
    end function

    function gpumem_malloc_array(ptr, count, element_bytes, kind) bind(c, name="gpumem_malloc_array")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: count
      integer(c_size_t), value :: element_bytes
      integer(c_int32_t), value :: kind
      integer(c_int32_t) :: gpumem_malloc_array
    end function

    function gpumem_malloc_dims(ptr, dims, rank, element_bytes, kind) bind(c, name="gpumem_malloc_dims")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), intent(in) :: dims(*)
      integer(c_size_t), value :: rank
      integer(c_size_t), value :: element_bytes
      integer(c_int32_t), value :: kind
      integer(c_int32_t) :: gpumem_malloc_dims
    end function

    function gpumem_malloc_async(ptr, bytes, stream) bind(c, name="gpumem_malloc_async")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_malloc_async
    end function

    function gpumem_free_async(ptr, stream) bind(c, name="gpumem_free_async")
      import
      type(c_ptr), value :: ptr
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_free_async
    end function

    function gpumem_carve_async(ptrs, sizes, count, alignment, stream) bind(c, name="gpumem_carve_async")
      import
      type(c_ptr), intent(out) :: ptrs(*)
      integer(c_size_t), intent(in) :: sizes(*)
      integer(c_size_t), value :: count
      integer(c_size_t), value :: alignment
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_carve_async
    end function

    function gpumem_arena_create(arena, stream) bind(c, name="gpumem_arena_create")
      import
      type(c_ptr), intent(out) :: arena
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_arena_create
    end function

    function gpumem_arena_malloc(arena, ptr, bytes) bind(c, name="gpumem_arena_malloc")
      import
      type(c_ptr), value :: arena
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_arena_malloc
    end function

    function gpumem_arena_free(arena, ptr) bind(c, name="gpumem_arena_free")
      import
      type(c_ptr), value :: arena
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_arena_free
    end function

    function gpumem_arena_destroy(arena) bind(c, name="gpumem_arena_destroy")
      import
      type(c_ptr), value :: arena
      integer(c_int32_t) :: gpumem_arena_destroy
    end function

    function gpumem_arena_release(stream) bind(c, name="gpumem_arena_release")
      import
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_arena_release
    end function

    function gpumem_arena_release_all() bind(c, name="gpumem_arena_release_all")
      import
      integer(c_int32_t) :: gpumem_arena_release_all
    end function

    function gpumem_scratch_create(scratch, stream, limit_bytes) bind(c, name="gpumem_scratch_create")
      import
      type(c_ptr), intent(out) :: scratch
      type(c_ptr), value :: stream
      integer(c_size_t), value :: limit_bytes
      integer(c_int32_t) :: gpumem_scratch_create
    end function

    function gpumem_scratch_malloc(scratch, ptr, bytes) bind(c, name="gpumem_scratch_malloc")
      import
      type(c_ptr), value :: scratch
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_scratch_malloc
    end function

    function c_gpumem_scratch_get_usage(scratch, used_bytes, limit_bytes) &
        bind(c, name="gpumem_scratch_get_usage")
      import
      type(c_ptr), value :: scratch
      type(c_ptr), value :: used_bytes
      type(c_ptr), value :: limit_bytes
      integer(c_int32_t) :: c_gpumem_scratch_get_usage
    end function

    function gpumem_scratch_reset(scratch) bind(c, name="gpumem_scratch_reset")
      import
      type(c_ptr), value :: scratch
      integer(c_int32_t) :: gpumem_scratch_reset
    end function

    function gpumem_scratch_destroy(scratch) bind(c, name="gpumem_scratch_destroy")
      import
      type(c_ptr), value :: scratch
      integer(c_int32_t) :: gpumem_scratch_destroy
    end function

    function gpumem_memset(ptr, value, bytes) bind(c, name="gpumem_memset")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t), value :: value
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_memset
    end function

    function gpumem_memset_async(ptr, value, bytes, stream) bind(c, name="gpumem_memset_async")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t), value :: value
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_memset_async
    end function

    function gpumem_memcpy(dst, src, bytes) bind(c, name="gpumem_memcpy")
      import
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_memcpy
    end function

    function gpumem_memcpy_async(dst, src, bytes, stream) bind(c, name="gpumem_memcpy_async")
      import
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: stream
      integer(c_int32_t) :: gpumem_memcpy_async
    end function

    function gpumem_get_backend(backend) bind(c, name="gpumem_get_backend")
      import
      integer(c_int32_t), intent(out) :: backend
      integer(c_int32_t) :: gpumem_get_backend
    end function

    function gpumem_mem_info(free_bytes, total_bytes) bind(c, name="gpumem_mem_info")
      import
      integer(c_size_t), intent(out) :: free_bytes
      integer(c_size_t), intent(out) :: total_bytes
      integer(c_int32_t) :: gpumem_mem_info
    end function

    function gpumem_get_pointer_info(ptr, info) bind(c, name="gpumem_get_pointer_info")
      import
      type(c_ptr), value :: ptr
      type(gpumem_pointer_info), intent(inout) :: info
      integer(c_int32_t) :: gpumem_get_pointer_info
    end function

    function gpumem_get_stats(kind, device, stats) bind(c, name="gpumem_get_stats")
      import
      integer(c_int32_t), value :: kind
      integer(c_int32_t), value :: device
      type(gpumem_stats), intent(inout) :: stats
      integer(c_int32_t) :: gpumem_get_stats
    end function

    function gpumem_trim(keep_bytes) bind(c, name="gpumem_trim")
      import
      integer(c_size_t), value :: keep_bytes
      integer(c_int32_t) :: gpumem_trim
    end function

    function c_gpumem_set_option(name, value) bind(c, name="gpumem_set_option")
      import
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: value(*)
      integer(c_int32_t) :: c_gpumem_set_option
    end function

    function c_gpumem_get_option(name, value, capacity) bind(c, name="gpumem_get_option")
      import
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(out) :: value(*)
      integer(c_size_t), value :: capacity
      integer(c_int32_t) :: c_gpumem_get_option
    end function

    function gpumem_lock(ptr) bind(c, name="gpumem_lock")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_lock
    end function

    function gpumem_unlock(ptr) bind(c, name="gpumem_unlock")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_unlock
    end function

    function gpumem_is_locked(ptr, locked) bind(c, name="gpumem_is_locked")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t), intent(out) :: locked
      integer(c_int32_t) :: gpumem_is_locked
    end function

    function gpumem_get_pressure(device, pressure) bind(c, name="gpumem_get_pressure")
      import
      integer(c_int32_t), value :: device
      real(c_double), intent(out) :: pressure
      integer(c_int32_t) :: gpumem_get_pressure
    end function

    function gpumem_would_exceed(device, bytes, exceeds) bind(c, name="gpumem_would_exceed")
      import
      integer(c_int32_t), value :: device
      integer(c_size_t), value :: bytes
      integer(c_int32_t), intent(out) :: exceeds
      integer(c_int32_t) :: gpumem_would_exceed
    end function

    function gpumem_print_pools(device) bind(c, name="gpumem_print_pools")
      import
      integer(c_int32_t), value :: device
      integer(c_int32_t) :: gpumem_print_pools
    end function

    function gpumem_enable_peer_access(device) bind(c, name="gpumem_enable_peer_access")
      import
      integer(c_int32_t), value :: device
      integer(c_int32_t) :: gpumem_enable_peer_access
    end function

    function gpumem_device_start(device) bind(c, name="gpumem_device_start")
      import
      integer(c_int32_t), value :: device
      integer(c_int32_t) :: gpumem_device_start
    end function

    function gpumem_device_shutdown(device) bind(c, name="gpumem_device_shutdown")
      import
      integer(c_int32_t), value :: device
      integer(c_int32_t) :: gpumem_device_shutdown
    end function

    function gpumem_pool_create(pool, native) bind(c, name="gpumem_pool_create")
      import
      type(c_ptr), intent(out) :: pool
      type(gpumem_allocator), intent(in) :: native
      integer(c_int32_t) :: gpumem_pool_create
    end function

    function gpumem_pool_malloc(pool, ptr, bytes) bind(c, name="gpumem_pool_malloc")
      import
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_pool_malloc
    end function

    function gpumem_pool_free(pool, ptr) bind(c, name="gpumem_pool_free")
      import
      type(c_ptr), value :: pool
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_pool_free
    end function

    function gpumem_pool_trim(pool, keep_bytes) bind(c, name="gpumem_pool_trim")
      import
      type(c_ptr), value :: pool
      integer(c_size_t), value :: keep_bytes
      integer(c_int32_t) :: gpumem_pool_trim
    end function

    function gpumem_pool_get_stats(pool, stats) bind(c, name="gpumem_pool_get_stats")
      import
      type(c_ptr), value :: pool
      type(gpumem_stats), intent(inout) :: stats
      integer(c_int32_t) :: gpumem_pool_get_stats
    end function

    function gpumem_pool_destroy(pool) bind(c, name="gpumem_pool_destroy")
      import
      type(c_ptr), value :: pool
      integer(c_int32_t) :: gpumem_pool_destroy
    end function

    function c_gpumem_set_manager(manager) bind(c, name="gpumem_set_manager")
      import
      type(c_ptr), value :: manager
      integer(c_int32_t) :: c_gpumem_set_manager
    end function

    function gpumem_native_malloc(ptr, bytes) bind(c, name="gpumem_native_malloc")
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: gpumem_native_malloc
    end function

    function gpumem_native_free(ptr) bind(c, name="gpumem_native_free")
      import
      type(c_ptr), value :: ptr
      integer(c_int32_t) :: gpumem_native_free
    end function

    function gpumem_set_log_callback(callback, user, most_verbose) bind(c, name="gpumem_set_log_callback")
      import
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int32_t), value :: most_verbose
      integer(c_int32_t) :: gpumem_set_log_callback
    end function

    function gpumem_set_oom_callback(callback, user) bind(c, name="gpumem_set_oom_callback")
      import
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int32_t) :: gpumem_set_oom_callback
    end function

    function c_gpumem_annotate(label, file, line) bind(c, name="gpumem_annotate")
      import
      type(c_ptr), value :: label
      type(c_ptr), value :: file
      integer(c_int32_t), value :: line
      integer(c_int32_t) :: c_gpumem_annotate
    end function

    function gpumem_check() bind(c, name="gpumem_check")
      import
      integer(c_int32_t) :: gpumem_check
    end function

    function gpumem_print_blocks() bind(c, name="gpumem_print_blocks")
      import
      integer(c_int32_t) :: gpumem_print_blocks
    end function

    function gpumem_for_each_block(visit, user) bind(c, name="gpumem_for_each_block")
      import
      type(c_funptr), value :: visit
      type(c_ptr), value :: user
      integer(c_int32_t) :: gpumem_for_each_block
    end function

    function c_gpumem_select_device(use_gpu, how, device) bind(c, name="gpumem_select_device")
      import
      type(c_ptr), value :: use_gpu
      integer(c_int32_t), value :: how
      integer(c_int32_t), intent(out) :: device
      integer(c_int32_t) :: c_gpumem_select_device
    end function

    function gpumem_get_device_info(device, info) bind(c, name="gpumem_get_device_info")
      import
      integer(c_int32_t), value :: device
      type(gpumem_device_info), intent(inout) :: info
      integer(c_int32_t) :: gpumem_get_device_info
    end function

    function c_gpumem_timer_start(name) bind(c, name="gpumem_timer_start")
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: c_gpumem_timer_start
    end function

    function c_gpumem_timer_stop(name) bind(c, name="gpumem_timer_stop")
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: c_gpumem_timer_stop
    end function

    function c_gpumem_timer_add(name, seconds) bind(c, name="gpumem_timer_add")
      import
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: seconds
      integer(c_int32_t) :: c_gpumem_timer_add
    end function

    function gpumem_print_profile(top) bind(c, name="gpumem_print_profile")
      import
      integer(c_size_t), value :: top
      integer(c_int32_t) :: gpumem_print_profile
    end function
  end interface

contains

  pure recursive function length_before_null(chars) result(length)
    character(kind=c_char), intent(in) :: chars(*)
    integer :: length
    length = 0
    do while (chars(length + 1) /= c_null_char)
      length = length + 1
    end do
  end function

  ! The text of a C string, such as a device's name or a log callback's line.
  pure recursive function gpumem_string(chars) result(text)
    character(kind=c_char), intent(in) :: chars(*)
    character(len=length_before_null(chars)) :: text
    text = transfer(chars(:len(text)), text)
  end function

  pure recursive function to_c(text) result(chars)
    character(len=*), intent(in) :: text
    character(kind=c_char) :: chars(len_trim(text) + 1)
    chars = transfer(text(:len_trim(text)) // c_null_char, chars)
  end function

  recursive subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(len=*), intent(out) :: text
    character(kind=c_char), pointer, contiguous :: chars(:)
    call c_f_pointer(address, chars, [len(text) + 1])
    text = gpumem_string(chars)
  end subroutine

  recursive function gpumem_last_error() result(answer)
    character(len=c_strlen(c_gpumem_last_error())) :: answer
    call from_c(c_gpumem_last_error(), answer)
  end function

  recursive function gpumem_status_name(status) result(answer)
    integer(c_int32_t), intent(in) :: status
    character(len=c_strlen(c_gpumem_status_name(status))) :: answer
    call from_c(c_gpumem_status_name(status), answer)
  end function

  recursive function gpumem_version() result(answer)
    character(len=c_strlen(c_gpumem_version())) :: answer
    call from_c(c_gpumem_version(), answer)
  end function

  recursive function gpumem_scratch_get_usage(scratch, used_bytes, limit_bytes) result(answer)
    type(c_ptr), value :: scratch
    integer(c_size_t), intent(out), optional, target :: used_bytes
    type(c_ptr) :: used_bytes_address
    integer(c_size_t), intent(out), optional, target :: limit_bytes
    type(c_ptr) :: limit_bytes_address
    integer(c_int32_t) :: answer
    used_bytes_address = c_null_ptr
    if (present(used_bytes)) used_bytes_address = c_loc(used_bytes)
    limit_bytes_address = c_null_ptr
    if (present(limit_bytes)) limit_bytes_address = c_loc(limit_bytes)
    answer = c_gpumem_scratch_get_usage(scratch, used_bytes_address, limit_bytes_address)
  end function

  recursive function gpumem_set_option(name, value) result(answer)
    character(len=*), intent(in) :: name
    character(len=*), intent(in) :: value
    integer(c_int32_t) :: answer
    answer = c_gpumem_set_option(to_c(name), to_c(value))
  end function

  recursive function gpumem_get_option(name, value) result(answer)
    character(len=*), intent(in) :: name
    character(len=*), intent(out) :: value
    character(kind=c_char) :: c_value(len(value) + 1)
    integer(c_int32_t) :: answer
    c_value = c_null_char
    answer = c_gpumem_get_option(to_c(name), c_value, size(c_value, kind=c_size_t))
    value = gpumem_string(c_value)
  end function

  recursive function gpumem_set_manager(manager) result(answer)
    type(gpumem_allocator), intent(in), optional, target :: manager
    type(c_ptr) :: manager_address
    integer(c_int32_t) :: answer
    manager_address = c_null_ptr
    if (present(manager)) manager_address = c_loc(manager)
    answer = c_gpumem_set_manager(manager_address)
  end function

  recursive function gpumem_annotate(label, file, line) result(answer)
    character(len=*), intent(in), optional :: label
    character(kind=c_char), allocatable, target :: c_label(:)
    type(c_ptr) :: label_address
    character(len=*), intent(in), optional :: file
    character(kind=c_char), allocatable, target :: c_file(:)
    type(c_ptr) :: file_address
    integer(c_int32_t), value :: line
    integer(c_int32_t) :: answer
    if (present(label)) allocate(c_label, source=to_c(label))
    label_address = c_null_ptr
    if (present(label)) label_address = c_loc(c_label)
    if (present(file)) allocate(c_file, source=to_c(file))
    file_address = c_null_ptr
    if (present(file)) file_address = c_loc(c_file)
    answer = c_gpumem_annotate(label_address, file_address, line)
  end function

  recursive function gpumem_select_device(use_gpu, how, device) result(answer)
    character(len=*), intent(in), optional :: use_gpu
    character(kind=c_char), allocatable, target :: c_use_gpu(:)
    type(c_ptr) :: use_gpu_address
    integer(c_int32_t), value :: how
    integer(c_int32_t), intent(out) :: device
    integer(c_int32_t) :: answer
    if (present(use_gpu)) allocate(c_use_gpu, source=to_c(use_gpu))
    use_gpu_address = c_null_ptr
    if (present(use_gpu)) use_gpu_address = c_loc(c_use_gpu)
    answer = c_gpumem_select_device(use_gpu_address, how, device)
  end function

  recursive function gpumem_timer_start(name) result(answer)
    character(len=*), intent(in) :: name
    integer(c_int32_t) :: answer
    answer = c_gpumem_timer_start(to_c(name))
  end function

  recursive function gpumem_timer_stop(name) result(answer)
    character(len=*), intent(in) :: name
    integer(c_int32_t) :: answer
    answer = c_gpumem_timer_stop(to_c(name))
  end function

  recursive function gpumem_timer_add(name, seconds) result(answer)
    character(len=*), intent(in) :: name
    real(c_double), value :: seconds
    integer(c_int32_t) :: answer
    answer = c_gpumem_timer_add(to_c(name), seconds)
  end function

  recursive subroutine refuse(plan, status, cause)
    type(layout), intent(inout) :: plan
    integer(c_int32_t), intent(in) :: status
    character(len=*), intent(in) :: cause
    if (plan%status /= GPUMEM_SUCCESS) return
    plan%status = status
    plan%cause = cause
  end subroutine

  recursive subroutine note_result(plan, status)
    type(layout), intent(inout) :: plan
    integer(c_int32_t), intent(in) :: status
    if (status /= GPUMEM_SUCCESS) call refuse(plan, status, gpumem_last_error())
  end subroutine

  ! Ends a call as ALLOCATE does: errmsg changes only on a failure, and a failure without stat stops.
  recursive subroutine report(plan, caller, label, stat, errmsg)
    type(layout), intent(in) :: plan
    character(len=*), intent(in) :: caller
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    if (present(stat)) stat = plan%status
    if (plan%status == GPUMEM_SUCCESS) return
    message = caller // ": " // plan%cause
    if (present(label)) message = caller // " of '" // trim(label) // "': " // plan%cause
    if (present(errmsg)) errmsg = message
    if (.not. present(stat)) error stop message
  end subroutine

  recursive subroutine expect_one_per_dimension(plan, name, length, rank)
    type(layout), intent(inout) :: plan
    character(len=*), intent(in) :: name
    integer, intent(in) :: length, rank
    character(len=100) :: cause
    if (length == rank) return
    write (cause, '(a, " has size ", i0, ", but the array has rank ", i0)') name, length, rank
    call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, trim(cause))
  end subroutine

  recursive subroutine lay_out_64(plan, rank, element_bytes, shape, lower)
    type(layout), intent(inout) :: plan
    integer, intent(in) :: rank, element_bytes
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int64_t), parameter :: largest = huge(0_c_int64_t)
    integer :: i
    call expect_one_per_dimension(plan, "shape", size(shape), rank)
    if (present(lower)) call expect_one_per_dimension(plan, "lower", size(lower), rank)
    if (plan%status /= GPUMEM_SUCCESS) return
    if (present(lower)) plan%lower(:rank) = lower
    plan%extents(:rank) = max(shape, 0_c_int64_t)
    if (any(plan%extents == 0)) return

    plan%bytes = element_bytes
    do i = 1, rank
      if (plan%extents(i) > largest / plan%bytes) then
        call refuse(plan, GPUMEM_ERROR_SIZE_OVERFLOW, "the array's size in bytes does not fit in 64 bits")
        return
      end if
      plan%bytes = plan%bytes * plan%extents(i)
    end do
    if (any(plan%lower > largest - (plan%extents - 1))) then
      call refuse(plan, GPUMEM_ERROR_SIZE_OVERFLOW, "an upper bound does not fit in 64 bits")
    end if
  end subroutine

  recursive subroutine lay_out_32(plan, rank, element_bytes, shape, lower)
    type(layout), intent(inout) :: plan
    integer, intent(in) :: rank, element_bytes
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    if (present(lower)) then
      call lay_out_64(plan, rank, element_bytes, int(shape, c_int64_t), int(lower, c_int64_t))
    else
      call lay_out_64(plan, rank, element_bytes, int(shape, c_int64_t))
    end if
  end subroutine

  recursive subroutine expect_device(plan, space)
    type(layout), intent(inout) :: plan
    integer(c_int32_t), intent(in) :: space
    if (space == GPUMEM_DEVICE) return
    call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, "only GPUMEM_DEVICE arrays take a stream or a scope")
  end subroutine

  ! Gives the plan an address, unless it fails. Every gpumem_allocate comes through here.
  recursive subroutine acquire(plan, space, stream, scratch, label, stat, errmsg)
    type(layout), intent(inout) :: plan
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: chosen
    chosen = GPUMEM_DEVICE
    if (present(space)) chosen = space
    if (all(chosen /= [GPUMEM_DEVICE, GPUMEM_MANAGED, GPUMEM_PINNED, GPUMEM_CPU])) then
      call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, &
          "space must be GPUMEM_DEVICE, GPUMEM_MANAGED, GPUMEM_PINNED or GPUMEM_CPU")
    end if
    if (present(stream) .or. present(scratch)) call expect_device(plan, chosen)
    if (present(stream) .and. present(scratch)) then
      call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, "a scratch scope has its own stream: give only one")
    end if

    if (plan%status == GPUMEM_SUCCESS) then
      if (plan%bytes == 0) then
        plan%address = c_loc(nowhere)
      else
        call take_block(plan, chosen, stream, scratch, label)
      end if
    end if
    call report(plan, "gpumem_allocate", label, stat, errmsg)
  end subroutine

  recursive subroutine take_block(plan, space, stream, scratch, label)
    type(layout), intent(inout) :: plan
    integer(c_int32_t), intent(in) :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer(c_int32_t) :: status
    if (present(label)) status = gpumem_annotate(label, line=0_c_int32_t)
    if (present(scratch)) then
      status = gpumem_scratch_malloc(scratch, plan%address, plan%bytes)
    else if (present(stream)) then
      status = gpumem_malloc_async(plan%address, plan%bytes, stream)
    else
      status = gpumem_malloc_array(plan%address, plan%bytes, 1_c_size_t, space)
    end if
    call note_result(plan, status)
    ! A refused call may not have used the label, which would then pass to the next block.
    if (present(label) .and. status /= GPUMEM_SUCCESS) status = gpumem_annotate(line=0_c_int32_t)
  end subroutine

  ! Every gpumem_deallocate comes through here. An array that is not contiguous has bytes but no address.
  recursive subroutine release(plan, is_associated, stream, stat, errmsg)
    type(layout), intent(inout) :: plan
    logical, intent(in) :: is_associated
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    if (.not. is_associated) then
      call refuse(plan, GPUMEM_ERROR_INVALID_POINTER, "the pointer is not associated")
    else if (c_associated(plan%address)) then
      call free_block(plan, stream)
    else if (plan%bytes > 0) then
      call refuse(plan, GPUMEM_ERROR_INVALID_POINTER, "the pointer is to a section that is not contiguous")
    end if
    call report(plan, "gpumem_deallocate", stat=stat, errmsg=errmsg)
  end subroutine

  recursive subroutine free_block(plan, stream)
    type(layout), intent(inout) :: plan
    type(c_ptr), intent(in), optional :: stream
    type(gpumem_pointer_info) :: info
    integer(c_int32_t) :: status
    if (gpumem_get_pointer_info(plan%address, info) /= GPUMEM_SUCCESS) then
      ! The free has the last word: it accepts a block that a device reset has ended.
      info%kind = GPUMEM_DEVICE
    else if (.not. c_associated(info%base, plan%address) .or. info%bytes /= plan%bytes) then
      call refuse(plan, GPUMEM_ERROR_INVALID_POINTER, "the pointer is to a section, not to a whole array")
    end if
    if (present(stream)) call expect_device(plan, info%kind)
    if (plan%status /= GPUMEM_SUCCESS) return

    if (present(stream)) then
      status = gpumem_free_async(plan%address, stream)
    else if (info%kind == GPUMEM_PINNED) then
      status = gpumem_free_pinned(plan%address)
    else if (info%kind == GPUMEM_CPU) then
      status = gpumem_free_cpu(plan%address)
    else
      status = gpumem_free(plan%address)
    end if
    call note_result(plan, status)
  end subroutine

  recursive subroutine allocate_s1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_s1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_s1(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_s2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_s2(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_s3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_s3(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_s4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_s4(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_s5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_s5(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_s6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_s6(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_s7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_s7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_float), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_s7(array, stream, stat, errmsg)
    real(c_float), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_d1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_d1(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_d2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_d2(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_d3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_d3(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_d4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_d4(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_d5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_d5(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_d6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_d6(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_d7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_d7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(c_double), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_d7(array, stream, stat, errmsg)
    real(c_double), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_c1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_c1(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_c2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_c2(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_c3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_c3(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_c4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_c4(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_c5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_c5(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_c6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_c6(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_c7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_c7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_float_complex), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_c7(array, stream, stat, errmsg)
    complex(c_float_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_z1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_z1(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_z2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_z2(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_z3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_z3(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_z4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_z4(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_z5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_z5(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_z6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_z6(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_z7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_z7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(c_double_complex), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 16, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_z7(array, stream, stat, errmsg)
    complex(c_double_complex), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 16 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_i1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_i1(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_i2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_i2(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_i3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_i3(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_i4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_i4(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_i5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_i5(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_i6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_i6(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_i7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_i7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int32_t), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 4, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_i7(array, stream, stat, errmsg)
    integer(c_int32_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 4 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l1_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_32(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine allocate_l1_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:)
    type(layout) :: plan
    call lay_out_64(plan, 1, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:1))
    array(plan%lower(1):) => from_one
  end subroutine

  recursive subroutine deallocate_l1(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l2_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_32(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine allocate_l2_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:)
    type(layout) :: plan
    call lay_out_64(plan, 2, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:2))
    array(plan%lower(1):, plan%lower(2):) => from_one
  end subroutine

  recursive subroutine deallocate_l2(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l3_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine allocate_l3_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 3, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:3))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):) => from_one
  end subroutine

  recursive subroutine deallocate_l3(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l4_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine allocate_l4_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 4, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:4))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):) => from_one
  end subroutine

  recursive subroutine deallocate_l4(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l5_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine allocate_l5_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 5, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:5))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):) => from_one
  end subroutine

  recursive subroutine deallocate_l5(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l6_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine allocate_l6_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 6, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:6))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, &
        plan%lower(6):) => from_one
  end subroutine

  recursive subroutine deallocate_l6(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine

  recursive subroutine allocate_l7_32(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int32_t), intent(in) :: shape(:)
    integer(c_int32_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_32(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine allocate_l7_64(array, shape, space, lower, stream, scratch, label, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    integer(c_int64_t), intent(in) :: shape(:)
    integer(c_int64_t), intent(in), optional :: lower(:)
    integer(c_int32_t), intent(in), optional :: space
    type(c_ptr), intent(in), optional :: stream, scratch
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int64_t), pointer :: from_one(:,:,:,:,:,:,:)
    type(layout) :: plan
    call lay_out_64(plan, 7, 8, shape, lower)
    call acquire(plan, space, stream, scratch, label, stat, errmsg)
    if (.not. c_associated(plan%address)) return
    call c_f_pointer(plan%address, from_one, plan%extents(:7))
    array(plan%lower(1):, plan%lower(2):, plan%lower(3):, plan%lower(4):, plan%lower(5):, plan%lower(6):, &
        plan%lower(7):) => from_one
  end subroutine

  recursive subroutine deallocate_l7(array, stream, stat, errmsg)
    integer(c_int64_t), pointer, intent(inout) :: array(:,:,:,:,:,:,:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (associated(array)) then
      plan%bytes = 8 * size(array, kind=c_int64_t)
      if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
    end if
    call release(plan, associated(array), stream, stat, errmsg)
    if (plan%status == GPUMEM_SUCCESS) nullify(array)
  end subroutine
end module
