implicit none
integer :: count
count = 1
end
