# Hands DejaGnu's commands to the engine, and gives back what DejaGnu would have seen. One that is more than a
# simple command is left to Tcl, and its test is then not cached.

namespace eval ::tcrun {
    variable first_environment [array get ::env]
    # DejaGnu's own limit, for a program to which the testsuite gives none.
    variable program_seconds 300
    variable loading ""
    variable spawned {}
    variable last_is_program 0
    # The lines of shell that lead to the last command, and to each file that a command has written.
    variable script {}
    variable scripts {}
}

proc ::tcrun::begin_commands {} {
    set ::tcrun::script {}
    set ::tcrun::scripts {}
    set ::tcrun::last_is_program 0
}

proc ::tcrun::reproducer {} {
    without_home [join [dict keys $::tcrun::script] ""]
}

# The testsuite also sets the library paths of other systems.
proc ::tcrun::shell_exports {} {
    variable first_environment
    set lines {}
    foreach name [lsort [array names ::env]] {
        if {$name ni {DYLD_LIBRARY_PATH SHLIB_PATH LD_LIBRARY_PATH_32 LD_LIBRARY_PATH_64} &&
            (![dict exists $first_environment $name] || [dict get $first_environment $name] ne $::env($name))} {
            dict set lines "export $name=[quote $::env($name)]\n" {}
        }
    }
    return $lines
}

proc ::tcrun::shell_line {command} {
    set line [lmap word [dict get $command words] {quote $word}]
    foreach {stream operator} {input < output >} {
        if {[dict get $command $stream] ne ""} {
            lappend line $operator [quote [dict get $command $stream]]
        }
    }
    return [join $line]\n
}

proc ::tcrun::note_script {command} {
    variable scripts
    set script {}
    set output [output_of [dict get $command words]]
    foreach word [linsert [dict get $command words] end [dict get $command input]] {
        if {$word ne $output && [dict exists $scripts [file tail $word]]} {
            set script [dict merge $script [dict get $scripts [file tail $word]]]
        }
    }
    set script [dict merge $script [shell_exports]]
    dict set script [shell_line $command] {}
    foreach path [list $output [dict get $command output]] {
        if {$path ne ""} {
            dict set scripts [file tail $path] $script
        }
    }
    set ::tcrun::script $script
}

# A check that fails after a program has run may be its output's fault, so its pass must not be reused.
proc ::tcrun::reject_program {check} {
    if {$::tcrun::last_is_program && ![string match "* scan-*" $check]} {
        send reject
    }
}

# A warm tool that fails is run again plainly, which would double the cost of a test that wants errors.
proc ::tcrun::expects_errors {} {
    for {set level [expr {[info level] - 1}]} {$level > 0} {incr level -1} {
        upvar #$level dg-messages messages
        if {[info exists messages]} {
            return [regexp {ERROR|error} $messages]
        }
    }
    return 0
}

# Its kind (compile, program or tool), the file that it is about, and its traits.
proc ::tcrun::classify {words} {
    variable loading
    set traits {}
    set is_probing [is_probing]
    if {$is_probing || ![is_in_test]} {
        lappend traits setup
    } elseif {![names_a_source $words]} {
        lappend traits shared
    }
    set first [lindex $words 0]
    if {$loading ne "" && $loading in $words && $first ne $loading} {
        set is_known [expr {$first eq $::tcrun::setting(emulator) || [string match qemu-* [file tail $first]]}]
        return [list program $loading [lappend traits [expr {$is_known ? "emulated" : "wrapped"}]]]
    }
    if {[string first / $first] >= 0 && [is_inside [file join [pwd] $first] $::tcrun::home]} {
        return [list program $first $traits]
    }
    if {[output_of $words] ne "" && [caller default_target_compile] ne ""} {
        if {!$is_probing && [expects_errors]} {
            lappend traits erroneous
        }
        if {[lsearch -regexp $words {^-.*(?:prof|coverage)}] >= 0} {
            lappend traits local
        }
        return [list compile [output_of $words] $traits]
    }
    list tool "" $traits
}

# A program with debugging information names its directory. This name is the same in every worker.
proc ::tcrun::environment {kind words} {
    set variables [lmap name [lsort [array names ::env]] {string cat $name = $::env($name)}]
    if {$kind eq "compile" && [lsearch -glob $words -g*] >= 0 &&
        [lsearch -regexp $words {^-[cSE]$|prof|coverage|prefix-map}] < 0} {
        lappend variables PWD=/proc/self/cwd
    }
    return $variables
}

# The engine opens the streams, so no trace shows them.
proc ::tcrun::use_streams {command} {
    foreach {stream effect} {input reads output writes errors writes} {
        if {[dict get $command $stream] ne "" && ($stream ne "errors" || [dict get $command errors] ne "1")} {
            use $effect [dict get $command $stream]
        }
    }
}

# Gives how it ended (exited, signalled, timed-out or failed), its status or signal, its output and its errors.
proc ::tcrun::run {command seconds} {
    set words [dict get $command words]
    set path [find_program [lindex $words 0]]
    if {$path eq ""} {
        return [list failed 0 "couldn't execute \"[lindex $words 0]\": no such file or directory" ""]
    }
    if {[names_a_source $words] && ![is_probing]} {
        note_command_on_source
    }
    use_streams $command
    lassign [classify $words] kind subject traits
    if {$kind eq "program"} {
        set seconds [expr {($seconds == Inf ? $::tcrun::program_seconds : $seconds) * $::tcrun::setting(time_scale)}]
    }
    set is_own [expr {"setup" ni $traits}]
    if {$is_own} {
        note_script $command
        note_command_start
    }
    set variables [environment $kind $words]
    set errors [dict get $command errors]
    send run $kind $subject [join $traits] [pwd] $seconds [dict get $command input] [dict get $command output] \
        [expr {$errors eq "1" ? "" : $errors}] $path [llength $variables] {*}$variables {*}$words
    lassign [receive] end code output errors description microseconds is_reused is_warm
    if {$is_own} {
        note_time [expr {$kind eq "program" ? "run" : "compile"}] $microseconds $is_reused $is_warm
        set ::tcrun::last_is_program [expr {$kind eq "program"}]
    }
    send_log -- "spawn [join $words]\n$output[expr {$description eq "" ? "" : "\[tcrun: $description\]\n"}]"
    list $end $code $output $errors
}

# Expect drops nulls. A terminal also changes the ends of lines, and patterns count on that.
proc ::tcrun::as_from_expect {output on_terminal} {
    string map [expr {$on_terminal ? {\0 "" \n \r\n} : {\0 ""}}] $output
}

# `spawn` takes its line as a script, and knows no redirections.
proc ::tcrun::spawned_command {line} {
    if {[catch {eval list $line} words] || ![llength $words]} {
        return {}
    }
    dict create words $words input "" output "" errors 1
}

# A pipe takes it as a list.
proc ::tcrun::piped_command {line} {
    if {![string is list $line] || [set command [parse_redirections $line]] eq {}} {
        return {}
    }
    if {[dict get $command errors] eq ""} {
        dict set command errors 1
    }
    return $command
}

proc ::tcrun::local_exec {original line input output seconds} {
    set on_terminal [expr {$input eq "" && $output eq ""}]
    set command [expr {$on_terminal ? [spawned_command $line] : [piped_command $line]}]
    if {$command eq {} || ($output ne "" && [llength $output] != 1)} {
        return [$original $line $input $output $seconds]
    }
    foreach stream {input output} {
        if {[set $stream] ne ""} {
            dict set command $stream [set $stream]
        }
    }
    # Here alone the errors are kept apart, and count as a failure.
    if {$input eq "" && $output ne "" && [dict get $command errors] eq "1"} {
        dict set command errors $::tcrun::home/tcrun.errors
    }
    lassign [run $command $seconds] end code text errors
    if {$end eq "failed"} {
        return [list -1 [expr {$on_terminal ? "spawn failed" : "open of $line $input $output failed: $text"}]]
    }
    if {$end eq "timed-out"} {
        warning "program timed out"
    }
    set status [expr {$end ne "exited" || $code != 0 || $errors ne ""}]
    if {[dict get $command output] ne ""} {
        set text ""
    }
    list $status [as_from_expect $text $on_terminal]
}

proc ::tcrun::remote_load {original board program args} {
    set outer $::tcrun::loading
    set ::tcrun::loading $program
    try {
        $original $board $program {*}$args
    } finally {
        set ::tcrun::loading $outer
    }
}

# A board that only waits for its program can have it run then. One that talks to it needs the real process.
proc ::tcrun::remote_spawn {original board line args} {
    set loader [caller *_load]
    set body [expr {$::tcrun::loading eq "" || [info procs ::$loader] eq "" ? "" : [info body ::$loader]}]
    set on_terminal [expr {[llength $args] == 0}]
    if {![isremote $board] && [string match *remote_wait* $body] && ![regexp {expect|remote_send} $body] &&
        ($on_terminal || $args eq "readonly")} {
        set command [expr {$on_terminal ? [spawned_command $line] : [piped_command $line]}]
        if {$command ne {} && [find_program [lindex [dict get $command words] 0]] ne ""} {
            set ::tcrun::spawned [list $command $on_terminal]
            return 1
        }
    }
    tailcall $original $board $line {*}$args
}

proc ::tcrun::remote_wait {original board seconds} {
    if {$::tcrun::spawned eq {} || [isremote $board]} {
        tailcall $original $board $seconds
    }
    lassign $::tcrun::spawned command on_terminal
    set ::tcrun::spawned {}
    lassign [run $command $seconds] end code output
    if {$end eq "timed-out"} {
        warning "program timed out."
    }
    set status [switch $end {
        exited {expr {$on_terminal ? $code : $code != 0}}
        signalled {expr 1}
        default {expr -1}
    }]
    list $status [as_from_expect $output $on_terminal]
}

::tcrun::hook local_exec local_exec
::tcrun::hook remote_load remote_load
::tcrun::hook remote_spawn remote_spawn
::tcrun::hook remote_wait remote_wait

rename ::exec ::tcrun::real_exec
proc ::exec {args} {
    set command [expr {[string match -* [lindex $args 0]] ? {} : [::tcrun::parse_redirections $args]}]
    if {$command eq {}} {
        ::tcrun::give_up "the pipeline of [lindex $args 0]"
        tailcall ::tcrun::real_exec {*}$args
    }
    set wants_errors [expr {[dict get $command errors] eq ""}]
    if {$wants_errors} {
        dict set command errors $::tcrun::home/tcrun.errors
    }
    lassign [::tcrun::run $command Inf] end code output errors
    if {$end eq "failed"} {
        throw {POSIX ENOENT {no such file or directory}} $output
    }
    set output [expr {[dict get $command output] eq "" ? [string map {\r\n \n \r \n} $output] : ""}]
    set errors [expr {$wants_errors ? $errors : ""}]
    if {$end eq "exited" && $code == 0 && $errors eq ""} {
        return [regsub {\n$} $output ""]
    }
    if {$end ne "exited"} {
        throw [list CHILDKILLED 1 $code killed] "${output}${errors}child killed: signal $code"
    }
    set text [expr {$errors eq "" ? "${output}child process exited abnormally" : [regsub {\n$} $output$errors ""]}]
    throw [expr {$code ? [list CHILDSTATUS 1 $code] : "NONE"}] $text
}
