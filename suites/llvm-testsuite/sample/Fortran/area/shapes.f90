module shapes
  use iso_c_binding
  interface
    integer(c_int) function twice(number) bind(c)
      import c_int
      integer(c_int), value :: number
    end function
  end interface
contains
  integer function rectangle(half_width, height)
    integer, intent(in) :: half_width, height
    rectangle = twice(half_width) * height
  end function
end module
