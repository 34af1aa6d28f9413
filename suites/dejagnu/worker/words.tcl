# What a command's words say about it.

# A dictionary of its words, input, output and errors; or nothing, if it is more than one simple command.
# "" for a stream means that it is not redirected, and 1 for errors that they join the output.
proc ::tcrun::parse_redirections {words} {
    set command {words {} input "" output "" errors ""}
    while {[llength $words]} {
        set words [lassign $words word]
        if {$word eq "2>@1"} {
            dict set command errors 1
        } elseif {[regexp {^(?:\||&$|<[<@]|>>|2>[>@]|>&?@)} $word]} {
            return {}
        } elseif {[regexp {^(<|>&|2>|>)(.*)} $word - operator path]} {
            if {$path eq ""} {
                set words [lassign $words path]
            }
            dict set command [dict get {< input > output >& output 2> errors} $operator] $path
            if {$operator eq ">&"} {
                dict set command errors 1
            }
        } else {
            dict lappend command words $word
        }
    }
    expr {[llength [dict get $command words]] ? $command : {}}
}

# As execvp would; "" if there is none.
proc ::tcrun::find_program {name} {
    if {[string first / $name] >= 0} {
        return [expr {[file executable $name] ? $name : ""}]
    }
    foreach directory [split $::env(PATH) :] {
        set path [file join [expr {$directory eq "" ? "." : $directory}] $name]
        if {[file executable $path] && ![file isdirectory $path]} {
            return $path
        }
    }
    return ""
}

# The file after a command's only -o; or "".
proc ::tcrun::output_of {words} {
    set places [lsearch -all -exact $words -o]
    expr {[llength $places] == 1 ? [lindex $words $places+1] : ""}
}

proc ::tcrun::names_a_source {words} {
    expr {[string first " $::tcrun::setting(source)/" [join $words]] >= 0}
}

proc ::tcrun::quote {word} {
    expr {[regexp {^[-\w+=:,./@%]+$} $word] ? $word : "'[string map {' '\\''} $word]'"}
}
