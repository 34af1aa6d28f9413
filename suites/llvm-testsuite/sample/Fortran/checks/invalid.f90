implicit none
undeclared = 1
end
