# These processors have no NaN.
if { [istarget "vax-*-*"] || [istarget "pdp11-*-*"] } {
    return 1
}
lappend additional_flags "-DORDERED_RESULTS=0"
return 0
