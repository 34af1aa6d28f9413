# Each line of the .sum becomes a record, with its part of the log and the commands that led to it.

namespace eval ::tcrun {
    variable log ""
    variable unfinished_line ""
    # The log since the last command began, which explains every check that follows it.
    variable command_log ""
    variable fresh_log ""
    variable times {compile {} run {}}
    variable has_shown_pid 0
}

proc ::tcrun::read_log {} {
    if {$::tcrun::log ne ""} {
        set text [read $::tcrun::log]
        append ::tcrun::command_log $text
        append ::tcrun::fresh_log $text
    }
}

proc ::tcrun::begin_checks {} {
    variable log
    if {$log ne ""} {
        chan truncate $log 0
        seek $log 0
    }
    set ::tcrun::command_log ""
    set ::tcrun::fresh_log ""
    set ::tcrun::times {compile {} run {}}
    # One file's warnings must not leave another's first check unresolved.
    set ::warncnt 0
    set ::errcnt 0
}

# The next result would have used them up.
proc ::tcrun::forget_expected_failure {} {
    foreach name {xfail_flag xfail_prms kfail_flag kfail_prms} {
        set ::$name 0
    }
}

proc ::tcrun::note_command_start {} {
    read_log
    set ::tcrun::command_log [string range $::tcrun::fresh_log \
        [string last "Executing on " $::tcrun::fresh_log] end]
}

proc ::tcrun::note_time {phase microseconds is_reused is_warm} {
    lassign [dict get $::tcrun::times $phase] total was_reused was_warm
    if {$total ne ""} {
        incr microseconds $total
        set is_reused [expr {$is_reused || $was_reused}]
        set is_warm [expr {$is_warm || $was_warm}]
    }
    dict set ::tcrun::times $phase [list $microseconds $is_reused $is_warm]
}

# The worker's directory differs from run to run.
proc ::tcrun::without_home {text} {
    string map [list $::tcrun::home . \r\n \n] $text
}

proc ::tcrun::stable_name {name} {
    set name [string map [list $::tcrun::setting(source)/ "" $::tcrun::home/ "" $::tcrun::home .] $name]
    if {$::tcrun::has_shown_pid} {
        regsub -all "(^|\[^0-9\])[::tcrun::real_pid](?!\[0-9\])" $name {\1PID} name
    }
    return $name
}

# DejaGnu writes the line to its log after the .sum, so it begins the next check's part.
proc ::tcrun::take_log {is_good} {
    read_log
    set text [expr {$is_good ? $::tcrun::fresh_log : $::tcrun::command_log}]
    set ::tcrun::fresh_log ""
    regsub -all -line {^(?:[XK]?PASS|[XK]?FAIL|UNRESOLVED|UNTESTED|UNSUPPORTED): .*\n} $text "" text
    without_home $text
}

proc ::tcrun::note_line {line rest} {
    if {![regexp {^([XK]?PASS|[XK]?FAIL|UNRESOLVED|UNTESTED|UNSUPPORTED|ERROR|WARNING):\s*(.*)} $line - status name]} {
        return
    }
    if {$status eq "WARNING"} {
        print warning $name
        return
    }
    note_result $status $name
    if {$status in {FAIL UNRESOLVED ERROR}} {
        send give-up test "one of its checks has failed"
        reject_program $name
    }
    print check $status [stable_name $name] [take_log [expr {$status eq "PASS"}]][without_home $rest] \
        [reproducer] {*}[concat {*}[lmap phase {compile run} {
            lrange [concat [dict get $::tcrun::times $phase] {{} 0 0}] 0 2
        }]]
    set ::tcrun::times {compile {} run {}}
    if {$status eq "ERROR"} {
        flush $::tcrun::outgoing
    }
}

# The handler of the channel that stands in for the .sum.
proc ::tcrun::sum_channel {method channel args} {
    variable unfinished_line
    if {$method eq "initialize"} {
        return {initialize finalize watch write}
    }
    if {$method eq "write"} {
        set lines [split $unfinished_line[lindex $args 0] \n]
        set unfinished_line [lindex $lines end]
        set lines [lmap line [lrange $lines 0 end-1] {encoding convertfrom $line}]
        while {[llength $lines]} {
            set lines [lassign $lines line]
            note_line $line [join $lines \n]
        }
        return [string length [lindex $args 0]]
    }
}

proc ::tcrun::open_logs {original} {
    $original
    close $::sum_file
    set ::sum_file [chan create write ::tcrun::sum_channel]
    fconfigure $::sum_file -buffering line -buffersize 1000000
    set ::tcrun::log [open [file join $::outdir $::tool.log] r+]
    fconfigure $::tcrun::log -translation lf
}

::tcrun::hook open_logs open_logs

# A probe's files are named after the process, which would give its program new bytes in every run. Some
# keywords work out those names again, so all of GCC's check_ procedures see one number, which no process has.
rename ::pid ::tcrun::real_pid
proc ::pid {args} {
    if {[llength $args] == 0 && [::tcrun::tests_a_gcc] && [::tcrun::caller check_*] ne ""} {
        return 4194305
    }
    set ::tcrun::has_shown_pid [expr {$::tcrun::has_shown_pid || [llength $args] == 0}]
    ::tcrun::real_pid {*}$args
}
