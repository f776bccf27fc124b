! The smallest real use of the library from a project that has no C compiler.
program client
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int32_t) function gpumem_malloc(ptr, bytes) bind(c)
      import
      type(c_ptr), intent(out) :: ptr
      integer(c_size_t), value :: bytes
    end function
    integer(c_int32_t) function gpumem_free(ptr) bind(c)
      import
      type(c_ptr), value :: ptr
    end function
  end interface

  type(c_ptr) :: ptr

  if (gpumem_malloc(ptr, 1024_c_size_t) /= 0) error stop "gpumem_malloc failed"
  if (.not. c_associated(ptr)) error stop "gpumem_malloc gave a null pointer"
  if (gpumem_free(ptr) /= 0) error stop "gpumem_free failed"
  if (gpumem_free(ptr) == 0) error stop "a double free succeeded"
end program
