# DejaGnu and the testsuite define their procedures after we are loaded, so each is wrapped as it appears.

namespace eval ::tcrun {
    variable awaited_hooks {}
}

# A call of the procedure goes to `handler`, with the name of the original before its arguments.
proc ::tcrun::hook {name handler} {
    dict set ::tcrun::awaited_hooks $name ::tcrun::$handler
}

# Only the first definition is wrapped: a later one either calls it or means to replace it.
proc ::tcrun::note_definition {command args} {
    variable awaited_hooks
    set name [string trimleft [lindex $command 1] :]
    if {![dict exists $awaited_hooks $name] || [info procs ::$name] eq ""} {
        return
    }
    set handler [dict get $awaited_hooks $name]
    dict unset awaited_hooks $name
    rename ::$name ::tcrun_original_$name
    proc ::$name args "tailcall $handler ::tcrun_original_$name {*}\$args"
}

trace add execution proc leave ::tcrun::note_definition

# The innermost caller whose name matches one of the patterns; or "".
proc ::tcrun::caller {args} {
    for {set level [expr {[info level] - 1}]} {$level > 0} {incr level -1} {
        set name [lindex [info level $level] 0]
        foreach pattern $args {
            if {[string match $pattern $name]} {
                return $name
            }
        }
    }
    return ""
}

# GCC's testsuite asks the compiler what it can do, and remembers the answers.
proc ::tcrun::is_probing {} {
    expr {[caller check_compile check_runtime_nocache check_cached_effective_target* probe_board] ne ""}
}
