call abort
end
