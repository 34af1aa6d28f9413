program area
  use shapes, only: rectangle
  print '(i0)', rectangle(3, 7)
end program
