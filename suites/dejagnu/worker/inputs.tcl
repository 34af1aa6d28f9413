# Tells the engine what Tcl itself reads, writes and starts. The commands that we hand over are traced there.
#
# What a worker has read may shape all its later tests, and so counts for each of them. The testsuite's own
# files are the exception, or one new test would spoil the records of all. They count for the test that uses
# them; those that an .exp uses between its tests make up its context, which is part of every test's key.

namespace eval ::tcrun {
    variable lasting_uses {}
    variable test_uses {}
    variable context_uses {}
}

proc ::tcrun::is_inside {path directory} {
    expr {$path eq $directory || [string first $directory/ $path] == 0}
}

# `effect` is reads, lists or writes.
proc ::tcrun::use {effect path} {
    variable lasting_uses
    variable test_uses
    if {[string index $path 0] eq "~"} {
        catch {set path [file normalize $path]}
    }
    set path [file join [pwd] $path]
    set key [list $effect $path]
    if {[is_inside $path $::tcrun::home] || [dict exists $lasting_uses $key]} {
        return
    }
    if {$effect eq "writes"} {
        send use [expr {[is_in_test] ? "test" : "lasting"}] $effect $path
    } elseif {![is_inside $path $::tcrun::setting(source)] || [file extension $path] in {.exp .tcl} || [is_probing]} {
        dict set lasting_uses $key 1
        send use lasting $effect $path
    } elseif {([is_in_test] || [is_listing]) && ![dict exists $test_uses $key]} {
        dict set test_uses $key 1
        send use test $effect $path
        if {$effect eq "reads"} {
            dict set ::tcrun::context_uses $path read
        }
    }
}

# Something has happened whose inputs we cannot know.
proc ::tcrun::give_up {what} {
    send give-up [expr {[is_in_test] && ![is_probing] ? "test" : "lasting"}] "it uses $what"
}

proc ::tcrun::forget_test_inputs {} {
    set ::tcrun::test_uses {}
    set ::tcrun::context_uses {}
}

proc ::tcrun::note_open {command args} {
    lassign $command - path access
    if {[string index $path 0] eq "|"} {
        give_up "a pipe to [lindex [regexp -inline {[^|\s]+} $path] 0]"
    } else {
        use [expr {$access in {"" r rb RDONLY} ? "reads" : "writes"}] $path
    }
}

proc ::tcrun::note_read {command args} {
    use reads [lindex $command end]
}

# DejaGnu's `find` asks this of every name that it has just listed.
proc ::tcrun::note_isdirectory {command args} {
    if {[caller find getdirs] eq ""} {
        use reads [lindex $command end]
    }
}

# As in `file stat NAME VARIABLE` or `file copy -force FROM TO`.
proc ::tcrun::note_operands {effect command args} {
    foreach path [lsearch -all -inline -not -glob [lrange $command 1 end] -*] {
        use $effect $path
    }
}

# No record holds a file's times or its owner.
proc ::tcrun::note_metadata {command args} {
    if {![is_inside [file join [pwd] [lindex $command 1]] $::tcrun::home]} {
        give_up "the times or attributes of [lindex $command 1]"
    }
}

proc ::tcrun::note_copy {command args} {
    use writes [lindex $command end]
}

# Every directory that a wildcard was matched in, whether or not it gave a match.
proc ::tcrun::note_pattern {pattern} {
    # As in {,*/}*.c, which cannot be split at its slashes.
    if {[regexp {\{[^\}]*/} $pattern] && [regexp {^(.*)\{([^{}]*)\}(.*)$} $pattern - before choices after]} {
        foreach choice [expr {$choices eq "" ? {{}} : [split $choices ,]}] {
            note_pattern $before$choice$after
        }
        return
    }
    set directories [list [pwd]]
    foreach part [file split $pattern] {
        set next {}
        foreach directory $directories {
            if {[regexp {[][*?\\\{]} $part]} {
                use lists $directory
                lappend next {*}[glob -nocomplain -directory $directory -types d -- $part]
            } else {
                lappend next [file join $directory $part]
            }
        }
        set directories $next
    }
    if {![regexp {[][*?\\\{]} [file tail $pattern]]} {
        foreach path $directories {
            use reads $path
        }
    }
}

proc ::tcrun::note_glob {command code result args} {
    set words [lrange $command 1 end]
    set prefix ""
    set gives_tails 0
    while {[string match -* [lindex $words 0]]} {
        set words [lassign $words option]
        switch -glob -- $option {
            -d* {set prefix [lindex $words 0]/; set words [lrange $words 1 end]}
            -p* {set words [lassign $words prefix]}
            -ta* {set gives_tails 1}
            -ty* {set words [lrange $words 1 end]}
            -j* {set words [list [file join {*}[lsearch -all -inline -not -glob $words -*]]]}
            -- break
        }
    }
    foreach pattern $words {
        note_pattern $prefix$pattern
    }
    if {$code == 0 && [is_listing]} {
        set directory [file join [pwd] [expr {$gives_tails ? [file dirname ${prefix}name] : ""}]]
        foreach path $result {
            dict append ::tcrun::context_uses [file join $directory $path] ""
        }
    }
}

proc ::tcrun::note_opaque {command args} {
    give_up "Tcl's [lindex $command 0]"
}

# A name that is offered as a test is no context, nor is one in the worker's own directory.
proc ::tcrun::print_context {offered} {
    dict for {path how} $::tcrun::context_uses {
        if {![dict exists $offered $path] && [is_inside $path $::tcrun::setting(source)]} {
            lappend found($how) $path
        }
    }
    foreach {how record} {"" context-names read context-files} {
        if {[info exists found($how)]} {
            print $record {*}[lsort $found($how)]
        }
    }
}

proc ::tcrun::watch_inputs {files} {
    foreach path $files {
        use reads $path
    }
    trace add execution ::open enter ::tcrun::note_open
    trace add execution ::source enter ::tcrun::note_read
    trace add execution ::glob leave ::tcrun::note_glob
    foreach {handler names} {
        note_read {exists isfile executable size type readlink writable}
        note_isdirectory {isdirectory readable}
        {note_operands reads} {stat lstat copy}
        {note_operands writes} {delete mkdir rename link}
        note_copy copy
        note_metadata {mtime atime owned attributes}
    } {
        foreach name $names {
            trace add execution ::tcl::file::$name enter ::tcrun::$handler
        }
    }
    foreach name {spawn exp_spawn system exp_system socket load} {
        trace add execution ::$name enter ::tcrun::note_opaque
    }
}
