! libgpumem for OpenMP offload: pooled device copies of host arrays.
!
! It calls the OpenMP runtime's C functions, and compiles without an OpenMP option.
! scripts/fortran/generate.py makes this file from its templates: edit those.
module gpumem_openmp
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none
  private

  public :: gpumem_omp_map, gpumem_omp_unmap

  character(len=*), parameter :: map_name = "gpumem_omp_map", unmap_name = "gpumem_omp_unmap"

  ! A host array of any type and rank, and the first thing that went wrong.
  type :: layout
    type(c_ptr) :: address = c_null_ptr
    integer(c_int64_t) :: bytes = 0
    integer(c_int64_t) :: extents(7) = 1
    integer(c_int32_t) :: status = GPUMEM_SUCCESS
    character(len=:), allocatable :: cause
  end type

  character(len=*), parameter :: already_mapped = "the array, or a part of it, has a device copy already"

  ! Before OpenMP 5.1 and GCC 13, no function tells where an array's device copy is. So they are listed here.
  type :: mapping
    type(c_ptr) :: host, copy
    integer(c_int64_t) :: bytes
    integer(c_int) :: device
    type(mapping), pointer :: next => null()
  end type

  ! A hash table by host address. Each element is only the head of a list.
  type(mapping), target, save :: mappings(0:1020)
  ! Room for the table's pthread_mutex_t, which is unlocked when it is all zeros.
  integer(c_int64_t), save :: mutex(8) = 0

  interface gpumem_omp_map
    module procedure map_1, map_2, map_3, map_4, map_5, map_6, map_7
  end interface

  interface gpumem_omp_unmap
    module procedure unmap_1, unmap_2, unmap_3, unmap_4, unmap_5, unmap_6, unmap_7
  end interface

  interface
    integer(c_int) function default_device() bind(c, name="omp_get_default_device")
      import
    end function

    integer(c_int) function initial_device() bind(c, name="omp_get_initial_device")
      import
    end function

    integer(c_int) function device_count() bind(c, name="omp_get_num_devices")
      import
    end function

    integer(c_int) function target_is_present(host, device) bind(c, name="omp_target_is_present")
      import
      type(c_ptr), value :: host
      integer(c_int), value :: device
    end function

    integer(c_int) function target_associate(host, copy, bytes, offset, device) &
        bind(c, name="omp_target_associate_ptr")
      import
      type(c_ptr), value :: host, copy
      integer(c_size_t), value :: bytes, offset
      integer(c_int), value :: device
    end function

    integer(c_int) function target_disassociate(host, device) bind(c, name="omp_target_disassociate_ptr")
      import
      type(c_ptr), value :: host
      integer(c_int), value :: device
    end function

    integer(c_int) function target_memcpy(to, from, bytes, to_offset, from_offset, to_device, from_device) &
        bind(c, name="omp_target_memcpy")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes, to_offset, from_offset
      integer(c_int), value :: to_device, from_device
    end function

    integer(c_int) function lock(storage) bind(c, name="pthread_mutex_lock")
      import
      integer(c_int64_t), intent(inout) :: storage(*)
    end function

    integer(c_int) function unlock(storage) bind(c, name="pthread_mutex_unlock")
      import
      integer(c_int64_t), intent(inout) :: storage(*)
    end function
  end interface

contains

  recursive logical function runs_on_host()
    integer(c_int) :: device, devices
    device = default_device()
    devices = device_count()
    runs_on_host = device < 0 .or. device >= devices
  end function

  recursive logical function is_present(host)
    type(c_ptr), intent(in) :: host
    is_present = target_is_present(host, default_device()) /= 0
  end function

  ! GCC's runtime has a context of its own, and makes it current on a thread only for a transfer or a launch. An
  ! empty transfer does that, so that the block is allocated in this context and no second one is made.
  recursive subroutine enter_device(device)
    integer(c_int32_t), intent(out) :: device
    integer(c_size_t), parameter :: zero = 0
    integer(c_int), target :: unused
    integer(c_int) :: ignored
    device = default_device()
    ignored = target_memcpy(c_loc(unused), c_loc(unused), zero, zero, zero, device, initial_device())
  end subroutine

  recursive function list_for(host) result(head)
    type(c_ptr), intent(in) :: host
    type(mapping), pointer :: head
    head => mappings(modulo(transfer(host, 0_c_intptr_t), size(mappings, kind=c_intptr_t)))
  end function

  recursive subroutine attach(plan, copy)
    type(layout), intent(inout) :: plan
    type(c_ptr), intent(in) :: copy
    type(mapping), pointer :: head, added
    integer(c_int) :: device, ignored
    device = default_device()
    if (target_associate(plan%address, copy, plan%bytes, 0_c_size_t, device) /= 0) then
      call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, already_mapped)
      return
    end if
    allocate (added, source=mapping(plan%address, copy, plan%bytes, device))
    head => list_for(plan%address)
    ignored = lock(mutex)
    added%next => head%next
    head%next => added
    ignored = unlock(mutex)
  end subroutine

  ! Ends the array's mapping and returns its block, or null if it has none of ours.
  recursive subroutine detach(plan, copy)
    type(layout), intent(in) :: plan
    type(c_ptr), intent(out) :: copy
    type(mapping), pointer :: before, found
    integer(c_int) :: device, ignored
    copy = c_null_ptr
    device = default_device()
    before => list_for(plan%address)
    ignored = lock(mutex)
    do while (associated(before%next))
      found => before%next
      if (c_associated(found%host, plan%address) .and. found%device == device) then
        if (found%bytes /= plan%bytes) exit
        if (target_disassociate(plan%address, device) == 0) then
          copy = found%copy
          before%next => found%next
          deallocate (found)
        end if
        exit
      end if
      before => found
    end do
    ignored = unlock(mutex)
  end subroutine

  ! From here on, gpumem_openacc and gpumem_openmp are the same.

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

  ! gfortran leaves a string's length out of the storage_size of a class(*) object.
  recursive integer function bits_of(element)
    class(*), intent(in) :: element
    integer, parameter :: wide = max(selected_char_kind("ISO_10646"), kind("a"))
    bits_of = storage_size(element)
    select type (element)
    type is (character(len=*))
      bits_of = storage_size(element)
    end select
    select type (element)
    type is (character(len=*, kind=wide))
      bits_of = storage_size(element)
    end select
  end function

  ! Whether the array needs a device copy. The array is checked first, so that a mistake shows without a GPU too.
  recursive function needs_copy(plan) result(needs)
    type(layout), intent(inout) :: plan
    logical :: needs
    needs = .false.
    if (plan%bytes == 0) return
    if (c_associated(plan%address)) then
      needs = .not. runs_on_host()
    else
      call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, "the array is not contiguous")
    end if
  end function

  recursive subroutine expect_absent(plan)
    type(layout), intent(inout) :: plan
    integer(c_intptr_t) :: last_byte
    logical :: found
    last_byte = transfer(plan%address, 0_c_intptr_t) + plan%bytes - 1
    found = is_present(plan%address)
    if (.not. found) found = is_present(transfer(last_byte, c_null_ptr))
    if (found) call refuse(plan, GPUMEM_ERROR_INVALID_VALUE, already_mapped)
  end subroutine

  recursive subroutine expect_gpu(plan)
    type(layout), intent(inout) :: plan
    integer(c_int32_t) :: backend
    call note_result(plan, gpumem_get_backend(backend))
    if (plan%status /= GPUMEM_SUCCESS) return
    if (backend == GPUMEM_BACKEND_CUDA) return
    call refuse(plan, GPUMEM_ERROR_NO_GPU, "directives run on a device, but libgpumem is on its host backend")
  end subroutine

  ! The block comes from a plain call. GCC's runtime refuses a transfer that spans two of the driver's allocations,
  ! which a block from the stream calls may do.
  recursive subroutine make_copy(plan, label)
    type(layout), intent(inout) :: plan
    character(len=*), intent(in), optional :: label
    type(c_ptr) :: copy
    integer(c_int32_t) :: device, status
    call expect_absent(plan)
    call expect_gpu(plan)
    if (plan%status /= GPUMEM_SUCCESS) return
    call enter_device(device)
    if (present(label)) status = gpumem_annotate(label, line=0_c_int32_t)
    call note_result(plan, gpumem_malloc_on_device(copy, plan%bytes, device))
    if (plan%status == GPUMEM_SUCCESS) then
      call attach(plan, copy)
      if (plan%status /= GPUMEM_SUCCESS) status = gpumem_free(copy)
    else if (present(label)) then
      ! A refused call may not have used the label, which would then pass to the next block.
      status = gpumem_annotate(line=0_c_int32_t)
    end if
  end subroutine

  recursive subroutine map_array(plan, label, stat, errmsg)
    type(layout), intent(inout) :: plan
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    if (needs_copy(plan)) call make_copy(plan, label)
    call report(plan, map_name, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_array(plan, stat, errmsg)
    type(layout), intent(inout) :: plan
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(c_ptr) :: copy
    if (needs_copy(plan)) then
      call detach(plan, copy)
      if (c_associated(copy)) then
        call note_result(plan, gpumem_free(copy))
      else
        call refuse(plan, GPUMEM_ERROR_INVALID_POINTER, &
            "this is not a whole array that " // map_name // " has mapped on the current device")
      end if
    end if
    call report(plan, unmap_name, stat=stat, errmsg=errmsg)
  end subroutine

  recursive subroutine locate_1(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:)
    integer, intent(in) :: element_bits
    plan%extents(:1) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_2(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:)
    integer, intent(in) :: element_bits
    plan%extents(:2) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_3(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:,:)
    integer, intent(in) :: element_bits
    plan%extents(:3) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_4(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: element_bits
    plan%extents(:4) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_5(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: element_bits
    plan%extents(:5) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_6(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: element_bits
    plan%extents(:6) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine locate_7(plan, array, element_bits)
    type(layout), intent(inout) :: plan
    type(*), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: element_bits
    plan%extents(:7) = shape(array, kind=c_int64_t)
    plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end subroutine

  recursive subroutine map_1(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_1(plan, array, bits_of(array(1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_1(array, stat, errmsg)
    class(*), intent(in), target :: array(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_1(plan, array, bits_of(array(1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_2(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_2(plan, array, bits_of(array(1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_2(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_2(plan, array, bits_of(array(1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_3(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_3(plan, array, bits_of(array(1,1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_3(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_3(plan, array, bits_of(array(1,1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_4(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_4(plan, array, bits_of(array(1,1,1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_4(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_4(plan, array, bits_of(array(1,1,1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_5(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_5(plan, array, bits_of(array(1,1,1,1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_5(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_5(plan, array, bits_of(array(1,1,1,1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_6(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_6(plan, array, bits_of(array(1,1,1,1,1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_6(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_6(plan, array, bits_of(array(1,1,1,1,1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine

  recursive subroutine map_7(array, label, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:,:,:)
    character(len=*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_7(plan, array, bits_of(array(1,1,1,1,1,1,1)))
    call map_array(plan, label, stat, errmsg)
  end subroutine

  recursive subroutine unmap_7(array, stat, errmsg)
    class(*), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(layout) :: plan
    if (size(array, kind=c_int64_t) > 0) call locate_7(plan, array, bits_of(array(1,1,1,1,1,1,1)))
    call unmap_array(plan, stat, errmsg)
  end subroutine
end module
