# Gives the board what tcrun knows of the target, and asks whether it can tell a good program from a bad one.

proc ::tcrun::tests_a_gcc {} {
    return $::tcrun::setting(tests_a_gcc)
}

# The board's own words come last, and so win.
proc ::tcrun::add_to_board {key words} {
    if {$words ne ""} {
        set name [target_info name]
        set ::board_info($name,$key) [string trim "$words [board_info $name $key]"]
    }
}

proc ::tcrun::set_up_board {} {
    variable setting
    add_to_board multilib_flags $setting(flags)
    add_to_board ldflags $setting(link_flags)
    find_built_fortran_library
    if {[regexp {^unix(/|$)} [target_info name]]} {
        add_to_board exec_shell $setting(run_prefix)
        if {![regexp {linux|bsd|solaris|darwin} $::target_triplet]} {
            add_to_board noargs 1
            add_to_board gcc,nosignals 1
        }
    }
}

# Prints how a program that returns 0 fares, and one that aborts. Only GCC's tools say how to build one.
proc ::tcrun::probe_board {} {
    set compile ${::tool}_target_compile
    if {![tests_a_gcc] || [info procs ::$compile] eq ""} {
        return
    }
    ${::tool}_init ""
    foreach {name statement} {succeeds {} aborts {__builtin_abort ();}} {
        set file [open canary.c w]
        puts $file "int main (void) { $statement return 0; }"
        close $file
        $compile canary.c canary.exe executable {}
        set status [expr {[file exists canary.exe] ? [lindex [::remote_load target ./canary.exe] 0] : "unbuilt"}]
        print canary $name $status [take_log 1]
        file delete canary.c canary.exe
    }
}
